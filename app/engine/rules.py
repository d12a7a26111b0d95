"""The rules of play: which steps are legal, and the position that each leads to.

A step removes a pair or a lone King, *turns* the deck's top card onto the waste, or *recycles* the
waste into a new deck, which starts the next *pass*.
"""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import reduce

from app.engine.cards import Card
from app.engine.deal import Deal
from app.engine.errors import IllegalMove
from app.engine.messages import Counted, Message
from app.engine.position import Position, start
from app.engine.steps import DECK, RECYCLE, TURN, WASTE, PileStep, Place, Removal, Step, removal


class Status(StrEnum):
    PLAYING = "playing"
    STUCK = "stuck"  # no amount of turning brings up a removal
    WON = "won"


def apply(position: Position, step: Step) -> Position:
    """Returns the position after the step. Raises `IllegalMove` if a rule forbids it."""
    if position.is_won:
        raise IllegalMove(Message("The game is already won."))
    if isinstance(step, Removal):
        return _remove(position, step.places)
    return _turn(position) if step is TURN else _recycle(position)


def replay(deal: Deal, line: Iterable[Step]) -> Position:
    return reduce(apply, line, start(deal))


def legal_steps(position: Position) -> list[Step]:
    if position.is_won:
        return []
    step = pile_step(position)
    return [step, *removals(position)] if step else [*removals(position)]


def pile_step(position: Position) -> PileStep | None:
    """Returns a turn if the deck has a card, else a recycle if one is allowed, else None."""
    if position.deck:
        return TURN
    return RECYCLE if position.waste and position.has_pass_left else None


def removals(position: Position) -> list[Removal]:
    """Returns every pair and lone King that can be removed now."""
    partners = position.deal.variant.partners
    free = position.free_cards()
    found = []
    for index, (place, card) in enumerate(free, start=1):
        partner = partners.get(card.rank)
        if partner is None:
            found.append(removal(place))
        for other_place, other in free[index:]:
            if other.rank == partner:
                found.append(removal(place, other_place))
    return found


def status(position: Position) -> Status:
    if position.is_won:
        return Status.WON
    can_remove = any(map(removals, positions_by_turning(position)))
    return Status.PLAYING if can_remove else Status.STUCK


def positions_by_turning(position: Position) -> Iterator[Position]:
    """Yields this position, and each that follows by only turning and recycling.

    Stops at the end of the next pass, because later passes would show the same cards again.
    """
    last_pass = position.recycles + 1
    while position.recycles <= last_pass:
        yield position
        step = pile_step(position)
        if step is None:
            return
        position = apply(position, step)


def _turn(position: Position) -> Position:
    deal, shape, deck, waste, cleared, recycles = position
    if not deck:
        raise IllegalMove(
            Message(
                "The {deck} is empty, so there is no card to turn.", deck=deal.variant.deck_word
            )
        )
    return Position(deal, shape, deck[1:], (deck[0], *waste), cleared, recycles)


def _recycle(position: Position) -> Position:
    deal, shape, deck, waste, cleared, recycles = position
    if deck:
        raise IllegalMove(
            Message(
                "The waste can be recycled only once the {deck} is empty.",
                deck=deal.variant.deck_word,
            )
        )
    if not waste:
        raise IllegalMove(Message("The waste is empty, so there is nothing to recycle."))
    if not position.has_pass_left:
        raise IllegalMove(Message("That was the last pass, so the waste cannot be recycled."))
    return Position(deal, shape, waste[::-1], (), cleared, recycles + 1)


def _remove(position: Position, places: tuple[Place, ...]) -> Position:
    cards = [_free_card(position, place) for place in places]
    deal, shape, deck, waste, cleared, recycles = position
    partner = deal.variant.partners.get(cards[0].rank)
    if len(places) == 1:
        if partner is not None:
            raise IllegalMove(
                Message(
                    "{card:The} cannot leave alone: {rule}.",
                    card=cards[0].name,
                    rule=deal.variant.pairing_rule,
                )
            )
    elif places[0] == places[1]:
        raise IllegalMove(Message("{card:The} cannot pair with itself.", card=cards[0].name))
    elif cards[1].rank != partner:
        raise IllegalMove(
            Message(
                "{card:The} and {other:the} do not pair: {rule}.",
                card=cards[0].name,
                other=cards[1].name,
                rule=deal.variant.pairing_rule,
            )
        )
    for place in places:
        if isinstance(place, int):
            shape ^= 1 << place
        elif place == DECK:
            deck = deck[1:]
        else:
            waste = waste[1:]
    return Position(deal, shape, deck, waste, (*cleared, *cards), recycles)


def _free_card(position: Position, place: Place) -> Card:
    if isinstance(place, int):
        return _free_layout_card(position, place)
    if place == WASTE:
        if not position.waste:
            raise IllegalMove(Message("The waste is empty."))
        return position.waste[0]
    variant = position.deal.variant
    if not variant.deck_is_face_up:
        raise IllegalMove(
            Message("The {deck} lies face down: turn a card to play it.", deck=variant.deck_word)
        )
    if not position.deck:
        raise IllegalMove(Message("The {deck} is empty.", deck=variant.deck_word))
    return position.deck[0]


def _free_layout_card(position: Position, slot: int) -> Card:
    variant, cards = position.deal.variant, position.deal.cards
    if slot >= len(variant.slots):
        last = len(variant.slots) - 1
        raise IllegalMove(
            Message(
                "There is no slot {slot}: {game} has slots 0 to {last}.",
                slot=slot,
                game=variant.title,
                last=last,
            )
        )
    if not position.shape >> slot & 1:
        raise IllegalMove(Message("Slot {slot} is already empty.", slot=slot))
    if position.shape & variant.cover_masks[slot]:
        covers = [
            cards[cover].name
            for cover in variant.slots[slot].covered_by
            if position.shape >> cover & 1
        ]
        raise IllegalMove(
            Counted(
                "{card:The} is not free: {covers:the} lies on it.",
                "{card:The} is not free: {covers:the} lie on it.",
                count=len(covers),
                card=cards[slot].name,
                covers=covers,
            )
        )
    return cards[slot]
