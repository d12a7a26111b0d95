"""Random codes, made to be read aloud and typed."""

import re
import secrets
import unicodedata

# Crockford's base 32, which has no letter that passes for a digit.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_MISREADINGS = str.maketrans("OIL", "011")

SHORT = 8  # 40 bits, guarded by a limit on wrong codes
LONG = 16  # 80 bits, which need no guard


def new_code(length: int) -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(length))


def read_code(typed: str) -> str:
    """In any case, with spaces, dashes or a sentence's full stop. Always safe to look up."""
    text = unicodedata.normalize("NFKC", typed).upper().translate(_MISREADINGS)
    return re.sub("[^0-9A-Z]", "", text)
