"""Mail to real SMTP servers on loopback, with and without TLS and a login."""

import ssl
from contextlib import ExitStack

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from pydantic import ValidationError

from app.accounts.mail import Letter, send_quietly
from app.settings import Settings
from benchmarks.postgres import free_port
from tests.support.inbox import Inbox

THIS_MACHINE = "127.0.0.1"
# On loopback too, but not an address that the site knows to be this machine, so it asks for TLS.
ELSEWHERE = "127.0.0.2"

pytestmark = pytest.mark.filterwarnings("ignore:Requiring AUTH while not requiring TLS")


@pytest.fixture
def certified(tmp_path, monkeypatch):
    """Makes a server's TLS context for a name, from an authority that the site trusts or not."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "trusted.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "trusted.pem"))

    def context(name, *, is_trusted=True):
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        (authority if is_trusted else trustme.CA()).issue_cert(name).configure_cert(tls)
        return tls

    return context


def arrives(url, **options):
    """Whether a letter to that URL, less its port, reaches a server with those options."""
    inbox, port = Inbox(), free_port()
    server = Controller(inbox, url.rpartition("/")[2].rpartition("@")[2], port, **options)
    with ExitStack() as stack:
        server.start()
        stack.callback(server.stop)
        send_quietly(settings_with(f"{url}:{port}"), Letter("ann@example.org", "A link", "Here."))
    return inbox.letters.qsize() == 1


def settings_with(smtp_url):
    return Settings(_env_file=None, public_url="https://cards.example", smtp_url=smtp_url)


def login(password):
    """The options of a server that takes mail only from `site` with that password."""

    def check(server, session, envelope, mechanism, given):
        return AuthResult(success=tuple(given) == (b"site", password.encode()), handled=False)

    return {"authenticator": check, "auth_required": True}


@pytest.mark.parametrize(("scheme", "option"), [("smtp", "tls_context"), ("smtps", "ssl_context")])
@pytest.mark.parametrize(
    ("name", "is_trusted", "is_good"),
    [(ELSEWHERE, True, True), (ELSEWHERE, False, False), ("other.example", True, False)],
)
def test_mail_goes_only_to_a_server_with_a_good_certificate(
    certified, caplog, scheme, option, name, is_trusted, is_good
):
    tls = {option: certified(name, is_trusted=is_trusted)}
    assert arrives(f"{scheme}://{ELSEWHERE}", **tls) == is_good
    assert ("certificate verify failed" in caplog.text) != is_good


@pytest.mark.parametrize("is_trusted", [True, False])
def test_a_server_on_this_machine_gets_tls_if_it_insists(certified, caplog, is_trusted):
    tls = certified(THIS_MACHINE, is_trusted=is_trusted)
    with_login = f"smtp://site:plum@{THIS_MACHINE}"
    assert arrives(with_login, tls_context=tls, **login("plum")) == is_trusted
    assert arrives(f"smtp://{THIS_MACHINE}", tls_context=tls, require_starttls=True) == is_trusted
    assert caplog.text.count("certificate verify failed") == (0 if is_trusted else 2)
    assert arrives(with_login, tls_context=tls, auth_require_tls=False, **login("plum"))


def test_a_relay_without_tls_is_used_only_when_the_url_says_so(caplog):
    assert not arrives(f"smtp://{ELSEWHERE}")
    assert "begin SOLITAIRE_SMTP_URL with smtp+plain://" in caplog.text
    assert arrives(f"smtp+plain://{ELSEWHERE}")


def test_a_password_beyond_ascii_gives_mail_or_the_cause(certified, caplog):
    server = login("café")
    starttls = {"tls_context": certified(THIS_MACHINE), **server}
    # aiosmtpd counts only STARTTLS as TLS.
    implicit = {"ssl_context": certified(THIS_MACHINE), "auth_require_tls": False, **server}
    assert arrives(f"smtp://site:café@{THIS_MACHINE}", **starttls)
    assert arrives(f"smtps://site:caf%C3%A9@{THIS_MACHINE}", **implicit)

    assert not arrives(f"smtp://site:cafè@{THIS_MACHINE}", **starttls)
    assert "credentials invalid" in caplog.text
    only_login = {"auth_exclude_mechanism": ["PLAIN"], **starttls}
    assert not arrives(f"smtp://site:café@{THIS_MACHINE}", **only_login)
    assert "offers no AUTH PLAIN" in caplog.text
    assert "caf" not in "".join(each.message for each in caplog.records if each.name[:3] == "app")


def test_a_password_that_a_slash_would_cut_short_is_refused_and_not_shown():
    with pytest.raises(ValidationError, match="unescaped sign") as refused:
        settings_with(f"smtp://site:25/hunter2@{THIS_MACHINE}")
    assert "hunter2" not in str(refused.value)
