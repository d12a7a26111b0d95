"""Finds the *fatal* step, after which a game could not be won, and what would have won instead.

The cards that this step used up, or turned past, are called *spoilt*.
"""

from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from app.engine.cards import Card
from app.engine.position import Position
from app.engine.rules import apply, legal_steps
from app.engine.steps import DECK, WASTE, Line, Place, Removal, Step
from app.solver.counting import blocked_slots
from app.solver.ending import best_play
from app.solver.evaluation import first_lost
from app.solver.solve import solve
from app.solver.stopping import ShouldStop, never

Kind = Literal["counting", "order", "unseen"]


class Loss(NamedTuple):
    """A fatal step. Its `kind` says why the game is lost after it:

    `counting`: some cards cannot be cleared, even with every pile card at hand.
    `order`: there are enough partners, but the piles bring them up at the wrong times.
    `unseen`: the same, while the player had not yet seen the whole deck.
    """

    at: int  # how many steps came before the fatal one
    before: Position
    step: Step
    kind: Kind
    slots: tuple[int, ...]  # for `counting`, the cards that cannot be cleared
    instead: Step  # a step that would have left a win
    missed_pair: tuple[Card, ...]  # a card that the step spoilt, then its partner in that win
    best_play: Line = ()  # after the fatal step; only `explain` searches for it


def find_loss(position: Position, line: Line, should_stop: ShouldStop = never) -> Loss | None:
    """The fatal step of a line from a position that can be won, or None if it has none."""
    positions = list(accumulate(line, apply, initial=position))
    if solve(positions[-1], should_stop) is not None:
        return None
    at = first_lost(positions[1:-1], should_stop)
    return loss_by(at, positions[at], line[at], should_stop)


def explain(at: int, before: Position, step: Step, should_stop: ShouldStop = never) -> Loss:
    """`loss_by`, with `best_play` filled in."""
    return with_best_play(loss_by(at, before, step, should_stop), should_stop)


def with_best_play(loss: Loss, should_stop: ShouldStop = never) -> Loss:
    return loss._replace(best_play=best_play(apply(loss.before, loss.step), should_stop))


def loss_by(at: int, before: Position, step: Step, should_stop: ShouldStop) -> Loss:
    """The `Loss` for a step that is known to be fatal."""
    slots = blocked_slots(apply(before, step))
    win = _win_instead(before, step, should_stop)
    kind: Kind = "counting" if slots else "unseen" if None in before.shown_deck else "order"
    return Loss(at, before, step, kind, slots, win[0], _missed_pair(before, step, win))


def _spoilt_by(fatal: Step) -> tuple[Place, ...]:
    """The places whose cards the step used, or turned past."""
    return fatal.places if isinstance(fatal, Removal) else (DECK, WASTE)


def _win_instead(before: Position, fatal: Step, should_stop: ShouldStop) -> Line:
    """A line that wins from before the fatal step, with the most instructive first step.

    That is another use of a spoilt card, or else a pair, or else a turn, or else a King.
    """
    spoilt = set(_spoilt_by(fatal))

    def preference(step: Step) -> int:
        if not isinstance(step, Removal):
            return 2
        return 0 if spoilt & set(step.places) else 1 if len(step.places) == 2 else 3

    others = sorted((step for step in legal_steps(before) if step != fatal), key=preference)
    lines = ((step, solve(apply(before, step), should_stop)) for step in others)
    return next((step, *line) for step, line in lines if line is not None)


def _missed_pair(before: Position, fatal: Step, win: Line) -> tuple[Card, ...]:
    """The removal in `win` that uses a spoilt card: one with a layout card, or else the first.

    There is always one. If the win needed no spoilt card, it would still work after the fatal step.
    """
    spoilt = {card for place, card in before.free_cards() if place in _spoilt_by(fatal)}
    positions = accumulate(win, apply, initial=before)
    removed = (after.cleared[len(each.cleared) :] for each, after in pairwise(positions))
    uses = [
        tuple(sorted(cards, key=lambda card: card not in spoilt))
        for cards in removed
        if spoilt.intersection(cards)
    ]
    if not isinstance(fatal, Removal):
        return uses[0]
    return next((cards for cards in uses if cards[-1] in before.layout), uses[0])
