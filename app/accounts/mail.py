"""Sends plain-text mail over SMTP."""

import logging
import re
import smtplib
import ssl
from base64 import b64encode
from contextlib import suppress
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from typing import NamedTuple, cast
from urllib.parse import SplitResult, unquote, urlsplit

from email_validator import EmailNotValidError, validate_email

from app.engine.errors import quoted
from app.engine.messages import Message
from app.errors import Code, Problem
from app.settings import Settings
from app.web.waiting import WaitLimit

_TIMEOUT_SECONDS = 20
_SENDING = WaitLimit(40)
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}
_LOGGED_IN = 235
_WANTS_TLS = (530, 538)
_MAILBOX_UNAVAILABLE = 550
# RFC 3463's enhanced status codes, and those of them that blame the recipient's address.
_ENHANCED_STATUS = re.compile(rb"[45]\.\d{1,3}\.\d{1,3}(?!\S)")
_BAD_ADDRESS = {"5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1"}
# Exim sends no such code, and answers 550 to a site that it will not relay for too.
_ABOUT_THE_SITE = re.compile(rb"relay|auth|sender", re.IGNORECASE)

logger = logging.getLogger(__name__)


class Letter(NamedTuple):
    to: str
    subject: str
    text: str


def checked_address(typed: str) -> str:
    if address := _as_address(typed.strip()):
        return address
    # The library's own reasons are only in English.
    name, at, domain = typed.strip().rpartition("@")
    if not at:
        detail = Message("A mail address needs an @, as in name@example.com.")
    elif _as_address(f"name@{domain}"):
        detail = Message("The part before the @ is not valid: {part}.", part=quoted(name))
    else:
        detail = Message("The part after the @ is not valid: {part}.", part=quoted(domain))
    raise Problem(Code.BAD_REQUEST, detail, field="email")


def _as_address(text: str) -> str | None:
    try:
        address = validate_email(text, check_deliverability=False, allow_smtputf8=False)
    except EmailNotValidError:
        return None
    return str(address.ascii_email).lower()


def send(settings: Settings, letter: Letter) -> None:
    """Refuses, with the cause, unless the mail server takes the letter."""
    host = urlsplit(settings.public_url or "").hostname
    message = EmailMessage()
    message["From"] = settings.mail_from or f"solitaire@{host}"
    message["To"] = letter.to
    message["Subject"] = letter.subject
    message["Date"] = formatdate()
    message["Message-ID"] = make_msgid(domain=host)
    message.set_content(letter.text)
    try:
        with _SENDING:
            _deliver(settings.smtp_url or "", message)
    except (OSError, UnicodeError) as error:
        logger.error("Mail could not be sent: %s: %s", type(error).__name__, _cause(error))
        if _is_bad_address(error):
            detail = Message(
                "The mail server refused that address, so it was not saved. Please check it."
            )
            raise Problem(Code.BAD_REQUEST, detail, field="email") from None
        detail = Message(
            "The mail could not be sent, so the address was not saved. Try again later."
        )
        raise Problem(Code.UNAVAILABLE, detail, retry_after=60) from None


def send_quietly(settings: Settings, letter: Letter) -> None:
    """For a letter whose fate must not show in the answer. A failure is only logged."""
    with suppress(Problem):
        send(settings, letter)


def _cause(error: Exception) -> str:
    """The error for the log. A refusal's words may repeat the address or the link, so they go."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        [(code, reply)] = error.recipients.values()
    elif isinstance(error, smtplib.SMTPDataError):
        code, reply = error.smtp_code, cast(bytes, error.smtp_error)
    else:
        return str(error)
    return f"{code} {_enhanced_status(reply)}".strip()


def _is_bad_address(error: Exception) -> bool:
    """Whether the recipient is at fault. A relay refuses the site itself at the same command."""
    if not isinstance(error, smtplib.SMTPRecipientsRefused):
        return False
    [(code, reply)] = error.recipients.values()
    if status := _enhanced_status(reply):
        return status in _BAD_ADDRESS
    return code == _MAILBOX_UNAVAILABLE and not _ABOUT_THE_SITE.search(reply)


def _enhanced_status(reply: bytes) -> str:
    status = _ENHANCED_STATUS.match(reply)
    return status[0].decode() if status else ""


def _deliver(smtp_url: str, message: EmailMessage) -> None:
    url = urlsplit(smtp_url)
    host, port = url.hostname or "", url.port or _PORTS[url.scheme]
    # Without a context of ours, smtplib would accept any certificate.
    tls = ssl.create_default_context()
    server = (
        smtplib.SMTP_SSL(host, port, timeout=_TIMEOUT_SECONDS, context=tls)
        if url.scheme == "smtps"
        else smtplib.SMTP(host, port, timeout=_TIMEOUT_SECONDS)
    )
    with server:
        if url.scheme != "smtp":
            _hand_over(server, url, message)
        # A server on this machine often has a certificate that nobody trusts, and needs none.
        elif host not in _THIS_MACHINE or not _is_taken_without_tls(server, url, message):
            _start_tls(server, tls)
            _hand_over(server, url, message)


def _is_taken_without_tls(server: smtplib.SMTP, url: SplitResult, message: EmailMessage) -> bool:
    try:
        _hand_over(server, url, message)
    except smtplib.SMTPException as error:
        offers_no_login = isinstance(error, smtplib.SMTPNotSupportedError)
        wants_tls = offers_no_login or getattr(error, "smtp_code", None) in _WANTS_TLS
        if wants_tls and server.has_extn("starttls"):
            return False
        raise
    return True


def _start_tls(server: smtplib.SMTP, tls: ssl.SSLContext) -> None:
    try:
        server.starttls(context=tls)
    except smtplib.SMTPNotSupportedError:
        raise smtplib.SMTPException(
            "The mail server offers no TLS. For a relay on a network that you trust, begin "
            "SOLITAIRE_SMTP_URL with smtp+plain://."
        ) from None


def _hand_over(server: smtplib.SMTP, url: SplitResult, message: EmailMessage) -> None:
    if url.username:
        _log_in(server, unquote(url.username), unquote(url.password or ""))
    server.send_message(message)


def _log_in(server: smtplib.SMTP, user: str, password: str) -> None:
    if (user + password).isascii():
        server.login(user, password)
        return
    # smtplib can send only ASCII, though the PLAIN method is defined for UTF-8 (RFC 4616).
    server.ehlo_or_helo_if_needed()
    if "PLAIN" not in server.esmtp_features.get("auth", "").upper().split():
        raise smtplib.SMTPNotSupportedError(
            "The mail server offers no AUTH PLAIN, which a name or password beyond ASCII needs."
        )
    secret = b64encode(f"\0{user}\0{password}".encode()).decode()
    code, reply = server.docmd("AUTH", f"PLAIN {secret}")
    if code != _LOGGED_IN:
        raise smtplib.SMTPAuthenticationError(code, reply)
