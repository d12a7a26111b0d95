"""Mail to real SMTP servers on loopback, with and without TLS and a login."""

import socket
import ssl
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from anyio.from_thread import start_blocking_portal
from pydantic import ValidationError

from app.accounts.mail import Mail, send, send_quietly
from app.errors import Code, Problem
from app.settings import Settings
from benchmarks.postgres import free_port
from tests.support.inbox import Inbox

THIS_MACHINE = "127.0.0.1"
# On loopback too, but not an address that the site knows to be this machine, so it asks for TLS.
ELSEWHERE = "127.0.0.2"
MAIL = Mail("ann@example.org", "A link", "/reset#token")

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


@contextmanager
def mail_server(handler, host, port, **options):
    server = Controller(handler, host, port, **options)
    server.start()
    try:
        yield
    finally:
        server.stop()


@pytest.fixture(scope="module")
def loop():
    """An event loop that outlasts each mail, as the server's does, so TLS can finish closing."""
    with start_blocking_portal() as portal:
        yield portal


@pytest.fixture
def arrives(loop):
    def arrives(url, **options):
        """Whether a mail to that URL, less its port, reaches a server with those options."""
        inbox, port = Inbox(), free_port()
        with mail_server(inbox, url.rpartition("/")[2].rpartition("@")[2], port, **options):
            loop.call(send_quietly, settings_with(f"{url}:{port}"), MAIL)
        return inbox.letters.qsize() == 1

    return arrives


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
    arrives, certified, caplog, scheme, option, name, is_trusted, is_good
):
    tls = {option: certified(name, is_trusted=is_trusted)}
    assert arrives(f"{scheme}://{ELSEWHERE}", **tls) == is_good
    assert ("certificate verify failed" in caplog.text) != is_good


@pytest.mark.parametrize("is_trusted", [True, False])
def test_a_server_on_this_machine_gets_tls_if_it_insists(arrives, certified, caplog, is_trusted):
    tls = certified(THIS_MACHINE, is_trusted=is_trusted)
    with_login = f"smtp://site:plum@{THIS_MACHINE}"
    assert arrives(with_login, tls_context=tls, **login("plum")) == is_trusted
    assert arrives(f"smtp://{THIS_MACHINE}", tls_context=tls, require_starttls=True) == is_trusted
    assert caplog.text.count("certificate verify failed") == (0 if is_trusted else 2)
    assert arrives(with_login, tls_context=tls, auth_require_tls=False, **login("plum"))


def test_a_relay_without_tls_is_used_only_when_the_url_says_so(arrives, caplog):
    assert not arrives(f"smtp://{ELSEWHERE}")
    assert "begin SOLITAIRE_SMTP_URL with smtp+plain://" in caplog.text
    assert arrives(f"smtp+plain://{ELSEWHERE}")


def test_a_password_beyond_ascii_gives_mail_or_the_cause(arrives, certified, caplog):
    server = login("café")
    starttls = {"tls_context": certified(THIS_MACHINE), **server}
    # aiosmtpd counts only STARTTLS as TLS.
    implicit = {"ssl_context": certified(THIS_MACHINE), "auth_require_tls": False, **server}
    assert arrives(f"smtp://site:café@{THIS_MACHINE}", **starttls)
    assert arrives(f"smtps://site:caf%C3%A9@{THIS_MACHINE}", **implicit)

    assert not arrives(f"smtp://site:cafè@{THIS_MACHINE}", **starttls)
    assert "credentials invalid" in caplog.text
    only_login = {"auth_exclude_mechanism": ["PLAIN"], **starttls}
    assert arrives(f"smtp://site:café@{THIS_MACHINE}", **only_login)
    assert "caf" not in "".join(each.message for each in caplog.records if each.name[:3] == "app")


@pytest.mark.parametrize(
    ("command", "codes", "words", "problem"),
    [
        ("RCPT", "550 5.1.1", "<ann@example.org>: User unknown", Code.BAD_REQUEST),
        ("RCPT", "550", "No mailbox for Ann@Example.org", Code.BAD_REQUEST),
        ("RCPT", "554 5.7.1", "<ann@example.org>: Relay access denied", Code.UNAVAILABLE),
        ("RCPT", "550 5.7.1", "<ann@example.org>: Access denied", Code.UNAVAILABLE),
        ("RCPT", "553 5.1.8", "Domain not found, for ann@example.org", Code.UNAVAILABLE),
        ("RCPT", "550", "relay not permitted", Code.UNAVAILABLE),
        ("RCPT", "530", "Log in first", Code.UNAVAILABLE),
        ("RCPT", "450 4.2.0", "<ann@example.org>: Greylisted", Code.UNAVAILABLE),
        ("DATA", "554 5.7.1", "Spam to ann@example.org: /reset#token", Code.UNAVAILABLE),
    ],
)
def test_a_refusal_is_logged_by_its_codes_and_blames_only_a_bad_address(
    loop, caplog, command, codes, words, problem
):
    async def refuse(*_):
        return f"{codes} {words}"

    handler = SimpleNamespace(**{f"handle_{command}": refuse})
    port = free_port()
    settings = settings_with(f"smtp://{THIS_MACHINE}:{port}")
    with mail_server(handler, THIS_MACHINE, port), pytest.raises(Problem) as refused:
        loop.call(send, settings, MAIL)
    assert refused.value.code == problem
    [line] = [each.message for each in caplog.records if each.name.startswith("app")]
    error = {"RCPT": "SMTPRecipientsRefused", "DATA": "SMTPDataError"}[command]
    assert line == f"Mail could not be sent: {error}: {codes}"


def test_a_server_that_never_answers_is_given_up_on(loop, monkeypatch, caplog):
    monkeypatch.setattr("app.accounts.mail._TIMEOUT_SECONDS", 0.05)
    with socket.create_server((THIS_MACHINE, 0)) as silent:
        settings = settings_with(f"smtp://{THIS_MACHINE}:{silent.getsockname()[1]}")
        with pytest.raises(Problem) as refused:
            loop.call(send, settings, MAIL)
    assert refused.value.code == Code.UNAVAILABLE
    assert "Timed out" in caplog.text


def test_a_password_that_a_slash_would_cut_short_is_refused_and_not_shown():
    with pytest.raises(ValidationError, match="unescaped sign") as refused:
        settings_with(f"smtp://site:25/hunter2@{THIS_MACHINE}")
    assert "hunter2" not in str(refused.value)
