"""Detects the commonest English slurs and obscenities in a name.

The lists are deliberately short: ready-made ones reject people called Dick, Fanny or Wang, and a
moderator can rename anyone they miss. The words are in ROT13, to keep the source inoffensive.
"""

import codecs
import re
import unicodedata

_INSIDE_ANY_WORD = "avttre avttn snttbg shpx nffubyr pbpxfhpxre jrgonpx enturnq gbjryurnq uvgyre"
_AS_WHOLE_WORDS = (
    "ovgpu puvax pbba phag snt tbbx xvxr xxx anmv cnxv encvfg ergneq fuvg fyhg fcvp "
    "genaal gjng jnaxre juber"
)
_LEETSPEAK = {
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
    """Returns a regex for the words that allows repeats and leetspeak: cat is [c]+[a4@]+[t7]+."""
    spellings = (
        "".join(f"[{_LEETSPEAK.get(letter, letter)}]+" for letter in word)
        for word in codecs.decode(words, "rot13").split()
    )
    return "|".join(spellings)


_SUBSTRING_PATTERN = re.compile(_pattern(_INSIDE_ANY_WORD))
_LETTER = "[a-z\u0300-\u036f]"  # with combining accents, so that Kiké is a different word
_WHOLE_WORD_PATTERN = re.compile(rf"(?<!{_LETTER})(?:{_pattern(_AS_WHOLE_WORDS)})s?(?!{_LETTER})")
_GAP_IN_SPELT_OUT_WORD = re.compile(r"(?<=\b\w)[\s._*-]+(?=\w\b)")  # as in "w o r d"


def is_abusive(name: str) -> bool:
    """Whether the name contains a listed word. Matches never span words, so Rohit Lerner passes."""
    joined = _GAP_IN_SPELT_OUT_WORD.sub("", name)
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", joined)  # splits camelCase
    letters = unicodedata.normalize("NFKD", words.casefold())
    unaccented = "".join(char for char in letters if not unicodedata.combining(char))
    return "🖕" in name or bool(
        _SUBSTRING_PATTERN.search(unaccented) or _WHOLE_WORD_PATTERN.search(letters)
    )
