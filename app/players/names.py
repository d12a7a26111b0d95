"""Validates players' names, keeps them unique, and generates names for guests.

Names are compared in two ways. A *key* ignores case, spacing and Unicode form. A *shape* also
replaces look-alike characters, as in Unicode's confusable skeletons (UTS #39), so that "B0b" and
"BOB" have a shape in common. Two players cannot choose names that share a shape.
"""

import unicodedata
from datetime import datetime
from functools import cache, lru_cache
from itertools import product
from random import Random

import regex
from confusable_homoglyphs.confusables import confusables_data
from sqlalchemy import Connection, Select, bindparam, delete, exists, select, update

from app.db.database import upsert
from app.engine.messages import Message
from app.errors import Code, Problem
from app.languages import Language, languages, request_language
from app.players.abuse import is_abusive
from app.players.tables import name_shapes, players

MIN_LENGTH = 2
MAX_LENGTH = 24
_MAX_CODE_POINTS_PER_CHARACTER = 10  # as in the longest emoji
ANONYMOUS = Message("Anonymous")
_RESERVED = (
    ANONYMOUS,
    Message("A former player"),
    "Admin",
    "Administrator",
    "Moderator",
    "Heart & Pyramid",
)
# Translators: a guest is named by a word of this list, one of the next, and a number, as in Brave
# Otter 42. Write lists of your own, where any pair agrees in grammar. Separate words by spaces.
_FIRST_WORDS = Message(
    "Amber Bold Brave Bright Calm Clever Copper Coral Dapper Deft Eager Gentle Golden Hazel Indigo "
    "Jade Jolly Keen Lively Lucky Merry Nimble Noble Patient Quick Quiet Silver Steady Sunny Swift "
    "Velvet Witty"
)
# Translators: the second word of a guest's name.
_SECOND_WORDS = Message(
    "Badger Crane Curlew Dolphin Falcon Finch Fox Gecko Hare Hedgehog Heron Ibis Kestrel Koala "
    "Lark Lynx Magpie Marten Newt Ocelot Oriole Otter Owl Panda Pelican Puffin Robin Seal Sparrow "
    "Swan Tortoise Wren"
)
OWNERS_OF_SHAPES = select(name_shapes.c.player_id).where(
    name_shapes.c.shape.in_(bindparam("shapes"))
)

# `regex` brings its own Unicode tables, which are years ahead of Python's.
_SPACES = regex.compile(r"[\p{Zs}\u2800]+")
_BLANK_ENDS = regex.compile(r"^[\s\u200b\u200e\u200f\ufeff]+|[\s\u200b\u200e\u200f\ufeff]+$")
_NULL_NOTEHEAD = "\U0001d159"  # a musical symbol that is drawn blank
_EMOJI = r"[\p{Extended_Pictographic}\p{Regional_Indicator}]"
# Zero-width joiners and variation selectors are invisible, but emoji and many scripts need them.
# They are valid after an emoji, or after a letter that is not Latin, Greek or Cyrillic.
_TAKES_JOINER = (
    rf"(?:{_EMOJI}\p{{Emoji_Modifier}}?|(?![\p{{Latn}}\p{{Grek}}\p{{Cyrl}}])\p{{L}})\p{{M}}{{0,8}}"
)
_VALID_JOINER = regex.compile(
    rf"(?<={_TAKES_JOINER}\u200c?)[\u200c\u200d\u180e\p{{Variation_Selector}}]"
    r"|\ufe0f(?=\u20e3)"  # a keycap
    r"|(?<=\U0001f3f4)[\U000e0030-\U000e007a]{3,6}\U000e007f"  # a region's flag
)
# Some keyboards leave these behind. (*SKIP)(*FAIL) passes over the valid ones without matching.
_STRAY_JOINER = regex.compile(rf"(?:{_VALID_JOINER.pattern})(*SKIP)(*FAIL)|[\u200c\ufe0e\ufe0f]")
_INVISIBLE = regex.compile(r"[\p{DI}\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Zl}\p{Zp}\p{NChar}]")
_IGNORED_IN_KEYS = regex.compile(r"\p{DI}")  # Default_Ignorable_Code_Point
_READABLE = regex.compile(rf"[\p{{L}}\p{{N}}\u20e3]|{_EMOJI}")
_ONE_CHARACTER_NAME = regex.compile(rf"[\p{{Han}}\p{{Hangul}}]|{_EMOJI}")
# Five generic accents in a row, one mark three times, or any nine marks. The last limit is high
# because Burmese and Tibetan put five or six of their own marks on a letter.
_STACKED_MARKS = regex.compile(r"(?:(?=\p{Inherited})\p{M}){5}|(\p{M})\1\1|\p{M}{9}")


def name_key(typed: str) -> str | None:
    """Returns the name's comparison key, or None if it is blank or has invisible characters."""
    name = _clean(typed)
    if not name or _has_invisible(name):
        return None
    # Turkish pairs I with a dotless i and İ with i, which case folding cannot know.
    folded = _comparable(name).casefold().replace("ı", "i").replace("i\u0307", "i")
    return unicodedata.normalize("NFKC", folded)


def checked_name(typed: str, longest: int = MAX_LENGTH) -> str:
    """Returns the name cleaned up for display. Raises `Problem` if it is not allowed."""
    name = _clean(typed)
    if _has_invisible(name) or _NULL_NOTEHEAD in name:
        raise _refusal(Message("A name cannot hold invisible or control characters."))
    # The maximum counts graphemes (\X), and a huge one counts as several. The minimum counts code
    # points, so that one syllable of Thai or Hindi is a name.
    length_by_code_points = max(len(name), len(_comparable(name))) // _MAX_CODE_POINTS_PER_CHARACTER
    length = max(len(regex.findall(r"\X", name)), length_by_code_points)
    if length > longest or (len(name) < MIN_LENGTH and not _ONE_CHARACTER_NAME.match(name)):
        raise _refusal(
            Message(
                "A name needs {shortest} to {longest} characters; that one has {length}.",
                shortest=MIN_LENGTH,
                longest=longest,
                length=length,
            )
        )
    if not _READABLE.search(name):
        raise _refusal(Message("A name needs at least one letter or digit, or an emoji."))
    if _STACKED_MARKS.search(name):
        raise _refusal(Message("That name stacks too many accents on one letter."))
    if any(is_abusive(spelling) for spelling in (_comparable(name), *shapes_of(name))):
        raise _refusal(Message("That name could offend other players. Please choose another."))
    if any(shapes_of(name) & _reserved_shapes(language) for language in languages().values()):
        raise _refusal(Message("That name is reserved for the site itself."))
    return name


def guest_name(rng: Random) -> str:
    """Returns a random name in the request's language, such as "Brave Otter 42"."""
    return " ".join(rng.choice(words) for words in _guest_name_parts(request_language()))


def owners_of_look_alikes(typed: str) -> Select[int]:
    """Returns a query for the ids of players who hold one of this name's shapes."""
    shapes = shapes_of(_clean(typed)) if name_key(typed) else set()
    return OWNERS_OF_SHAPES.params(shapes=list(shapes))


def require_free(conn: Connection, player_id: int | None, name: str) -> None:
    """Raises `NAME_TAKEN` if another player's name, chosen or generated, looks like `name`."""
    generated = _generated_look_alikes(name)
    # Guests can share a generated name, and any of them may claim it as their chosen name.
    is_own_name = exists().where(players.c.id == player_id, players.c.name.in_(generated))
    if conn.scalar(select(is_own_name)):
        generated = set()
    chose_look_alike = players.c.id.in_(owners_of_look_alikes(name))
    for condition in (chose_look_alike, players.c.name.in_(generated)):
        others = select(players.c.name).where(condition, players.c.id != player_id)
        if holder := conn.scalar(others.limit(1)):
            raise _taken(is_same=name_key(holder) == name_key(name))


def give_name(
    conn: Connection, player_id: int, name: str, now: datetime, *, keep_old_name: bool = False
) -> None:
    """Sets the player's name, which must come from `checked_name`. Raises if it is taken.

    With `keep_old_name`, the old name stays reserved and works for signing in, until
    `release_old_name` frees it.
    """
    require_free(conn, player_id, name)
    outdated = delete(name_shapes).filter_by(player_id=player_id)
    if keep_old_name:
        outdated = outdated.where(name_shapes.c.shape.in_(shapes_of(name)))
    conn.execute(outdated)
    for shape in sorted(shapes_of(name)):
        claim = upsert(conn, name_shapes).values(shape=shape, player_id=player_id)
        # Another request may have taken it since the check.
        if not conn.scalar(claim.on_conflict_do_nothing().returning(name_shapes.c.player_id)):
            raise _taken(is_same=True)
    named = {"name": name, "name_key": name_key(name), "named_at": now}
    conn.execute(update(players).filter_by(id=player_id).values(named))


def release_old_name(conn: Connection, player_id: int, name: str, typed: str) -> bool:
    """Frees the player's former name if they signed in with it. Returns whether they did.

    `name` is their current name, and `typed` is what they signed in with.
    """
    if name_key(typed) == name_key(name) or shapes_of(_clean(typed)) & shapes_of(name):
        return False
    old = name_shapes.c.shape.not_in(shapes_of(name))
    conn.execute(delete(name_shapes).filter_by(player_id=player_id).where(old))
    return True


def _clean(typed: str) -> str:
    """Trims and collapses whitespace, drops stray joiners, and normalises to NFC."""
    text = _BLANK_ENDS.sub("", _SPACES.sub(" ", typed))
    return unicodedata.normalize("NFC", _single_spaced(_STRAY_JOINER.sub("", text)))


def _single_spaced(text: str) -> str:
    return _SPACES.sub(" ", text).strip(" ")


def _has_invisible(name: str) -> bool:
    return bool(_INVISIBLE.search(_VALID_JOINER.sub("", name)))


def _comparable(name: str) -> str:
    """Normalises the name much as RFC 8266 does for comparison, but keeps its case."""
    return _single_spaced(unicodedata.normalize("NFKC", _IGNORED_IN_KEYS.sub("", name)))


def _refusal(reason: Message) -> Problem:
    return Problem(Code.BAD_REQUEST, reason, field="name")


def _taken(*, is_same: bool) -> Problem:
    same = Message("That name is taken. Please choose another.")
    alike = Message("That name is too similar to one that is taken. Please choose another.")
    return Problem(Code.NAME_TAKEN, same if is_same else alike, field="name")


def _generated_look_alikes(name: str) -> set[str]:
    """Returns the possible guest names, in any language, that share a shape with `name`."""
    found = set()
    for shape, language in product(shapes_of(name), languages().values()):
        words = shape.split(" ")
        part_shapes = _guest_words_by_shape(language)
        parts = [by_shape.get(word) for by_shape, word in zip(part_shapes, words, strict=False)]
        if len(words) == len(part_shapes) and all(parts):
            found.add(" ".join(map(str, parts)))
    return found


@cache
def _guest_name_parts(language: Language) -> list[list[str]]:
    """Returns the choices for each of a guest name's three parts: two words and a number."""
    words = [language.say(each).split() for each in (_FIRST_WORDS, _SECOND_WORDS)]
    return [*words, [str(number) for number in range(10, 100)]]


@cache
def _guest_words_by_shape(language: Language) -> list[dict[str, str]]:
    parts = _guest_name_parts(language)
    return [{shape: word for word in part for shape in shapes_of(word)} for part in parts]


@cache
def _reserved_shapes(language: Language) -> set[str]:
    return {shape for name in _RESERVED for shape in shapes_of(language.say(name))}


def shapes_of(name: str) -> set[str]:
    """Returns the name's confusable skeletons: of the name as typed, and in lower case.

    Both are needed because "KAI" looks like "Kal" and is the upper case of "Kai", yet "Kai" and
    "Kal" must stay distinct. So "KAI" has two shapes, "kal" and "kai", and the others one each.
    """
    # People type an acute accent for an apostrophe, but NFKC turns it into an accented space.
    spellings = {name, name.replace("´", "'")}
    as_typed = {_skeleton(_skeleton(_comparable(each)).casefold()) for each in spellings}
    return as_typed | {_skeleton(name_key(each) or "").casefold() for each in spellings}


def _skeleton(text: str) -> str:
    return "".join(_prototype(char) for char in unicodedata.normalize("NFD", text))


@lru_cache(maxsize=4096)
def _prototype(char: str) -> str:
    """Returns the canonical look-alike of `char` in Unicode's table of confusables."""
    if unicodedata.category(char) == "Cf":
        return ""
    # The table lists each pair both ways round, so the prototype is the one with most look-alikes.
    # Right-to-left entries are wrapped in direction marks.
    entry = char if char in confusables_data else f"\u200e{char}\u200e"
    family = [entry, *(alike["c"] for alike in confusables_data.get(entry, ()))]
    prototype = max(family, key=lambda each: (len(confusables_data.get(each, ())), each))
    return str(prototype).strip("\u200e")
