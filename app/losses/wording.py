"""The sentences that explain a loss, and the names of the cards in them."""

from app.engine.cards import CardName
from app.engine.messages import Message
from app.engine.position import Position
from app.engine.rules import apply, removals
from app.engine.steps import RECYCLE, Place, Removal
from app.solver.counting import partners_in
from app.solver.why import Loss, next_of_rank


def name_at(position: Position, place: Place) -> CardName:
    """A name that fits no other card. With one suit, that takes the card's place."""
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
    facts = {"rank": card.short_name, "row": row + 1}
    match len(same_in_row), same_in_row.index(place):
        case 1, _:
            return CardName("{rank} in row {row}", **facts)
        case 2, 0:
            return CardName("left {rank} in row {row}", **facts)
        case 2, _:
            return CardName("right {rank} in row {row}", **facts)
        case _, 0:
            return CardName("first {rank} in row {row}", **facts)
        case _, 1:
            return CardName("second {rank} in row {row}", **facts)
        case _, 2:
            return CardName("third {rank} in row {row}", **facts)
    return CardName("fourth {rank} in row {row}", **facts)


def explanation_of(loss: Loss) -> Message:
    """One or two sentences: the chance that the step missed, and what that costs."""
    if loss.blocked_slot is not None and loss.card_to_save is not None:
        return _for_blocking_ranks(loss, loss.card_to_save, loss.blocked_slot)
    if loss.blocked_slot is not None and loss.kind == "counting":
        return _for_stranded(apply(loss.before, loss.step), loss.blocked_slot)
    chance = hindsight_on(loss) if loss.kind == "unseen" else _chance_missed(loss)
    return chance.then(_cost_of(loss))


def hindsight_on(loss: Loss) -> Message:
    """What an `unseen` loss called for, without blame."""
    card, other = loss.missed_pair[0].name, loss.missed_pair[-1].name
    if isinstance(loss.step, Removal):
        if card == other:
            return Message(
                "Bad luck: you couldn’t know to save {card:the}.",
                card=card,
            )
        return Message(
            "Bad luck: you couldn’t know to save {card:the} for {other:the}.",
            card=card,
            other=other,
        )
    if card == other:
        return Message(
            "Bad luck: you couldn’t know to take {card:the} first.",
            card=card,
        )
    return Message(
        "Bad luck: you couldn’t know to pair {card:the} and {other:the} first.",
        card=card,
        other=other,
    )


def _chance_missed(loss: Loss) -> Message:
    before = loss.before
    card, other = loss.missed_pair[0], loss.missed_pair[-1]
    names = {"card": card.name, "other": other.name}
    free = {each: place for place, each in before.free_cards()}
    if isinstance(loss.step, Removal):
        blocked = free.get(other, loss.blocked_slot)
        if blocked is not None:
            return _for_another_pair(before, free[card], blocked)
        if other in before.deck:
            return Message(
                "To win, save {card:the} for {other:the} in the deck.",
                **names,
            )
        return Message(
            "To win, save {card:the} for {other:the} in the waste.",
            **names,
        )
    if loss.step is RECYCLE:
        return Message("You recycled before using {card:the}.", card=card.name)
    if card == other:
        return Message("You turned past {card:the}.", card=card.name)
    if other in free:
        return Message("You missed pairing {card:the} and {other:the}.", **names)
    return Message(
        "You could have uncovered {other:the} for {card:the}.",
        **names,
    )


def _cost_of(loss: Loss) -> Message:
    card, left = loss.missed_pair[0], loss.missed_pair[-1]
    if loss.buried_card and loss.reserved_pair:
        names = {
            "card": left.name,
            "buried": loss.buried_card.name,
            "other": loss.reserved_pair[1].name,
        }
        if not loss.before.has_pass_left:
            return Message(
                "After your move, {card:the} buries {buried:the}, which {other:the} needs "
                "in this last pass.",
                **names,
            )
        return Message(
            "After your move, {card:the} buries {buried:the} just when {other:the} needs it.",
            **names,
        )
    if loss.buried_card:
        return Message(
            "After your move, {card:the} buries {buried:the} just when you need it.",
            card=left.name,
            buried=loss.buried_card.name,
        )
    if loss.reserved_pair:
        return Message(
            "Another partner for {card:the} is {twin:the}, but {other:the} needs that one.",
            twin=loss.reserved_pair[0].name,
            card=left.name,
            other=loss.reserved_pair[1].name,
        )
    after = apply(loss.before, loss.step)
    if next_of_rank(card, after) is None:
        if not after.has_pass_left:
            return Message(
                "This last pass has no other {rank} for {card:the}.",
                rank=card.rank_name,
                card=left.name,
            )
        if any(each.rank == card.rank for each in after.waste):
            return Message(
                "The deck has no other {rank} for {card:the} until too late.",
                rank=card.rank_name,
                card=left.name,
            )
    if loss.blocked_slot is not None and all(
        loss.blocked_slot not in pair.places for pair in removals(after)
    ):
        return Message(
            "After your move, {card:the} must wait, and the passes run out.",
            card=left.name,
        )
    return Message("After your move, the passes run out.")


def _for_blocking_ranks(loss: Loss, to_save: Place, blocked: int) -> Message:
    ranks = sorted({loss.before.deal.cards[slot].rank for slot in loss.slots})
    return _for_another_pair(loss.before, to_save, blocked).then(
        Message(
            "After your move, the {ranks} block each other.",
            ranks=[_several(rank) for rank in ranks],
        )
    )


def _for_another_pair(position: Position, to_save: Place, blocked: Place) -> Message:
    names = {"card": name_at(position, to_save), "other": name_at(position, blocked)}
    if blocked in dict(position.free_cards()):
        return Message("To win, pair {card:the} and {other:the}.", **names)
    return Message("To win, save {card:the} for {other:the}.", **names)


def _for_stranded(position: Position, slot: int) -> Message:
    cards = position.deal.cards
    rank = position.deal.variant.partners[cards[slot].rank]
    if cards[slot].rank == rank:
        return Message(
            "That leaves just two {ranks}, one under the other.",
            ranks=_several(rank),
        )
    used = next(card for card in position.cleared[::-1] if card.rank == rank)
    return Message(
        "You used {used:the}, which {card:the} needed.",
        card=name_at(position, slot),
        used=used.name,
    ).then(_where_the_partners_are(position, slot))


def _where_the_partners_are(position: Position, slot: int) -> Message:
    on_it = position.deal.variant.blocker_masks[slot]
    partners = partners_in(position, slot)
    behind = [name_at(position, other) for other in partners if not on_it >> other & 1]
    covers = [name_at(position, other) for other in partners if on_it >> other & 1]
    match len(covers), len(behind):
        case 0, 1:
            return Message("Its last partner, {card:the}, lies under it.", card=behind[0])
        case 0, _:
            return Message("Its last partners, {cards:the}, lie under it.", cards=behind)
        case 1, 0:
            return Message("Its last partner, {card:the}, lies on it.", card=covers[0])
        case _, 0:
            return Message("Its last partners, {cards:the}, lie on it.", cards=covers)
    return Message("It lies between its last partners, {cards:the}.", cards=covers + behind)


def _several(rank: int) -> Message:
    named = {1: Message("Aces"), 11: Message("Jacks"), 12: Message("Queens"), 13: Message("Kings")}
    # Translators: several cards of one number, as in "two 7s".
    return named.get(rank) or Message("{number}s", number=rank)
