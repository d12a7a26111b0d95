"""Classifies the mistake that lost a game, so that the player can practise that kind of mistake.

The *fatal* step is the one after which the game could no longer be won.
"""

from enum import StrEnum
from typing import NamedTuple

from app.engine.deal import Deal
from app.engine.messages import Message
from app.engine.position import start
from app.engine.steps import Line, Removal
from app.solver.stopping import ShouldStop, never
from app.solver.why import Loss, find_loss


class Cause(StrEnum):
    """The kind of mistake that lost a game. Heart to Heart has only the first two."""

    WRONG_TWIN = "wrong_twin"  # paired a card with the wrong one of its free partners
    LAST_PARTNER = "last_partner"  # made a pair that left other cards short of partners
    TOO_SOON = "too_soon"  # made a pair that left the piles in a losing order
    MISSED_PAIR = "missed_pair"  # turned or recycled instead of removing a layout card
    NO_DIGGING = "no_digging"  # turned or recycled instead of removing only pile cards

    @property
    def label(self) -> Message:
        return _LABELS[self]


_LABELS = {
    Cause.WRONG_TWIN: Message("Choosing the wrong partner"),
    Cause.LAST_PARTNER: Message("Using up a last partner"),
    Cause.TOO_SOON: Message("Pairing too soon"),
    Cause.MISSED_PAIR: Message("Turning past a pair"),
    Cause.NO_DIGGING: Message("Not digging in the waste"),
}


class Mistake(NamedTuple):
    at: int  # how many steps came before the fatal one
    cause: Cause


def find_mistake(deal: Deal, line: Line, should_stop: ShouldStop = never) -> Mistake | None:
    """Finds and classifies the fatal step of a game on a winnable deal.

    Returns None if the game can still be won, or if the loss depended on cards not yet seen.
    """
    loss = find_loss(start(deal), line, should_stop)
    if loss is None or loss.kind == "unseen":
        return None
    return Mistake(loss.at, cause_of(loss))


def cause_of(loss: Loss) -> Cause:
    """Classifies a loss by comparing the fatal step with the step that would have won."""
    better = loss.instead.places if isinstance(loss.instead, Removal) else ()
    if not isinstance(loss.step, Removal):
        clears_layout = any(isinstance(place, int) for place in better)
        return Cause.MISSED_PAIR if clears_layout else Cause.NO_DIGGING
    if set(better) & set(loss.step.places):
        return Cause.WRONG_TWIN
    return Cause.LAST_PARTNER if loss.kind == "counting" else Cause.TOO_SOON
