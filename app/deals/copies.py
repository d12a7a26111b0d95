"""Tells whether a pasted deal is a copy of another, such as one that is sealed."""

from collections import Counter
from datetime import datetime
from functools import cache
from string import ascii_lowercase

from sqlalchemy import ColumnElement, Connection, bindparam, case, select

from app.deals.tables import deals
from app.engine.cards import RANKS
from app.engine.deal import Deal
from app.engine.variant import Variant

# Of 20,000 random shuffles of each game, none agreed with a given deal in 29 of the 52 places.
NEAR_COPY = 34

_BY_LAYOUT = select(*deals.c["id", "cards"]).filter_by(layout_key=bindparam("key"))


def seal_for(has_zone: ColumnElement[bool]) -> ColumnElement[datetime]:
    """Until when a deal is sealed for a player, given whether they have a time zone."""
    everywhere = deals.c.closes_everywhere_at
    return case((everywhere.is_not(None) & has_zone, everywhere), else_=deals.c.sealed_until)


def looks_sealed(conn: Connection, deal: Deal, now: datetime, *, has_zone: bool) -> bool:
    """Whether a deal that is still sealed has a layout that plays alike, or is nearly the same."""
    query = select(*deals.c["layout_key", "cards"]).filter_by(variant=deal.variant.name)
    key = layout_key(deal)
    is_sealed = deals.c.sealed_until > now
    if has_zone:
        is_sealed |= deals.c.closes_everywhere_at > now
    return any(
        row.layout_key == key
        or is_near_copy(deal, Deal.from_notation(deal.variant, row.cards, None))
        for row in conn.execute(query.where(is_sealed)).all()
    )


def deals_alike(conn: Connection, deal: Deal) -> list[int]:
    """The ids of the stored deals that are this one in other suits, mirrored, or the like."""
    rows = conn.execute(_BY_LAYOUT, {"key": layout_key(deal)})
    return [
        row.id
        for row in rows.all()
        if is_near_copy(deal, Deal.from_notation(deal.variant, row.cards, None))
    ]


def is_near_copy(deal: Deal, original: Deal) -> bool:
    """Whether they agree in enough places under the best exchange of ranks.

    The layout may be mirrored, and the deck cut: moving one card would else misplace all the rest.
    """
    ranks = [card.rank for card in original.cards]
    deck = [card.rank for card in deal.deck]
    return any(
        _can_agree(layout + deck[cut:] + deck[:cut], ranks, NEAR_COPY)
        for layout in _both_ways_round(deal)
        for cut in range(len(deck))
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
    """A letter for each rank in the order of its coming, and the capital for its partner."""
    letters = iter(ascii_lowercase)
    names: dict[int, str] = {}
    for rank in ranks:
        if rank in variant.partners and rank not in names:
            letter = next(letters)
            names |= {variant.partners[rank]: letter.upper(), rank: letter}
    return "".join(names.get(rank, "-") for rank in ranks)
