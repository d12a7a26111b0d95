"""Random codes for rooms, invitations and recovery, made to be read aloud and typed."""

import re
import secrets
import unicodedata

# Crockford's base 32, which omits O, I and L because they look like digits.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LOOKALIKES_TO_DIGITS = str.maketrans("OIL", "011")

# Code lengths, in characters.
SHORT_CODE_LENGTH = 8  # 40 bits, so wrong guesses must be rate limited
LONG_CODE_LENGTH = 16  # 80 bits, too many to guess


def new_code(length: int) -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(length))


def normalise_code(typed: str) -> str:
    """Normalises a typed code to capitals and digits: "ab-1o." gives "AB10"."""
    text = unicodedata.normalize("NFKC", typed).upper().translate(_LOOKALIKES_TO_DIGITS)
    return re.sub("[^0-9A-Z]", "", text)
