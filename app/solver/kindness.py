"""Computes *kindness*, Heart to Heart's measure of how often random play wins a deal."""

from functools import cache

from app.engine.deal import Deal
from app.solver.relaxed import ALL_OF, ONE_OF, RelaxedGame, supply_of
from app.solver.shapes import Shapes
from app.solver.stopping import OutOfTime, ShouldStop, never


def kindness(deal: Deal, should_stop: ShouldStop = never) -> float:
    """Returns the exact chance that random removals win, if any deck card can be used any time.

    The player removes a random pair within the layout if there is one, and otherwise pairs a random
    free card with a deck card.
    """
    shapes = Shapes(deal)
    relaxed = RelaxedGame(deal)

    @cache
    def chance(shape: int, supply: int) -> float:
        """`shape` masks the occupied slots, and `supply` counts the unused deck cards by rank."""
        if should_stop():
            raise OutOfTime
        scarce_shape, _ = relaxed.scarce(shape, supply)
        if not scarce_shape:
            return 1.0
        if not relaxed.is_winnable(shape, supply):
            return 0.0
        removals = shapes.removals(shape)
        outcomes = [chance(shape ^ pair, supply) for pair in removals.pairs] or [
            chance(shape ^ slot, supply - ONE_OF[rank])
            for rank, slots in removals.wants.items()
            if supply & ALL_OF[rank]
            for slot in slots
        ]
        return sum(outcomes) / len(outcomes)

    return chance(deal.variant.full_shape, supply_of(deal.deck))
