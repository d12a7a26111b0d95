"""A lower bound on the moves that win at Pyramid: how far the deck must be turned.

Each card that leaves the deck costs one move, and one that leaves as `slot+d` clears a slot with
that same move. Every other slot costs a move of its own, or shares one with its partner.
"""

from typing import NamedTuple

from app.engine.deal import Deal
from app.solver.shape_bounds import ShapeBounds
from app.solver.states import CARDS, DECK_SHIFT, NEVER, SHAPE_SHIFT


class _Wants(NamedTuple):
    needs: list[tuple[int, int]]  # a rank's pile cards, and how many of them every win takes
    # For each two ranks that pair: how many slots one has, their pile partners, and the other's.
    families: list[tuple[int, int, int, int]]


class PyramidBound:
    def __init__(self, deal: Deal, shape_bounds: ShapeBounds) -> None:
        self._shape_bounds = shape_bounds
        self._families = [pair for pair in deal.variant.partners.items() if pair[0] < pair[1]]
        self._wants_by_shape: dict[int, _Wants] = {}

    def moves_left(self, state: int) -> int:
        """Speaks only for an empty waste, where every card must be reached through the deck."""
        if state & CARDS:
            return 0
        shape = state >> SHAPE_SHIFT
        needs, families = self._wants_by_shape.get(shape) or self._wants(shape)
        deck = state >> DECK_SHIFT & CARDS
        furthest = 0
        for cards, count in needs:
            cards &= deck
            while count > 1:
                cards &= cards - 1
                count -= 1
            if not cards:
                return NEVER
            furthest |= cards & -cards
        passed = deck & (1 << furthest.bit_length()) - 1
        # To go further saves at most the one move that each further card costs.
        moves = passed.bit_count()
        for low_slots, low_partners, high_slots, high_partners in families:
            low = low_slots - (low_partners & passed).bit_count()
            high = high_slots - (high_partners & passed).bit_count()
            if low > 0 or high > 0:
                moves += low if low > high else high
        return moves

    def _wants(self, shape: int) -> _Wants:
        shape_bounds = self._shape_bounds
        cards_of, slots_of = shape_bounds.cards_of, shape_bounds.shapes.slots_of
        needed = shape_bounds.of(shape).cards
        needs = [(cards, (cards & needed).bit_count()) for cards in cards_of if cards & needed]
        families = [
            (
                (shape & slots_of[low]).bit_count(),
                cards_of[high],
                (shape & slots_of[high]).bit_count(),
                cards_of[low],
            )
            for low, high in self._families
            if shape & (slots_of[low] | slots_of[high])
        ]
        wants = self._wants_by_shape[shape] = _Wants(needs, families)
        return wants
