"""Why a step lost the game, as facts."""

from itertools import accumulate, combinations
from typing import Literal, NamedTuple

from app.engine.position import Position
from app.engine.rules import apply, legal_steps
from app.engine.steps import Line, Removal, Step
from app.solver.outlooks import first_lost
from app.solver.relaxed import RelaxedGame, supply_of
from app.solver.shapes import Shapes, bits_in
from app.solver.solve import solve
from app.solver.stopping import ShouldStop, never

Kind = Literal["counting", "order", "unseen"]


class Loss(NamedTuple):
    at: int  # how many steps came before the fatal one
    before: Position
    step: Step
    kind: Kind
    slots: tuple[int, ...]  # for `counting`, the cards that cannot be cleared
    instead: Step  # a step that would have left a win


def find_loss(position: Position, line: Line, should_stop: ShouldStop = never) -> Loss | None:
    """The fatal step of a line from a position that can be won, or None if it has none."""
    positions = list(accumulate(line, apply, initial=position))
    if solve(positions[-1], should_stop) is not None:
        return None
    at = first_lost(positions[1:-1], should_stop)
    return explain(at, positions[at], line[at], should_stop)


def explain(at: int, before: Position, step: Step, should_stop: ShouldStop = never) -> Loss:
    """For a step that is known to be fatal."""
    slots = blocked_slots(apply(before, step))
    kind: Kind = "counting" if slots else "unseen" if None in before.shown_deck else "order"
    return Loss(at, before, step, kind, slots, _instead(before, step, should_stop))


def blocked_slots(position: Position) -> tuple[int, ...]:
    """The cards of the fewest families that cannot be cleared, even with every pile card at hand.

    A family is a rank and its partner. There are none if counting allows a win.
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


def _instead(before: Position, fatal: Step, should_stop: ShouldStop) -> Step:
    """The most telling one: another use of the same card, else a pair, else a turn, else a King."""
    used = set(fatal.places) if isinstance(fatal, Removal) else set()

    def dullness(step: Step) -> int:
        if not isinstance(step, Removal):
            return 2
        return 3 if len(step.places) == 1 else 0 if used & set(step.places) else 1

    others = sorted((step for step in legal_steps(before) if step != fatal), key=dullness)
    return next(step for step in others if solve(apply(before, step), should_stop) is not None)
