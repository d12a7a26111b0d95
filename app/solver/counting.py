"""Finds layout cards that cannot be cleared for lack of partners, whatever the deck's order.

These explain a loss in a way that a player can check by counting cards.
"""

from itertools import combinations

from app.engine.position import Position
from app.solver.relaxed import RelaxedGame, supply_of
from app.solver.shapes import Shapes, bits_in, covered_masks


def blocked_slots(position: Position) -> tuple[int, ...]:
    """Returns the slots of the fewest ranks that cannot be cleared, or () if all can be.

    Every deck and waste card is assumed to be available at any time. A rank and its partner, such
    as 4 and 9, are taken together as one *family*.
    """
    deal = position.deal
    relaxed = RelaxedGame(deal)
    supply = supply_of(position.deck + position.waste)
    if relaxed.is_winnable(position.shape, supply):
        return ()
    scarce, _ = relaxed.scarce(position.shape, supply)
    slots_of = Shapes(deal).slots_of
    pairs = deal.variant.partners.items()
    families = sorted({(slots_of[rank] | slots_of[other]) & scarce for rank, other in pairs} - {0})
    shapes = (
        sum(chosen)
        for count in range(1, len(families) + 1)
        for chosen in combinations(families, count)
    )
    return tuple(bits_in(next(each for each in shapes if not relaxed.is_winnable(each, supply))))


def stranded_slot(position: Position) -> int | None:
    """Returns the slot of a card that can never be paired, or None.

    Such a card has no partner in the deck or waste, and every partner in the layout lies on it or
    under it. Of several, this picks the one with the fewest slots over it.
    """
    variant = position.deal.variant
    blockers, covered = variant.blocker_masks, covered_masks(variant)
    slots_of = Shapes(position.deal).slots_of
    in_piles = {card.rank for card in position.deck + position.waste}
    stranded = []
    for slot in bits_in(position.shape):
        wanted = variant.partners.get(position.deal.cards[slot].rank)
        unrelated = position.shape & ~(blockers[slot] | covered[slot] | 1 << slot)
        if wanted and wanted not in in_piles and not slots_of[wanted] & unrelated:
            stranded.append(slot)
    return min(stranded, key=lambda slot: blockers[slot].bit_count(), default=None)
