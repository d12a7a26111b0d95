"""The operator's settings, from the environment or a `.env` file."""

from ipaddress import ip_network
from typing import Literal
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from platformdirs import user_data_path
from pydantic import EmailStr, Field, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict
from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from app.errors import StartupError

PREFIX = "SOLITAIRE_"
_POSTGRES_SCHEMES = {"postgres", "postgresql", "postgresql+psycopg"}
_DEFAULT_PORTS = {"http": 80, "https": 443}


def _default_database_url() -> str:
    return f"sqlite:///{user_data_path('heart-and-pyramid', appauthor=False) / 'solitaire.db'}"


def read_database_url(value: str | URL) -> URL:
    try:
        url = make_url(value.strip() if isinstance(value, str) else value)
    except ArgumentError as error:
        raise ValueError("not a URL") from error
    if url.drivername in _POSTGRES_SCHEMES:
        return url.set(drivername="postgresql+psycopg")
    if url.drivername != "sqlite" or url.host or url.database in (None, "", ":memory:"):
        raise ValueError("neither Postgres nor a SQLite file")
    return url


class Settings(BaseSettings):
    """Each description completes the sentence "NAME must be …"."""

    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        enable_decoding=False,
        extra="ignore",
        frozen=True,
        str_strip_whitespace=True,
    )

    database_url: URL = Field(
        default_factory=lambda: make_url(_default_database_url()),
        description="sqlite:///path/to/file.db or postgresql://user:password@host/database",
    )
    public_url: str | None = Field(
        default=None,
        description="an http or https address with no path, such as https://cards.example.org",
    )
    timezone: ZoneInfo = Field(
        default=ZoneInfo("UTC"), description="a time zone's name, such as UTC or Europe/London"
    )
    rate_limits: bool = Field(default=True, description="on or off")
    trusted_proxies: str = Field(
        default="127.0.0.1,::1",
        description="addresses or networks between commas, such as 127.0.0.1,172.16.0.0/12",
    )
    smtp_url: str | None = Field(
        default=None,
        description="smtp://user:password@host:port or smtps://…, and needs SOLITAIRE_PUBLIC_URL",
    )
    mail_from: EmailStr | None = Field(default=None, description="a mail address")

    log_level: Literal["info", "warning", "error"] = Field(
        default="warning", description="info, warning or error"
    )
    metrics_token: str | None = Field(
        default=None, pattern=r"^[!-~]{16,}$", description="at least 16 letters, digits or signs"
    )

    @field_validator("log_level", mode="before")
    @classmethod
    def _read_log_level(cls, value: str) -> str:
        return value.strip().lower()

    @field_validator("smtp_url")
    @classmethod
    def _read_smtp_url(cls, value: str | None, info: ValidationInfo) -> str | None:
        if value is None:
            return None
        url = urlsplit(value)
        if url.scheme not in ("smtp", "smtps") or not url.hostname or url.port == 0:
            raise ValueError("not a mail server")
        # Links are never built from a request's Host, which anyone can forge.
        if not info.data.get("public_url"):
            raise ValueError("no address for links")
        return value

    @field_validator("database_url", mode="plain")
    @classmethod
    def _read_database_url(cls, value: str | URL) -> URL:
        return read_database_url(value)

    @field_validator("public_url")
    @classmethod
    def _read_public_url(cls, value: str | None) -> str | None:
        """The address as a browser would write it in `Origin`."""
        if value is None:
            return None
        url = urlsplit(value.lower())
        has_extras = url.path.strip("/") or url.query or url.fragment or url.username
        if url.scheme not in _DEFAULT_PORTS or not url.hostname or has_extras:
            raise ValueError("not an origin")
        if url.port == _DEFAULT_PORTS[url.scheme]:
            return f"{url.scheme}://{url.netloc.rpartition(':')[0]}"
        return f"{url.scheme}://{url.netloc}"

    @field_validator("timezone", mode="plain")
    @classmethod
    def _read_timezone(cls, value: str | ZoneInfo) -> ZoneInfo:
        try:
            return ZoneInfo(str(value).strip())
        except (KeyError, OSError) as error:
            raise ValueError("no such zone") from error

    @field_validator("trusted_proxies")
    @classmethod
    def _read_trusted_proxies(cls, value: str) -> str:
        for network in value.split(","):
            ip_network(network.strip())
        return value

    @property
    def is_https(self) -> bool:
        return (self.public_url or "").startswith("https:")


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        # The value is left out, as it may hold a password.
        name = str(error.errors()[0]["loc"][0])
        expected = Settings.model_fields[name].description
        raise StartupError(f"{PREFIX}{name.upper()} must be {expected}.") from None
    except (OSError, UnicodeDecodeError) as error:
        raise StartupError(f"Cannot read the .env file as UTF-8 text: {error}.") from None
