"""The site's configuration, read from `SOLITAIRE_` environment variables or a `.env` file."""

import re
from difflib import get_close_matches
from functools import cached_property
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import quote, urlsplit
from zoneinfo import ZoneInfo

from platformdirs import user_data_path
from pydantic import (
    EmailStr,
    Field,
    PlainValidator,
    ValidationError,
    ValidationInfo,
    field_validator,
)
from pydantic_settings import (
    BaseSettings,
    DotEnvSettingsSource,
    EnvSettingsSource,
    SettingsConfigDict,
)
from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from app.errors import StartupError

PREFIX = "SOLITAIRE_"
DEFAULT_POOL_SIZE = 16
POSTGRES_URL_FORMAT = "postgresql://user:password@host/database, with any @ in the password as %40"
_POSTGRES_SCHEMES = {"postgres", "postgresql", "postgresql+psycopg"}
_SMTP_SCHEMES = {"smtp", "smtps", "smtp+plain"}
_DEFAULT_PORTS = {"http": 80, "https": 443}
_SECOND_AT_SIGN = re.compile(r"://[^:/]*:[^@]*@.*@", re.DOTALL)
# Matches the variables that Kubernetes and Docker links inject for a service named solitaire*.
# The value is matched too: SOLITAIRE_PORT=tcp://… is injected, but SOLITAIRE_PORT=80 is a mistake.
_SERVICE_LINK = re.compile(
    r"[^=]+_(service_host=|service_port|port_\d+_|port=(tcp|udp|sctp)://|name=/|env_)"
)


def _default_database_url() -> str:
    return f"sqlite:///{user_data_path('heart-and-pyramid', appauthor=False) / 'solitaire.db'}"


def read_database_url(value: str | URL) -> URL:
    """Parses the URL of a Postgres database or a SQLite file. Raises `ValueError` otherwise."""
    try:
        url = make_url(value.strip() if isinstance(value, str) else value)
    except ArgumentError as error:
        raise ValueError("not a URL") from error
    if url.drivername in _POSTGRES_SCHEMES:
        # After an unescaped @, the rest of a password would be parsed as the host, and logged.
        if isinstance(value, str) and _SECOND_AT_SIGN.search(value):
            raise ValueError("an unescaped @")
        return url.set(drivername="postgresql+psycopg")
    if url.drivername != "sqlite" or url.host or url.database in (None, "", ":memory:"):
        raise ValueError("neither Postgres nor a SQLite file")
    try:
        return url.set(database=str(Path(str(url.database)).expanduser()))
    except RuntimeError as error:
        raise ValueError("no such home folder") from error


def read_postgres_url(value: str | URL) -> URL:
    url = read_database_url(value)
    if url.get_backend_name() != "postgresql":
        raise ValueError("not Postgres")
    return url


class Settings(BaseSettings):
    """The `SOLITAIRE_` settings. Each description completes the error "NAME must be …"."""

    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        enable_decoding=False,
        extra="ignore",
        frozen=True,
        hide_input_in_errors=True,
        str_strip_whitespace=True,
    )

    database_url: Annotated[URL, PlainValidator(read_database_url)] = Field(
        default_factory=lambda: make_url(_default_database_url()),
        description=f"sqlite:///path/to/file.db or {POSTGRES_URL_FORMAT}",
    )
    direct_database_url: Annotated[URL, PlainValidator(read_postgres_url)] | None = Field(
        default=None, description=POSTGRES_URL_FORMAT
    )
    database_timeout: float = Field(
        default=4, ge=0.5, le=3600, description="a number of seconds from 0.5 to 3600"
    )
    database_pool_size: int = Field(
        default=DEFAULT_POOL_SIZE, ge=2, description="a whole number of connections, at least 2"
    )
    public_url: str | None = Field(
        default=None,
        description="an http or https address with no path, such as https://cards.example.org",
    )
    timezone: ZoneInfo = Field(
        default=ZoneInfo("UTC"), description="a time zone's name, such as UTC or Europe/London"
    )
    rate_limits: bool = Field(default=True, description="on or off")
    rate_scale: float = Field(
        default=1, gt=0, le=1_000_000, description="a number above 0 and up to a million, such as 5"
    )
    trusted_proxies: str = Field(
        default="127.0.0.1,::1",
        description="addresses or networks between commas, such as 127.0.0.1,172.16.0.0/12",
    )
    smtp_url: str | None = Field(
        default=None,
        description=(
            "smtp://user:password@host:port, smtps://… or smtp+plain://…, with the password's "
            "signs percent-encoded, and needs SOLITAIRE_PUBLIC_URL"
        ),
    )
    mail_from: EmailStr | None = Field(default=None, description="a mail address")

    operator: str | None = Field(default=None, max_length=200, description="a short line of text")
    contact: EmailStr | Annotated[str, Field(pattern=r"^https://[^\s/]\S*$")] | None = Field(
        default=None, description="a mail address or an https link"
    )
    imprint_file: Path | None = Field(default=None, description="the path of a text file")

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
        if url.scheme not in _SMTP_SCHEMES or not url.hostname or url.port == 0:
            raise ValueError("not a mail server")
        if "@" in url.path + url.query + url.fragment:
            raise ValueError("a password that is cut short by an unescaped sign")
        # Mailed links need `public_url`, because a request's Host header can be forged.
        if not info.data.get("public_url"):
            raise ValueError("no address for links")
        return value

    @field_validator("public_url")
    @classmethod
    def _read_public_url(cls, value: str | None) -> str | None:
        """Normalises the URL to the form that a browser sends in its `Origin` header."""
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

    @cached_property
    def imprint(self) -> str | None:
        """The site's legal notice, read once from `imprint_file`. Raises `StartupError`."""
        if self.imprint_file is None:
            return None
        try:
            return self.imprint_file.expanduser().read_text(encoding="utf-8-sig").strip()
        except (OSError, UnicodeDecodeError) as error:
            raise StartupError(
                f"Cannot read {PREFIX}IMPRINT_FILE, {self.imprint_file}, as UTF-8 text: {error}."
            ) from None

    @property
    def contact_link(self) -> str | None:
        if self.contact is None or self.contact.startswith("https://"):
            return self.contact
        return f"mailto:{quote(self.contact, safe='@')}"

    @property
    def is_https(self) -> bool:
        return (self.public_url or "").startswith("https:")


def load_settings() -> Settings:
    """Reads the settings. Raises `StartupError`, naming the setting, if one is wrong."""
    try:
        _refuse_unknown_names()
        settings = Settings()
    except ValidationError as error:
        # The value is left out, as it may hold a password.
        name = str(error.errors()[0]["loc"][0])
        expected = Settings.model_fields[name].description
        raise StartupError(f"{PREFIX}{name.upper()} must be {expected}.") from None
    except (OSError, UnicodeDecodeError) as error:
        raise StartupError(f"Cannot read the .env file as UTF-8 text: {error}.") from None
    _ = settings.imprint  # read now, so that a bad file fails at start-up
    return settings


def _refuse_unknown_names() -> None:
    """Refuses a misspelt setting, which would otherwise silently leave the default in force."""
    # Both sources give names in lower case, and leave out the empty ones.
    variables = {**DotEnvSettingsSource(Settings).env_vars, **EnvSettingsSource(Settings).env_vars}
    for variable, value in variables.items():
        name = variable.removeprefix(PREFIX.lower())
        if name == variable or name in Settings.model_fields:
            continue
        if not _SERVICE_LINK.match(f"{variable}={value}"):
            [nearest] = get_close_matches(name, Settings.model_fields, n=1, cutoff=0)
            raise StartupError(
                f"{variable.upper()} is not a setting. The nearest is {PREFIX}{nearest.upper()}."
            )
