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
    """The measures that a deal must meet to be of a level. docs/rules.md defines them."""

    admits_kindness: Callable[[float], bool] | None  # None if kindness plays no part
    plain_wins: range  # the plain player's wins out of 100


@dataclass(frozen=True, slots=True)
class Slot:
    row: int
    left: int  # in half card widths
    covered_by: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Variant:
    """One game's layout, pairing rule, deck and levels."""

    name: str
    title: str
    sign: str  # the emoji of a shared result
    pack: tuple[Card, ...]
    slots: tuple[Slot, ...]
    partners: Mapping[int, int]  # the rank that each rank pairs with; one with none leaves alone
    pairing_rule: str
    deck_word: str
    deck_is_face_up: bool
    pass_choices: tuple[int | None, ...]  # the default first; None is no limit
    levels: Mapping[Level, Difficulty]  # for the default passes
    default_level: Level | None  # None is any winnable deal
    # After a tap on a card that does not pair, the first card stays selected, not the second.
    keeps_selection: bool

    def __reduce__(self) -> tuple[object, ...]:
        # Variants are compared by identity, so another process must look up its own copy.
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
        """For each slot, a mask of the slots that lie directly on it."""
        return tuple(sum(1 << cover for cover in slot.covered_by) for slot in self.slots)

    @cached_property
    def blocker_masks(self) -> tuple[int, ...]:
        """For each slot, a mask of all the slots that must be cleared before it is free."""

        @cache
        def over(slot: int) -> int:
            mask = 0
            for cover in self.slots[slot].covered_by:
                mask |= 1 << cover | over(cover)
            return mask

        return tuple(over(slot) for slot in range(len(self.slots)))


@lru_cache(maxsize=16384)
def free_slots(variant: Variant, shape: int) -> tuple[int, ...]:
    """The slots of this shape that no card lies on."""
    return tuple(
        slot
        for slot, covers in enumerate(variant.cover_masks)
        if shape >> slot & 1 and not shape & covers
    )


def _lay_out(rows: Sequence[Sequence[int]], *, cover_row: int) -> tuple[Slot, ...]:
    """Slots from each row's left edges. `cover_row` is 1 if the row below lies on top, else -1."""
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
    slots=_lay_out([range(6 - row, 7 + row, 2) for row in range(7)], cover_row=1),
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
    slots=_lay_out(_HEART_ROWS, cover_row=-1),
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
