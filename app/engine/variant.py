"""What tells one game from another, as data."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from pkgutil import resolve_name
from typing import Literal, NamedTuple

from app.engine.cards import Card

Level = Literal["easy", "medium", "hard"]


class Band(NamedTuple):
    """What a level asks of a deal. All levels have the same rules."""

    admits_kindness: Callable[[float], bool] | None  # None if it plays no part
    plain_wins: range | None  # out of 100; None if any number will do


@dataclass(frozen=True, slots=True)
class Slot:
    row: int
    left: int  # in half card widths
    covered_by: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Variant:
    """A game's rules. A *shape* is a bit mask of the slots that still hold a card."""

    name: str
    title: str
    pack: tuple[Card, ...]
    slots: tuple[Slot, ...]
    partners: Mapping[int, int]  # a rank that has no partner leaves alone
    pairing_rule: str
    deck_word: str
    deck_is_face_up: bool
    pass_choices: tuple[int | None, ...]  # the default first; None is no limit
    levels: Mapping[Level, Band] = field(default_factory=dict)  # for the default passes
    daily_level: Level | None = None
    # Which lower bound the search for par can use. See `solver/shortest.py`.
    par_bound: Literal["few passes", "endless passes"] = "few passes"
    # After a tap on a card that does not pair, the first card stays selected, not the second.
    keeps_selection: bool = False
    sign: str = "🃏"
    level_is_optional: bool = False  # or else the first is the default

    def __reduce__(self) -> tuple[object, ...]:
        # Variants are compared by identity, so another process must look up its own copy.
        return resolve_name, (f"app.engine.{self.name}:{self.name.upper()}",)

    @property
    def default_passes(self) -> int | None:
        return self.pass_choices[0]

    @property
    def default_level(self) -> Level | None:
        return None if self.level_is_optional else next(iter(self.levels), None)

    @property
    def has_kindness(self) -> bool:
        return any(band.admits_kindness for band in self.levels.values())

    @cached_property
    def only_suit(self) -> str | None:
        """The suit of a pack that has just one."""
        suits = {card.suit for card in self.pack}
        return suits.pop() if len(suits) == 1 else None

    @cached_property
    def part_sizes(self) -> tuple[int, ...]:
        """How many cards each row holds, from the top, and last the deck."""
        rows = Counter(slot.row for slot in self.slots)
        return (*rows.values(), len(self.pack) - len(self.slots))

    @cached_property
    def full_shape(self) -> int:
        return (1 << len(self.slots)) - 1

    @cached_property
    def cover_masks(self) -> tuple[int, ...]:
        return tuple(sum(1 << cover for cover in slot.covered_by) for slot in self.slots)

    @cached_property
    def blocker_masks(self) -> tuple[int, ...]:
        """For each slot, all the slots that must be cleared before it is free."""

        @cache
        def over(slot: int) -> int:
            mask = 0
            for cover in self.slots[slot].covered_by:
                mask |= 1 << cover | over(cover)
            return mask

        return tuple(over(slot) for slot in range(len(self.slots)))


@lru_cache(maxsize=16384)
def free_slots(variant: Variant, shape: int) -> tuple[int, ...]:
    return tuple(
        slot
        for slot, covers in enumerate(variant.cover_masks)
        if shape >> slot & 1 and not shape & covers
    )


def lay_out(rows: Sequence[Sequence[int]], *, cover_row: int) -> tuple[Slot, ...]:
    """Slots from each row's left edges. `cover_row` is 1 if the row below lies on top, else -1."""
    spots = [(row, left) for row, edges in enumerate(rows) for left in edges]

    def covers(row: int, left: int) -> tuple[int, ...]:
        neighbours = {(row + cover_row, left - 1), (row + cover_row, left + 1)}
        return tuple(slot for slot, spot in enumerate(spots) if spot in neighbours)

    return tuple(Slot(row, left, covers(row, left)) for row, left in spots)
