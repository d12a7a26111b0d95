"""The names that players choose: what is allowed, and when two count as the same."""

import re
import unicodedata
from contextlib import suppress
from functools import lru_cache

from confusable_homoglyphs.confusables import confusables_data
from precis_i18n import get_profile
from sqlalchemy import Connection, delete, select, update

from app.db.database import upsert
from app.errors import Code, Problem
from app.players.abuse import is_abusive
from app.players.tables import name_shapes, players

SHORTEST = 2
LONGEST = 24
_MOST_STACKED_MARKS = 4
_RESERVED = (
    "Anonymous",
    "A former player",
    "Admin",
    "Administrator",
    "Moderator",
    "Heart & Pyramid",
)
_NICKNAME = get_profile("NicknameCasePreserved")  # RFC 8266
_HALF_SPACE = "\u200c"
_BRAILLE_BLANK = "\u2800"
_EMOJI_SELECTORS = re.compile("[\ufe0e\ufe0f]")


def name_key(typed: str) -> str | None:
    """The same for any case, spacing and Unicode form. None if no name could be typed so."""
    name = _tidy(typed)
    if name is None:
        return None
    # Turkish pairs I with a dotless i and İ with i, which case folding cannot know.
    folded = name.casefold().replace("ı", "i").replace("i\u0307", "i")
    return unicodedata.normalize("NFKC", folded.replace(_HALF_SPACE, ""))


def checked_name(typed: str, longest: int = LONGEST) -> str:
    """The name as it will be shown. Refuses one that is not allowed, with the reason."""
    name = _tidy(typed) if typed.strip() else ""
    if name is None:
        raise _refusal("A name cannot hold invisible or control characters.")
    if not SHORTEST <= len(name) <= longest:
        raise _refusal(
            f"A name needs {SHORTEST} to {longest} characters; that one has {len(name)}."
        )
    if not any(char.isalnum() for char in name):
        raise _refusal("A name needs at least one letter or digit.")
    if "M" * (_MOST_STACKED_MARKS + 1) in "".join(unicodedata.category(c)[0] for c in name):
        raise _refusal("That name stacks too many accents on one letter.")
    if any(is_abusive(spelling) for spelling in (name, *_shapes(name))):
        raise _refusal("That name could offend other players. Please choose another.")
    if any(_shapes(name) & _shapes(reserved) for reserved in _RESERVED):
        raise _refusal("That name is reserved for the site itself.")
    return name


def give_name(conn: Connection, player_id: int, name: str) -> None:
    """Takes a checked name for the player, unless it or its look-alike is another's."""
    key = name_key(name)
    conn.execute(delete(name_shapes).where(name_shapes.c.player_id == player_id))
    for shape in sorted(_shapes(name)):
        claim = upsert(conn, name_shapes).values(shape=shape, player_id=player_id)
        if conn.execute(claim.on_conflict_do_nothing().returning(name_shapes.c.shape)).first():
            continue
        holder = select(players.c.name_key).join(name_shapes).where(name_shapes.c.shape == shape)
        reason = "is taken" if conn.scalar(holder) == key else "looks too like one that is taken"
        raise Problem(Code.NAME_TAKEN, f"That name {reason}. Please choose another.", field="name")
    conn.execute(update(players).where(players.c.id == player_id).values(name=name, name_key=key))


def _tidy(typed: str) -> str | None:
    text = _EMOJI_SELECTORS.sub("", typed).replace(_BRAILLE_BLANK, " ").strip()
    # Persian typists also put a half-space where it changes nothing, which the RFC refuses.
    for spelling in (text, text.replace(_HALF_SPACE, "")):
        with suppress(UnicodeError):
            return _NICKNAME.enforce(spelling)
    return None


def _refusal(reason: str) -> Problem:
    return Problem(Code.BAD_REQUEST, reason, field="name")


def _shapes(name: str) -> set[str]:
    """How the name looks as typed, and in lower case.

    One shape would not do: I looks like l and is the capital of i, yet Kai is not Kal.
    """
    return {_skeleton(_skeleton(name).casefold()), _skeleton(name_key(name) or "").casefold()}


def _skeleton(text: str) -> str:
    return "".join(_prototype(char) for char in unicodedata.normalize("NFD", text))


@lru_cache(maxsize=4096)
def _prototype(char: str) -> str:
    """The spelling that Unicode's table of confusables gives to all that look like this one."""
    if unicodedata.category(char) == "Cf":
        return ""
    # The table lists each pair both ways round, so the prototype is the one with most look-alikes.
    # Right-to-left entries are wrapped in direction marks.
    entry = char if char in confusables_data else f"\u200e{char}\u200e"
    family = [entry, *(alike["c"] for alike in confusables_data.get(entry, ()))]
    prototype = max(family, key=lambda each: (len(confusables_data.get(each, ())), each))
    return str(prototype).strip("\u200e")
