"""Heart's three levels. They have the same rules and differ in the deal."""

from collections.abc import Callable
from typing import Literal, NamedTuple

Level = Literal["easy", "medium", "hard"]


class Band(NamedTuple):
    admits_kindness: Callable[[float], bool]
    plain_wins: range | None  # out of 100; None if any number will do


LEVELS: dict[Level, Band] = {
    "easy": Band(lambda kindness: kindness >= 0.90, range(95, 101)),
    "medium": Band(lambda kindness: 0.40 <= kindness <= 0.65, None),
    "hard": Band(lambda kindness: 0 < kindness <= 0.15, range(6)),
}
DEFAULT_LEVEL: Level = "easy"
