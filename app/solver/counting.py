"""Explains a position that is lost even with every pile card at hand: which cards block it."""

from dataclasses import dataclass
from functools import cache, reduce
from itertools import combinations
from operator import or_

from app.engine.position import Position
from app.solver.relaxed import ALL_OF, ONE_OF, RelaxedGame, supply_of
from app.solver.shapes import Shapes, bits_in, covered_masks


@dataclass(frozen=True)
class Scene:
    """One frame of the playback that shows how a lost game ends."""

    layout: tuple[int, ...]  # the slots that still hold a card
    next: tuple[int, ...] = ()  # a pair that goes now, or one card that wants a pile card
    is_forced: bool = False  # nothing else could go
    is_last_in_piles: bool = False  # that one card leaves no partner there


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


def partners_in(position: Position, slot: int) -> list[int]:
    """The slots of the layout's cards that could pair with this one, were both free."""
    wanted = position.deal.variant.partners[position.deal.cards[slot].rank]
    cards = enumerate(position.layout)
    return [other for other, card in cards if card and card.rank == wanted and other != slot]


def stranded_slot(position: Position, blocked: tuple[int, ...]) -> int | None:
    """The least covered of these cards whose every partner lies on it or under it."""
    variant, cards = position.deal.variant, position.deal.cards
    blockers, covered = variant.blocker_masks, covered_masks(variant)
    in_piles = {card.rank for card in position.deck + position.waste}
    stranded = [
        slot
        for slot in blocked
        if variant.partners[cards[slot].rank] not in in_piles
        if all((blockers[slot] | covered[slot]) >> each & 1 for each in partners_in(position, slot))
    ]
    return min(stranded, key=lambda slot: blockers[slot].bit_count(), default=None)


def scenes_to_dead_end(position: Position, blocked: tuple[int, ...]) -> tuple[Scene, ...]:
    """The play that gets furthest if only these need partners, with every pile card at hand.

    No real line leaves fewer cards than its last scene.
    """
    variant, cards = position.deal.variant, position.deal.cards
    blockers, covered = variant.blocker_masks, covered_masks(variant)
    wanted = {slot: variant.partners[cards[slot].rank] for slot in blocked}

    @cache
    def best_way(shape: int, supply: int) -> tuple[Scene, ...]:
        free = [slot for slot in bits_in(shape) if not shape & blockers[slot]]
        layout = tuple(bits_in(reduce(or_, (covered[slot] for slot in free), shape)))
        supply_after: dict[tuple[int, ...], int] = {
            pair: supply for pair in combinations(free, 2) if wanted[pair[0]] == cards[pair[1]].rank
        }
        for slot in free:
            if supply & ALL_OF[wanted[slot]]:
                supply_after[slot,] = supply - ONE_OF[wanted[slot]]
        ways = []
        for slots, left in supply_after.items():
            is_last = len(slots) == 1 and not left & ALL_OF[wanted[slots[0]]]
            scene = Scene(layout, slots, len(supply_after) == 1, is_last)
            ways.append((scene, *best_way(shape - _mask_of(slots), left)))
        return min(ways, key=lambda way: (len(way[-1].layout), len(way)), default=(Scene(layout),))

    return best_way(_mask_of(blocked), supply_of(position.deck + position.waste))


def _mask_of(slots: tuple[int, ...]) -> int:
    return sum(1 << slot for slot in slots)
