"""Finds the step that lost a game, and the facts that explain it.

The facts come from comparing the fatal step with a line that would have won instead.
"""

from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from app.engine.cards import Card
from app.engine.position import Position
from app.engine.rules import apply, legal_steps
from app.engine.steps import DECK, RECYCLE, TURN, WASTE, Line, Place, Removal, Step
from app.solver.counting import Scene, blocked_slots, scenes_to_dead_end, stranded_slot
from app.solver.evaluation import first_lost
from app.solver.shapes import bits_in
from app.solver.solve import solve
from app.solver.stopping import ShouldStop, never

Kind = Literal["counting", "order", "unseen"]


class Loss(NamedTuple):
    """A fatal step. docs/coach.md has an example of each kind.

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
    # Unless `counting`: a card that the step used or turned past, then any partner of it in a win.
    missed_pair: tuple[Card, ...] = ()
    # A needed card, which the last card of `missed_pair` will now cover in the waste.
    buried_card: Card | None = None
    # A later pair of the win: the buried card, or else the substitute for the missed card, and then
    # the card that needs it.
    reserved_pair: tuple[Card, ...] = ()
    blocked_slot: int | None = None  # it needed a card which the step used or turned past
    card_to_save: Place | None = None  # for `counting` with no stranded card, where that card lay
    scenes: tuple[Scene, ...] = ()  # how it ends


def find_loss(position: Position, line: Line, should_stop: ShouldStop = never) -> Loss | None:
    """The fatal step of a line from a position that can be won, or None if it has none."""
    positions = list(accumulate(line, apply, initial=position))
    if solve(positions[-1], should_stop) is not None:
        return None
    at = first_lost(positions[1:-1], should_stop)
    return explain(at, positions[at], line[at], should_stop)


def explain(at: int, before: Position, step: Step, should_stop: ShouldStop = never) -> Loss:
    """The facts of a step that is known to be fatal."""
    after = apply(before, step)
    slots = blocked_slots(after)
    win = _win_instead(before, step, should_stop)
    if slots:
        return _by_counting(Loss(at, before, step, "counting", slots, win[0]), after, win)
    kind: Kind = "unseen" if None in before.shown_deck else "order"
    return _by_order(Loss(at, before, step, kind, (), win[0]), after, win)


def _by_counting(loss: Loss, after: Position, win: Line) -> Loss:
    loss = loss._replace(scenes=scenes_to_dead_end(after, loss.slots))
    if (stranded := stranded_slot(after, loss.slots)) is not None:
        return loss._replace(blocked_slot=stranded)
    card_to_save, slot = _card_to_save(loss.before, loss.step, win)
    return loss._replace(blocked_slot=slot, card_to_save=card_to_save)


def _by_order(loss: Loss, after: Position, win: Line) -> Loss:
    before = loss.before
    cleared = _cleared_by(win, before)
    missed, buried = _missed_pair(before, loss.step, win, cleared)
    reserved = _reserved_pair(buried or next_of_rank(missed[0], after), missed, after, cleared)
    loss = loss._replace(missed_pair=missed, buried_card=buried, reserved_pair=reserved)
    if missed[-1] in before.layout:
        return loss._replace(blocked_slot=before.layout.index(missed[-1]))
    if buried and reserved and reserved[1] in after.layout:
        slot = before.layout.index(reserved[1])
        positions = accumulate(win, apply, initial=before)
        shapes = [each.shape for each in positions if each.layout[slot]]
        return loss._replace(scenes=(Scene(tuple(bits_in(shapes[-1] & after.shape)), (slot,)),))
    return loss


def _win_instead(before: Position, fatal: Step, should_stop: ShouldStop) -> Line:
    """A line that wins from before the fatal step, with the most instructive first step.

    That is another use of the same card, or else a pair, or else a turn, or else a King.
    """
    used = set(_places_of(fatal) or (DECK, WASTE))

    def preference(step: Step) -> int:
        if not isinstance(step, Removal):
            return 2
        return 0 if used & set(step.places) else 1 if len(step.places) == 2 else 3

    others = sorted((step for step in legal_steps(before) if step != fatal), key=preference)
    lines = ((step, solve(apply(before, step), should_stop)) for step in others)
    return next((step, *line) for step, line in lines if line is not None)


def _card_to_save(before: Position, fatal: Step, win: Line) -> tuple[Place, int]:
    """A place of the step, and the other card of the layout that the win clears with it.

    There must be one, or the win would do for the relaxed game after the step as well.
    """
    used = _places_of(fatal)
    for first, second in (pair for pair in map(_places_of, win) if len(pair) == 2):
        if isinstance(first, int) and isinstance(second, int) and {first, second} & set(used):
            return (first, second) if first in used else (second, first)
    # Then the step paired two pile cards, and the layout needed one of them.
    place_of = {card: place for place, card in before.free_cards() if place in used}
    return next(
        (place_of[cards[-1]], slot)
        for step, cards in zip(win, _cleared_by(win, before), strict=True)
        for slot in _places_of(step)[:1]
        if isinstance(slot, int) and cards[-1] in place_of
    )


def _places_of(step: Step) -> tuple[Place, ...]:
    return step.places if isinstance(step, Removal) else ()


def _missed_pair(
    before: Position, fatal: Step, win: Line, cleared: list[tuple[Card, ...]]
) -> tuple[tuple[Card, ...], Card | None]:
    """The pair of the win that the step spoilt, and any card that gets buried as a result.

    There must be one: a pair made early never hurts, nor does a turn that passes nothing of use.
    It matters for clearing a card of the layout, or else for getting one out of the piles.
    """
    free = dict(before.free_cards())
    places = _places_of(fatal) or (DECK, WASTE)
    spoilt = {free[place] for place in places if place in free}
    uses = [
        tuple(sorted(cards, key=lambda card: card not in spoilt))
        for cards in cleared
        if spoilt.intersection(cards)
    ]
    if not isinstance(fatal, Removal):
        del uses[1:]
    for cards in uses:
        if cards[-1] in before.layout:
            return cards, None
    for cards in uses:
        if buried := _buried_by(cards[-1], before, fatal, win):
            return cards, buried
    return uses[0], None


def _cleared_by(win: Line, before: Position) -> list[tuple[Card, ...]]:
    """The cards that each step of the win clears."""
    positions = accumulate(win, apply, initial=before)
    return [after.cleared[len(each.cleared) :] for each, after in pairwise(positions)]


def _reserved_pair(
    card: Card | None, missed: tuple[Card, ...], after: Position, cleared: list[tuple[Card, ...]]
) -> tuple[Card, ...]:
    """This card, and the card in play that the win pairs with it."""
    others = [each for cards in cleared if card in cards for each in cards if each != card]
    if card and others and others[0] not in (*missed, *after.cleared):
        return card, others[0]
    return ()


def next_of_rank(card: Card, position: Position) -> Card | None:
    """A card of its rank that is free, or else the next that this pass will bring up."""
    free = (each for _, each in position.free_cards())
    return next((each for each in (*free, *position.deck[1:]) if each.rank == card.rank), None)


def _buried_by(card: Card, before: Position, fatal: Step, win: Line) -> Card | None:
    """The first card that the win takes from the waste while this one, if left, would lie on it."""
    order = (before.waste[::-1] + before.deck).index
    is_turned = card in before.waste or fatal is TURN
    for position, step in zip(accumulate(win, apply, initial=before), win, strict=False):
        places = _places_of(step)
        if step is RECYCLE:
            is_turned = False
        elif step is TURN or DECK in places:
            top = position.deck[0]
            is_turned |= order(top) > order(card) or (step is TURN and top == card)
        if is_turned and WASTE in places and order(position.waste[0]) < order(card):
            return position.waste[0]
    return None
