"""Why a step lost the game, as facts."""

from itertools import accumulate, combinations, pairwise
from typing import Literal, NamedTuple

from app.engine.cards import Card
from app.engine.position import Position
from app.engine.rules import apply, legal_steps
from app.engine.steps import DECK, RECYCLE, TURN, WASTE, Line, Removal, Step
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
    # Unless `counting`: a card that the step used or turned past, then any partner of it in a win.
    missed: tuple[Card, ...] = ()
    buried: Card | None = None  # what the last of those will cover in the waste when it is needed
    # The next twin of the first of those, which seems to do as well, then its partner in the win.
    reserved: tuple[Card, ...] = ()


def find_loss(position: Position, line: Line, should_stop: ShouldStop = never) -> Loss | None:
    """The fatal step of a line from a position that can be won, or None if it has none."""
    positions = list(accumulate(line, apply, initial=position))
    if solve(positions[-1], should_stop) is not None:
        return None
    at = first_lost(positions[1:-1], should_stop)
    return explain(at, positions[at], line[at], should_stop)


def explain(at: int, before: Position, step: Step, should_stop: ShouldStop = never) -> Loss:
    """For a step that is known to be fatal."""
    after = apply(before, step)
    slots = blocked_slots(after)
    win = _win_instead(before, step, should_stop)
    if slots:
        return Loss(at, before, step, "counting", slots, win[0])
    kind: Kind = "unseen" if None in before.shown_deck else "order"
    cleared = _cleared_by(win, before)
    missed, buried = _missed(before, step, win, cleared)
    reserved = () if buried else _reserved(missed, after, cleared)
    return Loss(at, before, step, kind, (), win[0], missed, buried, reserved)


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


def _win_instead(before: Position, fatal: Step, should_stop: ShouldStop) -> Line:
    """It begins with another use of the same card, else a pair, else a turn, else a King."""
    used = set(fatal.places) if isinstance(fatal, Removal) else set()

    def dullness(step: Step) -> int:
        if not isinstance(step, Removal):
            return 2
        return 3 if len(step.places) == 1 else 0 if used & set(step.places) else 1

    others = sorted((step for step in legal_steps(before) if step != fatal), key=dullness)
    lines = ((step, solve(apply(before, step), should_stop)) for step in others)
    return next((step, *line) for step, line in lines if line is not None)


def _missed(
    before: Position, fatal: Step, win: Line, cleared: list[tuple[Card, ...]]
) -> tuple[tuple[Card, ...], Card | None]:
    """The removal of the win that the step spoilt, and the card that gets buried for want of it.

    There must be one: a pair made early never hurts, nor does a turn that passes nothing of use.
    It matters for clearing a card of the layout, or else for getting one out of the piles.
    """
    free = dict(before.free_cards())
    places = fatal.places if isinstance(fatal, Removal) else (DECK, WASTE)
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


def _reserved(
    missed: tuple[Card, ...], after: Position, cleared: list[tuple[Card, ...]]
) -> tuple[Card, ...]:
    """The next twin of the missed card, and the card in play that the win pairs with it."""
    twin = next_twin(missed[0], after)
    others = [card for cards in cleared if twin in cards for card in cards if card != twin]
    if twin and others and others[0] not in (*missed, *after.cleared):
        return twin, others[0]
    return ()


def next_twin(card: Card, position: Position) -> Card | None:
    """A card of its rank that is free, or else the next that this pass will bring up."""
    free = (each for _, each in position.free_cards())
    return next((each for each in (*free, *position.deck[1:]) if each.rank == card.rank), None)


def _buried_by(card: Card, before: Position, fatal: Step, win: Line) -> Card | None:
    """The first card that the win takes from the waste while this one, if left, would lie on it."""
    order = (before.waste[::-1] + before.deck).index
    is_turned = card in before.waste or fatal is TURN
    for position, step in zip(accumulate(win, apply, initial=before), win, strict=False):
        places = step.places if isinstance(step, Removal) else ()
        if step is RECYCLE:
            is_turned = False
        elif step is TURN or DECK in places:
            top = position.deck[0]
            is_turned |= order(top) > order(card) or (step is TURN and top == card)
        if is_turned and WASTE in places and order(position.waste[0]) < order(card):
            return position.waste[0]
    return None
