"""Detects disguised copies of a deal: in other suits, mirrored, relabelled or slightly changed.

This stops a player from typing in a copy of a daily or a race to get its solution. To *relabel* a
deal is to swap ranks throughout, such as every 4 with every 6.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import combinations
from string import ascii_lowercase

from sqlalchemy import ColumnElement, Connection, select

from app.deals.tables import deals
from app.engine.cards import CARDS_BY_TEXT, RANKS
from app.engine.deal import Deal
from app.engine.variants import Variant

# A near copy has the same rank in at least this many of the 52 places. Of 20,000 random shuffles of
# each game, none matched a given deal in even 29.
NEAR_COPY = 34
# A fast filter on `_same_rank_pairs`. 34 matching places give the fewest such pairs as three cards
# of eight ranks and two of five: 8 * 3 + 5 = 29. Two random shuffles share about 5.
_MIN_SHARED_PAIRS = 29


def same_layout(deal: Deal) -> ColumnElement[bool]:
    """Returns an indexed SQL condition for the stored deals with an equivalent layout."""
    return deals.c.layout_key == layout_key(deal)


def near_copies(conn: Connection, deal: Deal, among: ColumnElement[bool]) -> list[int]:
    """Returns the ids of the stored deals that match `among` and are near copies of this one."""
    query = select(*deals.c["id", "cards"]).where(deals.c.variant == deal.variant.name, among)
    rows = conn.execute(query).all()
    if not rows:
        # The usual case. Returning early skips building `Original`, which is slower than a hint.
        return []
    original = Original(deal)
    return [
        deal_id
        for deal_id, cards in rows
        if original.is_near([CARDS_BY_TEXT[text].rank for text in cards.split()])
    ]


class Original:
    """A deal prepared for comparison with possible copies.

    It holds the layout as dealt and mirrored, each with every cut of the deck. Without the cuts,
    moving the deck's top card to the bottom would shift all the others and hide the copy.
    """

    def __init__(self, deal: Deal) -> None:
        deck = [card.rank for card in deal.deck]
        arrangements = (
            layout + deck[cut:] + deck[:cut]
            for layout in _layout_and_mirror(deal)
            for cut in range(len(deck))
        )
        self._arrangements = [(ranks, _same_rank_pairs(ranks)) for ranks in arrangements]

    def is_near(self, ranks: list[int]) -> bool:
        """Whether a deal with these ranks matches in `NEAR_COPY` places under some relabelling."""
        pairs = _same_rank_pairs(ranks)
        return any(
            _can_match(arrangement, ranks, NEAR_COPY)
            for arrangement, arrangement_pairs in self._arrangements
            if (pairs & arrangement_pairs).bit_count() >= _MIN_SHARED_PAIRS
        )


def layout_key(deal: Deal) -> str:
    """Returns a key shared by layouts that differ only by suits, mirroring or relabelling."""
    patterns = (_pattern(deal.variant, ranks) for ranks in _layout_and_mirror(deal))
    return f"{deal.variant.name}:{min(patterns)}"


def _layout_and_mirror(deal: Deal) -> tuple[list[int], list[int]]:
    """Returns the layout's ranks as dealt, and mirrored left to right."""
    rows: dict[int, list[int]] = {}
    for slot, card in zip(deal.variant.slots, deal.layout, strict=True):
        rows.setdefault(slot.row, []).append(card.rank)
    as_dealt = [rank for row in rows.values() for rank in row]
    return as_dealt, [rank for row in rows.values() for rank in reversed(row)]


def _same_rank_pairs(ranks: Iterable[int]) -> int:
    """Returns a mask with a bit for each two places of equal rank. Relabelling preserves it."""
    places: dict[int, list[int]] = {}
    for place, rank in enumerate(ranks):
        places.setdefault(rank, []).append(place)
    pairs = (pair for same in places.values() for pair in combinations(same, 2))
    return sum(1 << (first * 52 + second) for first, second in pairs)


def _can_match(first: list[int], second: list[int], places: int) -> bool:
    """Whether some relabelling of `first` equals `second` in at least `places` places.

    This is an assignment problem, solved by branch and bound over the ranks of `first`.
    """
    # overlaps[r - 1][s] counts the places with rank r in `first` and rank s in `second`.
    overlaps: list[dict[int, int]] = [{} for _ in RANKS]
    for (rank, other), count in Counter(zip(first, second, strict=True)).most_common():
        overlaps[rank - 1][other] = count
    best_overlaps = [max(counts.values()) for counts in overlaps]

    @cache
    def can_reach(needed: int, index: int, used: frozenset[int]) -> bool:
        """Whether the ranks from `index` on can match `needed` places, avoiding `used` ranks."""
        if needed <= 0:
            return True
        if sum(best_overlaps[index:]) < needed:
            return False
        free = [(rank, count) for rank, count in overlaps[index].items() if rank not in used]
        return any(
            can_reach(needed - count, index + 1, used | {rank}) for rank, count in free
        ) or can_reach(needed, index + 1, used)

    return can_reach(places, 0, frozenset())


def _pattern(variant: Variant, ranks: list[int]) -> str:
    """Replaces each rank with a letter, in order of appearance, and its partner with the capital.

    In Pyramid, 4 9 K 2 4 becomes "aA-ba", and so does 6 7 K 3 6.
    """
    letters = iter(ascii_lowercase)
    names: dict[int, str] = {}
    for rank in ranks:
        if rank in variant.partners and rank not in names:
            letter = next(letters)
            names |= {variant.partners[rank]: letter.upper(), rank: letter}
    return "".join(names.get(rank, "-") for rank in ranks)
