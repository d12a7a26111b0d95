"""A player's steps, and their notation. A *line* is a sequence of steps: "21+25 turn 4+w 0".

A removal names the *places* of its cards: a number is a slot of the layout, `d` is the deck's
face-up card, and `w` is the top of the waste. Every step but a recycle counts as a *move*.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import Final, Literal

from app.engine.errors import InvalidInput, quoted
from app.engine.messages import Message

DECK: Final = "d"
WASTE: Final = "w"
Place = int | Literal["d", "w"]


class PileStep(StrEnum):
    TURN = "turn"
    RECYCLE = "recycle"


TURN: Final = PileStep.TURN
RECYCLE: Final = PileStep.RECYCLE


@dataclass(frozen=True)
class Removal:
    """A step that removes a King (one place) or a pair (two). Create it with `removal`."""

    places: tuple[Place, ...]

    @cached_property
    def _text(self) -> str:
        return "+".join(str(place) for place in self.places)

    def __str__(self) -> str:
        return self._text


Step = PileStep | Removal
Line = tuple[Step, ...]

_PLACE = r"([0-9]{1,6}|d|w)"
_REMOVAL = re.compile(rf"{_PLACE}(?:\s*\+\s*{_PLACE})?")


@lru_cache(maxsize=2048)
def removal(*places: Place) -> Removal:
    """Returns a `Removal` with its places in canonical order: slots ascending, `d`, `w`."""
    return Removal(tuple(sorted(places, key=lambda place: (isinstance(place, str), place))))


@lru_cache(maxsize=2048)
def parse_step(text: str) -> Step:
    tidy = text.strip().lower()
    if tidy in (TURN, RECYCLE):
        return PileStep(tidy)
    match = _REMOVAL.fullmatch(tidy)
    if match is None:
        raise InvalidInput(
            Message(
                "{text} is not a step. Write turn, recycle, one place (21) or two places joined "
                "by a plus (21+25, 4+w).",
                text=quoted(text),
            )
        )
    return removal(*(parse_place(part) for part in match.groups() if part is not None))


def parse_place(text: str) -> Place:
    if text == DECK:
        return DECK
    if text == WASTE:
        return WASTE
    return int(text)


def parse_line(text: str) -> Line:
    return tuple(map(parse_step, text.split()))


def format_line(line: Iterable[Step]) -> str:
    return " ".join(map(str, line))


def count_moves(line: Line) -> int:
    return sum(step is not RECYCLE for step in line)


def count_pairs(line: Line) -> int:
    return sum(isinstance(step, Removal) and len(step.places) == 2 for step in line)
