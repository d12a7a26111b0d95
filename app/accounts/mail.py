"""Validates email addresses, and sends plain-text mail over SMTP."""

import logging
import re
from contextlib import suppress
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from functools import partial
from typing import NamedTuple
from urllib.parse import SplitResult, unquote, urlsplit

import aiosmtplib
from aiosmtplib import SMTPDataError, SMTPException, SMTPRecipientRefused, SMTPRecipientsRefused
from email_validator import EmailNotValidError, validate_email

from app.engine.errors import quoted
from app.engine.messages import Message
from app.errors import Code, Problem
from app.settings import Settings
from app.web.waiting import WaitLimit

_TIMEOUT_SECONDS = 20  # for each reply from the mail server
_CONCURRENT_SENDS = WaitLimit(40)
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}
_TLS_REQUIRED = (530, 538)
_MAILBOX_UNAVAILABLE = 550
# RFC 3463's enhanced status codes, such as 5.1.1, and those that mean a bad recipient address.
_ENHANCED_STATUS = re.compile(r"[45]\.\d{1,3}\.\d{1,3}(?!\S)")
_BAD_ADDRESS_STATUSES = {"5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1"}
# Exim sends no enhanced status, and also uses 550 to refuse to relay, so its text is checked.
_BLAMES_SENDER = re.compile(r"relay|auth|sender", re.IGNORECASE)

logger = logging.getLogger(__name__)


class Mail(NamedTuple):
    to: str
    subject: str
    text: str


def checked_address(typed: str) -> str:
    """Returns the normalised address. If it is invalid, raises `Problem` naming the bad part."""
    if address := _normalise(typed.strip()):
        return address
    # email_validator's error messages cannot be translated, so the bad part is found here.
    name, at, domain = typed.strip().rpartition("@")
    if not at:
        detail = Message("A mail address needs an @, as in name@example.com.")
    elif _normalise(f"name@{domain}"):
        detail = Message("The part before the @ is not valid: {part}.", part=quoted(name))
    else:
        detail = Message("The part after the @ is not valid: {part}.", part=quoted(domain))
    raise Problem(Code.BAD_REQUEST, detail, field="email")


def _normalise(text: str) -> str | None:
    try:
        address = validate_email(text, check_deliverability=False, allow_smtputf8=False)
    except EmailNotValidError:
        return None
    return str(address.ascii_email).lower()


async def send(settings: Settings, mail: Mail) -> None:
    """Hands the mail to the mail server. Logs the cause and raises `Problem` if that fails."""
    host = urlsplit(settings.public_url or "").hostname
    message = EmailMessage()
    message["From"] = settings.mail_from or f"solitaire@{host}"
    message["To"] = mail.to
    message["Subject"] = mail.subject
    message["Date"] = formatdate()
    message["Message-ID"] = make_msgid(domain=host)
    message.set_content(mail.text)
    try:
        with _CONCURRENT_SENDS:
            await _deliver(urlsplit(settings.smtp_url or ""), message)
    except (SMTPException, OSError, ValueError) as error:
        logger.error(
            "Mail could not be sent: %s: %s", type(error).__name__, _describe_for_log(error)
        )
        if isinstance(error, SMTPRecipientsRefused) and _blames_address(error.recipients[0]):
            detail = Message(
                "The mail server refused that address, so it was not saved. Please check it."
            )
            raise Problem(Code.BAD_REQUEST, detail, field="email") from None
        detail = Message(
            "The mail could not be sent, so the address was not saved. Try again later."
        )
        raise Problem(Code.UNAVAILABLE, detail, retry_after=60) from None


async def send_quietly(settings: Settings, mail: Mail) -> None:
    """Like `send`, but a failure is only logged, so the response cannot reveal it."""
    with suppress(Problem):
        await send(settings, mail)


async def _deliver(url: SplitResult, message: EmailMessage) -> None:
    """Sends with the encryption that docs/configuration.md lists for the URL's scheme."""
    submit = partial(
        aiosmtplib.send,
        message,
        hostname=url.hostname,
        port=url.port or _PORTS[url.scheme],
        username=unquote(url.username) if url.username else None,
        password=unquote(url.password or ""),
        use_tls=url.scheme == "smtps",
        timeout=_TIMEOUT_SECONDS,
    )
    is_local = url.scheme == "smtp" and url.hostname in _LOOPBACK
    try:
        await submit(start_tls=url.scheme == "smtp" and not is_local)
    except SMTPException as error:
        # A local server often has an untrusted certificate, so it is first tried without TLS.
        requires_tls = _lacks_extension(error) or getattr(error, "code", None) in _TLS_REQUIRED
        if not (is_local and requires_tls):
            raise
        await submit(start_tls=None)  # STARTTLS if it is offered


def _lacks_extension(error: Exception) -> bool:
    """Whether the server lacks STARTTLS or AUTH. aiosmtplib raises its base class for both."""
    return type(error) is SMTPException


def _describe_for_log(error: Exception) -> str:
    """Describes the error, omitting a rejection's text, which may quote the address or link."""
    if isinstance(error, SMTPRecipientsRefused):
        error = error.recipients[0]
    if isinstance(error, SMTPRecipientRefused | SMTPDataError):
        return f"{error.code} {_enhanced_status(error.message)}".strip()
    if _lacks_extension(error):
        return (
            f"{error} For a relay without TLS on a network that you trust, begin "
            "SOLITAIRE_SMTP_URL with smtp+plain://."
        )
    return str(error)


def _blames_address(refusal: SMTPRecipientRefused) -> bool:
    """Whether an RCPT rejection is about the recipient, rather than about this site as sender."""
    if status := _enhanced_status(refusal.message):
        return status in _BAD_ADDRESS_STATUSES
    return refusal.code == _MAILBOX_UNAVAILABLE and not _BLAMES_SENDER.search(refusal.message)


def _enhanced_status(reply: str) -> str:
    status = _ENHANCED_STATUS.match(reply)
    return status[0] if status else ""
