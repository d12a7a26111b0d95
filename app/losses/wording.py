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
    """Returns an unambiguous name for a card: "7 of clubs", or with one suit, "left 7 in row 2"."""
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
        case 2, 0:
            return CardName("left {rank} in row {row}", **params)
        case 2, _:
            return CardName("right {rank} in row {row}", **params)
        case _, 0:
            return CardName("first {rank} in row {row}", **params)
        case _, 1:
            return CardName("second {rank} in row {row}", **params)
        case _, 2:
            return CardName("third {rank} in row {row}", **params)
    return CardName("fourth {rank} in row {row}", **params)


def explain_loss(loss: Loss, ending: Ending) -> Message:
    """Says which card gets stuck, and why it cannot reach its remaining partners."""
    card = name_at(loss.before, ending.stuck_slot)
    buried = partner_with(ending, "buried")
    if buried:
        reason = Message(
            "{card:The} needs {partner:the}, which ends up buried in the waste.",
            card=card,
            partner=buried.card.name,
        )
        return Message("That was bad luck.").then(reason) if loss.kind == "unseen" else reason
    return _what_the_move_did(loss, ending, card).then(_where_partners_are(loss, ending))


def partner_with(ending: Ending, fate: Fate) -> Partner | None:
    return next((partner for partner in ending.partners if partner.fate == fate), None)


def _what_the_move_did(loss: Loss, ending: Ending, card: CardName) -> Message:
    used = partner_with(ending, "used")
    if loss.kind == "unseen":
        return Message("Through bad luck, {card:the} gets stuck.", card=card)
    if used is None or loss.kind == "order":
        return Message("After that move, {card:the} gets stuck.", card=card)
    if loss.before.deal.variant.only_suit:
        ranks = _plural_of_rank(used.card.rank)
        return Message("One of those {ranks} was needed for {card:the}.", ranks=ranks, card=card)
    stuck = loss.before.deal.cards[ending.stuck_slot]
    if used.card in loss.missed_pair and stuck not in loss.missed_pair:
        # The winning line pairs `used` with a different card, so "needed" would be untrue.
        return Message("Without {used:the}, {card:the} gets stuck.", used=used.card.name, card=card)
    return Message("{used:The} was needed for {card:the}.", used=used.card.name, card=card)


def _where_partners_are(loss: Loss, ending: Ending) -> Message:
    deal = loss.before.deal
    covers = [each.other_slot for each in ending.partners if each.fate == "covered"]
    if covers and covers[0] is not None:
        cover = deal.cards[covers[0]]
        return Counted(
            "One partner is trapped under {cover:the}.",
            "Some partners are trapped under {cover:the}.",
            count=covers.count(covers[0]),
            cover=cover.short_name if deal.variant.only_suit else cover.name,
        )
    for partner in reversed(ending.partners):
        if partner.fate == "taken" and partner.other_slot is not None:
            return Message(
                "It competes with {other:the} for {partner:the}.",
                other=deal.cards[partner.other_slot].name,
                partner=partner.card.name,
            )
    fates = [partner.fate for partner in ending.partners]
    above, below = fates.count("above"), fates.count("below")
    if above and below:
        return Message("Its last partners lie on it or under it, so they can’t pair.")
    if above:
        return Counted(
            "Its last partner lies on it, so they can’t pair.",
            "Its last partners lie on it, so they can’t pair.",
            count=above,
        )
    return Counted(
        "Its last partner lies under it, so they can’t pair.",
        "Its last partners lie under it, so they can’t pair.",
        count=below,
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
