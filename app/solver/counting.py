"""What counting shows: the cards that cannot be cleared even with every pile card at hand."""

from itertools import combinations

from app.engine.position import Position
from app.solver.relaxed import RelaxedGame, supply_of
from app.solver.shapes import Shapes, bits_in, covered_masks


def blocked_slots(position: Position) -> tuple[int, ...]:
    """The slots of the smallest set of ranks that cannot be cleared. Empty if there is none.

    Ranks are tried as families: a rank together with its partner.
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
    """The least covered card whose every partner lies on it or under it, if there is one."""
    variant = position.deal.variant
    blockers, covered = variant.blocker_masks, covered_masks(variant)
    slots_of = Shapes(position.deal).slots_of
    in_piles = {card.rank for card in position.deck + position.waste}
    stranded = []
    for slot in bits_in(position.shape):
        wanted = variant.partners.get(position.deal.cards[slot].rank)
        apart = position.shape & ~(blockers[slot] | covered[slot] | 1 << slot)
        if wanted and wanted not in in_piles and not slots_of[wanted] & apart:
            stranded.append(slot)
    return min(stranded, key=lambda slot: blockers[slot].bit_count(), default=None)
