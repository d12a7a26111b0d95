"""Sorts a lost game into one of five causes that a player can act on."""

from enum import StrEnum
from typing import NamedTuple

from app.engine.deal import Deal
from app.engine.messages import Message
from app.engine.position import start
from app.engine.steps import Line, Removal
from app.solver.stopping import ShouldStop, never
from app.solver.why import Loss, find_loss


class Cause(StrEnum):
    """docs/coach.md defines each. Heart to Heart has only the first two."""

    WRONG_TWIN = "wrong_twin"
    LAST_PARTNER = "last_partner"
    TOO_SOON = "too_soon"
    MISSED_PAIR = "missed_pair"
    NO_DIGGING = "no_digging"

    @property
    def label(self) -> Message:
        return _LABELS[self]


_LABELS = {
    Cause.WRONG_TWIN: Message("Taking the wrong twin"),
    Cause.LAST_PARTNER: Message("Using up a last partner"),
    Cause.TOO_SOON: Message("Pairing too soon"),
    Cause.MISSED_PAIR: Message("Turning past a pair"),
    Cause.NO_DIGGING: Message("Not digging in the waste"),
}


class Mistake(NamedTuple):
    at: int  # how many steps came before the fatal one
    cause: Cause


def find_mistake(deal: Deal, line: Line, should_stop: ShouldStop = never) -> Mistake | None:
    """The fatal step of a line on a deal that can be won, and its cause.

    None if the line is not lost, or if the loss is `unseen`.
    """
    loss = find_loss(start(deal), line, should_stop)
    if loss is None or loss.kind == "unseen":
        return None
    return Mistake(loss.at, cause_of(loss))


def cause_of(loss: Loss) -> Cause:
    """It follows from the better step, as `Loss.instead` is the most instructive of them."""
    better = loss.instead.places if isinstance(loss.instead, Removal) else ()
    if not isinstance(loss.step, Removal):
        clears_layout = any(isinstance(place, int) for place in better)
        return Cause.MISSED_PAIR if clears_layout else Cause.NO_DIGGING
    if set(better) & set(loss.step.places):
        return Cause.WRONG_TWIN
    return Cause.LAST_PARTNER if loss.kind == "counting" else Cause.TOO_SOON
