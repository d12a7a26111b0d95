"""Explains a lost game: finds the *fatal* step, after which no win was left, and a better step.

The cards that the fatal step removed, or turned past, are called *spent*.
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

    `counting`: some cards cannot be cleared, even if any deck or waste card could be used any time.
    `order`: there are enough partners, but the deck and waste show them at the wrong times.
    `unseen`: as `order`, but the player had not yet seen the whole deck.
    """

    at: int  # how many steps came before the fatal one
    before: Position
    step: Step
    kind: Kind
    slots: tuple[int, ...]  # for `counting`, the cards that cannot be cleared
    instead: Step  # a step that would have left a win
    missed_pair: tuple[Card, ...]  # a spent card, then its partner in that win
    best_play: Line = ()  # steps after the fatal one that clear the most; see `with_best_play`


def find_loss(position: Position, line: Line, should_stop: ShouldStop = never) -> Loss | None:
    """Finds the fatal step of `line`, played from a winnable position. None if it is not lost."""
    positions = list(accumulate(line, apply, initial=position))
    if solve(positions[-1], should_stop) is not None:
        return None
    at = first_lost(positions[1:-1], should_stop)
    return loss_by(at, positions[at], line[at], should_stop)


def explain(at: int, before: Position, step: Step, should_stop: ShouldStop = never) -> Loss:
    """Returns the `Loss` for a step that is known to be fatal, including `best_play`."""
    return with_best_play(loss_by(at, before, step, should_stop), should_stop)


def with_best_play(loss: Loss, should_stop: ShouldStop = never) -> Loss:
    return loss._replace(best_play=best_play(apply(loss.before, loss.step), should_stop))


def loss_by(at: int, before: Position, step: Step, should_stop: ShouldStop) -> Loss:
    """Returns the `Loss` for a step that is known to be fatal, without `best_play`."""
    slots = blocked_slots(apply(before, step))
    win = _win_instead(before, step, should_stop)
    kind: Kind = "order"
    if slots:
        kind = "counting"
    elif None in before.shown_deck:
        kind = "unseen"
    return Loss(at, before, step, kind, slots, win[0], _missed_pair(before, step, win))


def _spent_places(fatal: Step) -> tuple[Place, ...]:
    """Returns the places whose cards the step removed or turned past."""
    return fatal.places if isinstance(fatal, Removal) else (DECK, WASTE)


def _win_instead(before: Position, fatal: Step, should_stop: ShouldStop) -> Line:
    """Returns a win from before the fatal step, starting with the most instructive alternative.

    It prefers another use of a spent card, then any pair, then a turn or recycle, then a King.
    """
    spent = set(_spent_places(fatal))

    def preference(step: Step) -> int:
        if not isinstance(step, Removal):
            return 2
        if spent & set(step.places):
            return 0
        return 1 if len(step.places) == 2 else 3

    others = sorted((step for step in legal_steps(before) if step != fatal), key=preference)
    lines = ((step, solve(apply(before, step), should_stop)) for step in others)
    return next((step, *line) for step, line in lines if line is not None)


def _missed_pair(before: Position, fatal: Step, win: Line) -> tuple[Card, ...]:
    """Returns the cards of the first removal in `win` that uses a spent card, spent card first.

    If the fatal step was a removal, it prefers a pair with a layout card. Some removal always
    matches: a win that needed no spent card would still work after the fatal step.
    """
    spent = {card for place, card in before.free_cards() if place in _spent_places(fatal)}
    positions = accumulate(win, apply, initial=before)
    removed = (after.cleared[len(each.cleared) :] for each, after in pairwise(positions))
    uses = [
        tuple(sorted(cards, key=lambda card: card not in spent))
        for cards in removed
        if spent.intersection(cards)
    ]
    if not isinstance(fatal, Removal):
        return uses[0]
    return next((cards for cards in uses if cards[-1] in before.layout), uses[0])
