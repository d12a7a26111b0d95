"""Tells whether a deal is a copy of another: in other suits, mirrored, or nearly the same."""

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

# Of 20,000 random shuffles of each game, none agreed with a given deal in 29 of the 52 places.
NEAR_COPY = 34
# Spread as thinly as can be, 34 places are three cards of eight ranks and two of five. So near
# copies share at least 8 * 3 + 5 pairs of places that hold one rank; two shuffles share about 5.
_LEAST_SHARED_PAIRS = 29


def same_layout(deal: Deal) -> ColumnElement[bool]:
    """An indexed condition for the stored deals whose layout plays like this one's."""
    return deals.c.layout_key == layout_key(deal)


def near_copies(conn: Connection, deal: Deal, among: ColumnElement[bool]) -> list[int]:
    """The ids of the near copies among these stored deals."""
    query = select(*deals.c["id", "cards"]).where(deals.c.variant == deal.variant.name, among)
    rows = conn.execute(query).all()
    if not rows:
        # The usual case, and preparing the comparison costs more than a whole hint.
        return []
    original = Original(deal)
    return [
        deal_id
        for deal_id, cards in rows
        if original.is_near([CARDS_BY_TEXT[text].rank for text in cards.split()])
    ]


class Original:
    """Every rearrangement of a deal that counts as a copy, ready to be compared with others.

    The layout may be mirrored, and the deck cut: moving one card would else misplace all the rest.
    """

    def __init__(self, deal: Deal) -> None:
        deck = [card.rank for card in deal.deck]
        disguises = (
            layout + deck[cut:] + deck[:cut]
            for layout in _both_ways_round(deal)
            for cut in range(len(deck))
        )
        self._disguises = [(ranks, _pairs_of_one_rank(ranks)) for ranks in disguises]

    def is_near(self, ranks: list[int]) -> bool:
        """Whether a deal with these ranks agrees in enough places under some exchange of ranks."""
        pairs = _pairs_of_one_rank(ranks)
        return any(
            _can_agree(disguise, ranks, NEAR_COPY)
            for disguise, its_pairs in self._disguises
            if (pairs & its_pairs).bit_count() >= _LEAST_SHARED_PAIRS
        )


def layout_key(deal: Deal) -> str:
    """The same for layouts that play alike: in any suits, mirrored, or with ranks exchanged."""
    patterns = (_pattern(deal.variant, ranks) for ranks in _both_ways_round(deal))
    return f"{deal.variant.name}:{min(patterns)}"


def _both_ways_round(deal: Deal) -> tuple[list[int], list[int]]:
    """The layout's ranks as dealt, and mirrored."""
    rows: dict[int, list[int]] = {}
    for slot, card in zip(deal.variant.slots, deal.layout, strict=True):
        rows.setdefault(slot.row, []).append(card.rank)
    as_dealt = [rank for row in rows.values() for rank in row]
    return as_dealt, [rank for row in rows.values() for rank in reversed(row)]


def _pairs_of_one_rank(ranks: Iterable[int]) -> int:
    """A bit for each pair of places that hold the same rank. No exchange of ranks changes it."""
    places: dict[int, list[int]] = {}
    for place, rank in enumerate(ranks):
        places.setdefault(rank, []).append(place)
    pairs = (pair for same in places.values() for pair in combinations(same, 2))
    return sum(1 << (first * 52 + second) for first, second in pairs)


def _can_agree(first: list[int], second: list[int], places: int) -> bool:
    """Whether the ranks of the first can be exchanged so that it has so many places right."""
    facing: list[dict[int, int]] = [{} for _ in RANKS]
    for (rank, other), count in Counter(zip(first, second, strict=True)).most_common():
        facing[rank - 1][other] = count
    at_best = [max(counts.values()) for counts in facing]

    @cache
    def can_reach(needed: int, index: int, used: frozenset[int]) -> bool:
        if needed <= 0 or sum(at_best[index:]) < needed:
            return needed <= 0
        free = [(rank, count) for rank, count in facing[index].items() if rank not in used]
        return any(
            can_reach(needed - count, index + 1, used | {rank}) for rank, count in free
        ) or can_reach(needed, index + 1, used)

    return can_reach(places, 0, frozenset())


def _pattern(variant: Variant, ranks: list[int]) -> str:
    """A letter for each rank as it first appears, and its capital for the partner.

    In Pyramid, 4 9 K 2 4 becomes "aA-ba", and so does 6 7 K 3 6.
    """
    letters = iter(ascii_lowercase)
    names: dict[int, str] = {}
    for rank in ranks:
        if rank in variant.partners and rank not in names:
            letter = next(letters)
            names |= {variant.partners[rank]: letter.upper(), rank: letter}
    return "".join(names.get(rank, "-") for rank in ranks)
