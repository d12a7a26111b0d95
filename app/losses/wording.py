"""Builds the sentences that explain a lost game, in at most 25 words, or an unwinnable deal.

A card's *partners* are the cards that it could pair with. docs/coach.md defines each partner's
`fate` and each loss's `kind`.
"""

from app.engine.cards import CardName
from app.engine.deal import Deal
from app.engine.messages import Counted, Message
from app.engine.position import Position, start
from app.engine.steps import Place
from app.solver.counting import blocked_slots, stranded_slot
from app.solver.ending import Ending, Fate, Partner
from app.solver.why import Loss


def name_at(position: Position, place: Place) -> CardName:
    """Returns a card's unambiguous name: "7 of clubs", or with one suit, "first 7 in row 2"."""
    deal = position.deal
    card = deal.cards[place] if isinstance(place, int) else dict(position.free_cards())[place]
    if not deal.variant.only_suit:
        return card.name
    if not isinstance(place, int):
        return CardName("{rank} on the waste", rank=card.short_name)
    row = deal.variant.slots[place].row
    same_in_row = [
        slot
        for slot, other in enumerate(position.layout)
        if other == card and deal.variant.slots[slot].row == row
    ]
    params = {"rank": card.short_name, "row": row + 1}
    match len(same_in_row), same_in_row.index(place):
        case 1, _:
            return CardName("{rank} in row {row}", **params)
        case _, 0:
            return CardName("first {rank} in row {row}", **params)
        case _, 1:
            return CardName("second {rank} in row {row}", **params)
        case _, 2:
            return CardName("third {rank} in row {row}", **params)
    return CardName("fourth {rank} in row {row}", **params)


def explain_loss(loss: Loss, ending: Ending) -> Message:
    """Says which card gets stuck, and why it cannot reach its remaining partners."""
    reason = _why_stuck(loss, ending)
    if loss.kind == "unseen":
        return Message("You couldn’t have known.").then(reason)
    used = partner_with(ending, "used")
    # With one suit, naming the used card would only add another card of the same name.
    if used is None or loss.kind == "order" or loss.before.deal.variant.only_suit:
        return reason
    return Message("You used {used:the}.", used=used.card.name).then(reason)


def partner_with(ending: Ending, fate: Fate) -> Partner | None:
    return next((partner for partner in ending.partners if partner.fate == fate), None)


def _why_stuck(loss: Loss, ending: Ending) -> Message:
    deal = loss.before.deal
    card = name_at(loss.before, ending.stuck_slot)
    if buried := partner_with(ending, "buried"):
        return Message(
            "Now {card:the} needs {partner:the}, which ends up buried in the waste.",
            card=card,
            partner=buried.card.name,
        )
    covered = partner_with(ending, "covered")
    if covered and covered.other_slot is not None:
        cover = deal.cards[covered.other_slot]
        return Message(
            "Now {card:the} needs a partner that stays trapped behind {cover:the}.",
            card=card,
            cover=cover.short_name if deal.variant.only_suit else cover.name,
        )
    for partner in reversed(ending.partners):
        if partner.fate == "taken" and partner.other_slot is not None:
            return Message(
                "Now {card:the} and {other:the} both need {partner:the}.",
                card=card,
                other=deal.cards[partner.other_slot].name,
                partner=partner.card.name,
            )
    if partner_with(ending, "taken"):
        # In another ending it might get that partner, so this cannot say "never".
        return Message("Now {card:the} ends up stuck, with no partner in reach.", card=card)
    if partner_with(ending, "above"):
        return Message(
            "Now {card:the} can never be uncovered at the same time as a partner.", card=card
        )
    return Counted(
        "Now {card:the} can’t pair: its last partner is trapped behind it.",
        "Now {card:the} can’t pair: its last partners are trapped behind it.",
        count=sum(partner.fate == "below" for partner in ending.partners),
        card=card,
    )


def explain_unwinnable(deal: Deal) -> Message:
    """Says that a deal cannot be won, and names the blocking cards if the layout shows them."""
    position = start(deal)
    if (stranded := stranded_slot(position)) is not None:
        card = name_at(position, stranded)
        return Message(
            "That deal cannot be won: every partner of {card:the} lies on it or under it.",
            card=card,
        )
    if ranks := sorted({deal.cards[slot].rank for slot in blocked_slots(position)}):
        return Message(
            "That deal cannot be won: the {ranks} block each other.",
            ranks=[_plural_of_rank(rank) for rank in ranks],
        )
    return Counted(
        "That deal cannot be won in one pass, however it is played.",
        "That deal cannot be won in {count} passes, however it is played.",
        count=deal.passes,
    )


def _plural_of_rank(rank: int) -> Message:
    named = {1: Message("Aces"), 11: Message("Jacks"), 12: Message("Queens"), 13: Message("Kings")}
    # Translators: several cards of one number, as in "two 7s".
    return named.get(rank) or Message("{number}s", number=rank)
