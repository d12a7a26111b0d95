"""The two games, Pyramid and Heart to Heart, described as data.

A game's layout is a list of *slots*, numbered row by row from the top. A *shape* is a bit mask of
the slots that still hold a card: in Pyramid, 0b111 is the peak and the two cards that lie on it.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pkgutil import resolve_name
from typing import Literal, NamedTuple

from app.engine.cards import KING, ORDINARY_PACK, RANKS, Card
from app.engine.messages import Message

VariantName = Literal["pyramid", "heart"]
Level = Literal["easy", "medium", "hard"]


class Difficulty(NamedTuple):
    """The criteria that a deal must meet for a difficulty level.

    *Kindness* is the chance that random pairing wins (`solver/kindness.py`). The *plain player* is
    a greedy strategy (`solver/plain_player.py`).
    """

    admits_kindness: Callable[[float], bool] | None  # None if the level ignores kindness
    plain_wins: range  # how many of 100 games the plain player must win


@dataclass(frozen=True, slots=True)
class Slot:
    row: int
    left: int  # in half card widths
    covered_by: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Variant:
    """One game's layout, pairing rule, deck and difficulty levels."""

    name: str
    title: str
    sign: str  # the game's emoji, in results that players share
    pack: tuple[Card, ...]
    slots: tuple[Slot, ...]
    partners: Mapping[int, int]  # rank -> the rank it pairs with; Pyramid's King has no entry
    pairing_rule: str
    deck_word: str  # what this game calls its deck
    deck_is_face_up: bool
    pass_choices: tuple[int | None, ...]  # pass limits, default first; None is unlimited
    levels: Mapping[Level, Difficulty]  # these apply only with the default pass limit
    default_level: Level | None  # None is any winnable deal
    # Whether the selected card stays selected when the player taps one that does not pair with it.
    keeps_selection: bool

    def __reduce__(self) -> tuple[object, ...]:
        # Pickled by name: variants compare by identity, so each process must use its own instance.
        return resolve_name, (f"{__name__}:{self.name.upper()}",)

    @property
    def default_passes(self) -> int | None:
        return self.pass_choices[0]

    @property
    def level_is_optional(self) -> bool:
        return self.default_level is None

    @property
    def has_kindness(self) -> bool:
        return any(level.admits_kindness for level in self.levels.values())

    @cached_property
    def only_suit(self) -> str | None:
        """The pack's suit if it has only one, else None."""
        suits = {card.suit for card in self.pack}
        return suits.pop() if len(suits) == 1 else None

    @cached_property
    def part_sizes(self) -> tuple[int, ...]:
        """The number of cards in each row from the top, followed by the number in the deck."""
        rows = Counter(slot.row for slot in self.slots)
        return (*rows.values(), len(self.pack) - len(self.slots))

    @cached_property
    def full_shape(self) -> int:
        return (1 << len(self.slots)) - 1

    @cached_property
    def cover_masks(self) -> tuple[int, ...]:
        """For each slot, a mask of the slots that lie directly on it."""
        return tuple(sum(1 << cover for cover in slot.covered_by) for slot in self.slots)

    @cached_property
    def blocker_masks(self) -> tuple[int, ...]:
        """For each slot, a mask of all the slots that must be cleared before it is free."""

        @cache
        def blockers(slot: int) -> int:
            mask = 0
            for cover in self.slots[slot].covered_by:
                mask |= 1 << cover | blockers(cover)
            return mask

        return tuple(blockers(slot) for slot in range(len(self.slots)))


@lru_cache(maxsize=16384)
def free_slots(variant: Variant, shape: int) -> tuple[int, ...]:
    """Returns the occupied slots of this shape that no card covers."""
    return tuple(
        slot
        for slot, covers in enumerate(variant.cover_masks)
        if shape >> slot & 1 and not shape & covers
    )


def _build_slots(rows: Sequence[Sequence[int]], *, cover_row: int) -> tuple[Slot, ...]:
    """Builds the slots from the left edges of each row's cards, in half card widths.

    `cover_row` is 1 if a card is covered by the row below it, and -1 if by the row above.
    """
    spots = [(row, left) for row, edges in enumerate(rows) for left in edges]

    def covers(row: int, left: int) -> tuple[int, ...]:
        neighbours = {(row + cover_row, left - 1), (row + cover_row, left + 1)}
        return tuple(slot for slot, spot in enumerate(spots) if spot in neighbours)

    return tuple(Slot(row, left, covers(row, left)) for row, left in spots)


PYRAMID = Variant(
    name="pyramid",
    title=Message("Pyramid"),
    sign="🔺",
    pack=ORDINARY_PACK,
    slots=_build_slots([range(6 - row, 7 + row, 2) for row in range(7)], cover_row=1),
    partners={rank: KING - rank for rank in range(1, KING)},
    pairing_rule=Message("a pair must total 13"),
    # Translators: see docs/translating.md on {deck}.
    deck_word=Message("deck"),
    deck_is_face_up=True,
    pass_choices=(3, 1),
    levels={
        "easy": Difficulty(None, range(95, 101)),
        "medium": Difficulty(None, range(25, 66)),
        "hard": Difficulty(None, range(4)),
    },
    default_level=None,
    keeps_selection=False,
)

_HEART_ROWS = (
    (1, 3, 7, 9),
    (0, 2, 4, 6, 8, 10),
    (1, 3, 5, 7, 9),
    (2, 4, 6, 8),
    (3, 5, 7),
    (4, 6),
    (5,),
)

HEART = Variant(
    name="heart",
    title=Message("Heart to Heart"),
    sign="❤️",
    pack=tuple(Card(rank, "h") for rank in RANKS) * 4,
    slots=_build_slots(_HEART_ROWS, cover_row=-1),
    partners={rank: rank for rank in RANKS},
    pairing_rule=Message("a pair must be of one rank"),
    # Translators: see docs/translating.md on {deck}.
    deck_word=Message("stock"),
    deck_is_face_up=False,
    pass_choices=(None,),
    levels={
        "easy": Difficulty(lambda kindness: kindness >= 0.90, range(95, 101)),
        "medium": Difficulty(lambda kindness: 0.40 <= kindness <= 0.65, range(51)),
        "hard": Difficulty(lambda kindness: 0 < kindness <= 0.15, range(6)),
    },
    default_level="easy",
    keeps_selection=True,
)

VARIANTS = {variant.name: variant for variant in (PYRAMID, HEART)}
