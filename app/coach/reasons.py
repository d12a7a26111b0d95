"""Chooses the one-sentence reason that is shown with a hint.

A reason uses only visible cards and the count of each rank, so it reveals no unseen card. Each
`_reasons_*` generator yields the reasons that apply, best first. A card's *partners* are the cards
that it could pair with, and a card is *free* when nothing covers it.
"""

from collections.abc import Iterator
from itertools import chain

from app.engine.cards import Card
from app.engine.messages import Counted, Message
from app.engine.position import Position
from app.engine.rules import apply, removals
from app.engine.steps import DECK, TURN, Line, Place, Removal
from app.engine.variants import free_slots
from app.losses.wording import name_at

PLAIN_REASON = Message("You can still win.")


def reason_for(position: Position, solution: Line) -> Message:
    """Returns the best reason to take the first step of a solution, short enough for a phone."""
    step = solution[0]
    if isinstance(step, Removal):
        reasons = _reasons_to_remove(position, step)
    else:
        reasons = chain(_reasons_to_save_a_card(position), _reasons_to_turn(position, solution))
    return next(reasons, PLAIN_REASON)


def _reasons_to_remove(position: Position, step: Removal) -> Iterator[Message]:
    after = apply(position, step)
    variant = position.deal.variant
    if after.is_won:
        yield Message("That wins.")
    if len(step.places) == 1:
        yield from _reasons_from_freed_cards(position, after)
        yield Message("A King needs no partner.")
    yield from _reasons_to_save_a_card(position, step)
    for slot in step.places:
        if isinstance(slot, int) and _sole_partner(position, slot) is not None:
            name = name_at(position, slot)
            if _partners_left(position, slot) > 1:
                yield Message("{card:The} can reach no other partner.", card=name)
    yield from _reasons_from_freed_cards(position, after)
    if all(isinstance(place, int) for place in step.places):
        yield Message("It keeps your {deck} cards for later.", deck=variant.deck_word)
    if any(
        isinstance(place, int) and _partners_left(position, place) == 1 for place in step.places
    ):
        yield Message("Neither has another partner.")


def _reasons_to_save_a_card(position: Position, step: Removal | None = None) -> Iterator[Message]:
    """Yields a warning for each card that another legal pair would leave without a partner."""
    others = [
        other
        for other in removals(position)
        if other != step and (step is None or set(other.places) & set(step.places))
    ]
    in_other_pairs = {place for other in others for place in other.places}
    to_save = in_other_pairs - set(step.places if step else ())
    for slot, card in enumerate(position.layout):
        if (
            card
            and slot not in in_other_pairs
            and (sole := _sole_partner(position, slot)) in to_save
        ):
            if position.deal.variant.only_suit:
                yield Message("Save one {rank} for a covered {rank}.", rank=card.rank_name)
            else:
                saved = _card_at(position, sole)
                yield Message("Save {card:the} for {other:the}.", card=saved.name, other=card.name)


def _reasons_from_freed_cards(position: Position, after: Position) -> Iterator[Message]:
    variant = position.deal.variant
    was_free = free_slots(variant, position.shape)
    freed = [slot for slot in free_slots(variant, after.shape) if slot not in was_free]
    for pair in removals(after):
        first, last = pair.places[0], pair.places[-1]
        is_seen = DECK not in pair.places or after.deck == position.deck or position.recycles
        if first != last and is_seen and (first in freed or last in freed):
            new, other = (first, last) if first in freed else (last, first)
            card, partner = _card_at(after, new), _card_at(after, other)
            if card == partner:
                yield Message("It uncovers a new pair.")
            else:
                yield Message(
                    "It frees {card:the} for {other:the}.", card=card.name, other=partner.name
                )
    if len(freed) > 2:
        yield Counted("It frees {count} card.", "It frees {count} cards.", count=len(freed))
    elif freed:
        yield Message("It frees {cards:the}.", cards=[_card_at(after, slot).name for slot in freed])


def _reasons_to_turn(position: Position, solution: Line) -> Iterator[Message]:
    turns = next(index for index, step in enumerate(solution) if step is not TURN)
    following = solution[turns]
    # After a recycle, every card of the deck has been seen.
    if position.recycles and isinstance(following, Removal):
        ahead = position
        for _ in range(turns):
            ahead = apply(ahead, TURN)
        if isinstance(place := following.places[-1], str):
            yield Counted(
                "Then you can take {card:the}.",
                "After {count} turns, you can take {card:the}.",
                count=turns,
                card=_card_at(ahead, place).name,
            )
    if not removals(position):
        yield Message("Nothing pairs yet.")


def _sole_partner(position: Position, slot: int) -> Place | None:
    """Returns the place of the slot's only possible partner, if there is one and it is free."""
    deal = position.deal
    wanted = deal.variant.partners.get(deal.cards[slot].rank)
    blockers = deal.variant.blocker_masks
    # Two cards cannot pair if either covers the other, even indirectly. Bit b of `blockers[a]` is
    # set if slot b must be cleared before slot a.
    out_of_reach = [
        other
        for other, card in enumerate(position.layout)
        if card and card.rank == wanted and (blockers[slot] >> other | blockers[other] >> slot) & 1
    ]
    if _partners_left(position, slot) - len(out_of_reach) != 1:
        return None
    candidates = (place for place, card in position.free_cards() if card.rank == wanted)
    return next((place for place in candidates if place not in (slot, *out_of_reach)), None)


def _partners_left(position: Position, slot: int) -> int:
    """Counts the uncleared cards that could pair with the card in this slot."""
    variant = position.deal.variant
    rank = position.deal.cards[slot].rank
    wanted = variant.partners.get(rank)
    in_pack = sum(card.rank == wanted for card in variant.pack)
    cleared = sum(card.rank == wanted for card in position.cleared)
    return in_pack - cleared - (rank == wanted)


def _card_at(position: Position, place: Place) -> Card:
    return dict(position.free_cards())[place]
