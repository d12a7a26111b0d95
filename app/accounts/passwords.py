"""Validates and hashes passwords, and generates recovery codes.

Password hashing is deliberately slow, so do it outside any transaction.
"""

import secrets
import threading
import unicodedata
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError
from zxcvbn.frequency_lists import FREQUENCY_LISTS

from app.engine.messages import Message
from app.errors import Code, Problem
from app.players.names import name_key
from app.players.sessions import hash_token
from app.web.codes import new_code, normalise_code
from app.web.waiting import WaitLimit

MIN_LENGTH = 8
MAX_LENGTH = 128

_HASHER = PasswordHasher(time_cost=2, memory_cost=19456, parallelism=1)
# Two hashes run at once, to bound CPU and memory. Beyond 100 running or queued, requests get 503.
_HASH_SLOTS = threading.Semaphore(2)
_HASH_QUEUE = WaitLimit(100)
_COMMON_PASSWORDS = frozenset(
    word for word in FREQUENCY_LISTS["passwords"] if len(word) >= MIN_LENGTH
)

_CODE_GROUPS = 6  # a recovery code has 6 groups of 4 characters: 120 bits


def require_strong(password: str, name: str, field: str) -> None:
    """Refuses a password that is too short or long, too common, or the player's name."""
    password = _normalise(password)
    length = len(password)
    if not MIN_LENGTH <= length <= MAX_LENGTH:
        reason = Message(
            "A password needs {shortest} to {longest} characters; that one has {length}.",
            shortest=MIN_LENGTH,
            longest=MAX_LENGTH,
            length=length,
        )
    elif password.casefold() in _COMMON_PASSWORDS or len(set(password)) == 1:
        reason = Message("That is one of the commonest passwords. A few unrelated words work well.")
    elif name_key(password) == name_key(name):
        reason = Message("The password cannot be your name, which everyone can see.")
    else:
        return
    raise Problem(Code.BAD_REQUEST, reason, field=field)


def hash_password(password: str) -> str:
    with _HASH_QUEUE, _HASH_SLOTS:
        return _HASHER.hash(_normalise(password))


def verify_password(password: str, stored_hash: str | None) -> bool:
    """Returns whether the password matches the hash.

    With no stored hash it checks a dummy, so that timing does not reveal which accounts exist.
    """
    against = stored_hash or _dummy_hash()
    try:
        with _HASH_QUEUE, _HASH_SLOTS:
            return _HASHER.verify(against, _normalise(password))
    except VerifyMismatchError:
        return False


def new_recovery_code() -> str:
    return "-".join(new_code(4) for _ in range(_CODE_GROUPS))


def hash_recovery_code(typed: str) -> str:
    return hash_token(normalise_code(typed))


def _normalise(password: str) -> str:
    return unicodedata.normalize("NFC", password)


@cache
def _dummy_hash() -> str:
    return hash_password(secrets.token_urlsafe())
