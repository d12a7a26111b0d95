"""Spots the commonest English slurs and obscenities in a name.

The lists are short on purpose: ready-made ones refuse people called Dick, Fanny or Wang. The
operator can rename whoever gets past. They are in ROT13, to spare the reader.
"""

import codecs
import re
import unicodedata

_INSIDE_ANY_WORD = "avttre avttn snttbg shpx nffubyr pbpxfhpxre jrgonpx enturnq gbjryurnq uvgyre"
_AS_WHOLE_WORDS = (
    "ovgpu puvax pbba phag snt tbbx xvxr xxx anmv cnxv encvfg ergneq fuvg fyhg fcvp "
    "genaal gjng jnaxre juber"
)
_STAND_INS = {
    "a": "a4@",
    "e": "e3",
    "g": "g9",
    "i": "i1!",
    "l": "l1",
    "o": "o0",
    "s": "s5$",
    "t": "t7",
}


def _pattern(words: str) -> str:
    """Each letter may be repeated, or be a digit that looks like it."""
    spellings = (
        "".join(f"[{_STAND_INS.get(letter, letter)}]+" for letter in word)
        for word in codecs.decode(words, "rot13").split()
    )
    return "|".join(spellings)


_INSIDE = re.compile(_pattern(_INSIDE_ANY_WORD))
_LETTER = "[a-z\u0300-\u036f]"  # accents too, so that Kiké is not cut short
_WHOLE = re.compile(rf"(?<!{_LETTER})(?:{_pattern(_AS_WHOLE_WORDS)})s?(?!{_LETTER})")
_GAP_IN_SPELT_OUT_WORD = re.compile(r"(?<=\b\w)[\s._*-]+(?=\w\b)")


def is_abusive(name: str) -> bool:
    """No match runs across two words, or Rohit Lerner would be refused."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", _GAP_IN_SPELT_OUT_WORD.sub("", name))
    letters = unicodedata.normalize("NFKD", words.casefold())
    unaccented = "".join(char for char in letters if not unicodedata.combining(char))
    return "🖕" in name or bool(_INSIDE.search(unaccented) or _WHOLE.search(letters))
