"""Sends plain-text mail over SMTP."""

import logging
import smtplib
import ssl
from contextlib import suppress
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from email_validator import EmailNotValidError, validate_email

from app.errors import Code, Problem
from app.settings import Settings

_TIMEOUT_SECONDS = 20
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")

logger = logging.getLogger(__name__)


class Letter(NamedTuple):
    to: str
    subject: str
    text: str


def checked_address(typed: str) -> str:
    try:
        address = validate_email(typed.strip(), check_deliverability=False, allow_smtputf8=False)
    except EmailNotValidError as error:
        raise Problem(Code.BAD_REQUEST, str(error), field="email") from None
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
        _deliver(settings.smtp_url or "", message)
    except OSError as error:
        logger.error("Mail could not be sent: %r", error)
        if isinstance(error, smtplib.SMTPRecipientsRefused) and _is_for_good(error):
            detail = "The mail server refused that address, so it was not saved. Please check it."
            raise Problem(Code.BAD_REQUEST, detail, field="email") from None
        detail = "The mail could not be sent, so the address was not saved. Try again later."
        raise Problem(Code.UNAVAILABLE, detail, retry_after=60) from None


def send_quietly(settings: Settings, letter: Letter) -> None:
    """For a letter whose fate must not show in the answer. A failure is only logged."""
    with suppress(Problem):
        send(settings, letter)


def _is_for_good(error: smtplib.SMTPRecipientsRefused) -> bool:
    return all(code >= 500 for code, _ in error.recipients.values())


def _deliver(smtp_url: str, message: EmailMessage) -> None:
    url = urlsplit(smtp_url)
    host = url.hostname or ""
    # Without a context of ours, smtplib would accept any certificate.
    tls = ssl.create_default_context()
    server = (
        smtplib.SMTP_SSL(host, url.port or 465, timeout=_TIMEOUT_SECONDS, context=tls)
        if url.scheme == "smtps"
        else smtplib.SMTP(host, url.port or 587, timeout=_TIMEOUT_SECONDS)
    )
    with server:
        if url.scheme == "smtp" and host not in _THIS_MACHINE:
            server.starttls(context=tls)
        if url.username:
            server.login(unquote(url.username), unquote(url.password or ""))
        server.send_message(message)
