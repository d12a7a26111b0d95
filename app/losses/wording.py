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
                "Bad luck: with part of the deck still unseen, you could not know to save "
                "{card:the} for later.",
                card=card,
            )
        return Message(
            "Bad luck: with part of the deck still unseen, you could not know to save "
            "{card:the} for {other:the}.",
            card=card,
            other=other,
        )
    if card == other:
        return Message(
            "Bad luck: with part of the deck still unseen, you could not know to clear "
            "{card:the} before turning.",
            card=card,
        )
    return Message(
        "Bad luck: with part of the deck still unseen, you could not know to pair "
        "{card:the} with {other:the} before turning.",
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
                "You could have won by saving {card:the} for {other:the}, further on in the deck.",
                **names,
            )
        return Message(
            "You could have won by saving {card:the} for {other:the}, further down in the waste.",
            **names,
        )
    if loss.step is RECYCLE:
        return Message(
            "You recycled the waste before using {card:the} on top of it.", card=card.name
        )
    if card == other:
        return Message("You turned past {card:the} instead of clearing it.", card=card.name)
    if other in free:
        return Message("You turned a card instead of pairing {card:the} with {other:the}.", **names)
    return Message(
        "You turned past {card:the}, when you could have uncovered {other:the} and paired them.",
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
                "Your step leaves {card:the} in the waste on top of {buried:the}, which "
                "{other:the} needs, and this is the last pass.",
                **names,
            )
        return Message(
            "Your step leaves {card:the} in play, and it will lie on {buried:the} in the waste "
            "just when {other:the} needs it.",
            **names,
        )
    if loss.buried_card:
        return Message(
            "Your step leaves {card:the} in play, and it will lie on {buried:the} in the waste "
            "just when you need that card.",
            card=left.name,
            buried=loss.buried_card.name,
        )
    if loss.reserved_pair:
        return Message(
            "{twin:The} also pairs with {card:the}, but you need it for {other:the}.",
            twin=loss.reserved_pair[0].name,
            card=left.name,
            other=loss.reserved_pair[1].name,
        )
    after = apply(loss.before, loss.step)
    if next_of_rank(card, after) is None:
        if not after.has_pass_left:
            return Message(
                "The deck has no other {rank} for {card:the}, and this is the last pass.",
                rank=card.rank_name,
                card=left.name,
            )
        if any(each.rank == card.rank for each in after.waste):
            return Message(
                "The deck has no other {rank} for {card:the} until the next pass, and by then it "
                "is too late to clear the rest.",
                rank=card.rank_name,
                card=left.name,
            )
    if loss.blocked_slot is not None and all(
        loss.blocked_slot not in pair.places for pair in removals(after)
    ):
        return Message(
            "After your step, {card:the} must wait for another chance, and the passes run out "
            "before you can clear the rest.",
            card=left.name,
        )
    return Message(
        "After your step, the last pass through the deck ends before every card "
        "has met a partner, however you play."
    )


def _for_blocking_ranks(loss: Loss, to_save: Place, blocked: int) -> Message:
    ranks = sorted({loss.before.deal.cards[slot].rank for slot in loss.slots})
    return _for_another_pair(loss.before, to_save, blocked).then(
        Message(
            "After your step, the {ranks} block each other, however you pair them.",
            ranks=[_several(rank) for rank in ranks],
        )
    )


def _for_another_pair(position: Position, to_save: Place, blocked: Place) -> Message:
    names = {"card": name_at(position, to_save), "other": name_at(position, blocked)}
    if blocked in dict(position.free_cards()):
        return Message("You could have won by pairing {card:the} with {other:the}.", **names)
    return Message("You could have won by saving {card:the} for {other:the}.", **names)


def _for_stranded(position: Position, slot: int) -> Message:
    cards = position.deal.cards
    rank = position.deal.variant.partners[cards[slot].rank]
    if cards[slot].rank == rank:
        return Message(
            "Your step leaves just two {ranks}, and one is stuck behind the other. "
            "They can never be free together, so they can never pair.",
            ranks=_several(rank),
        )
    used = next(card for card in position.cleared[::-1] if card.rank == rank)
    return Message(
        "{card:The} needed {used:the} that your step used.",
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
            return Message(
                "Its only other partner, {card:the}, is stuck behind it.", card=behind[0]
            )
        case 0, _:
            return Message("Its other partners, {cards:the}, are stuck behind it.", cards=behind)
        case 1, 0:
            return Message(
                "It is not free until its only other partner, {card:the}, is gone.", card=covers[0]
            )
        case _, 0:
            return Message(
                "It is not free until its other partners, {cards:the}, are gone.", cards=covers
            )
    return Message(
        "{card:The} can never pair with the others, because it lies on {cards:the} and under "
        "{covers:the}.",
        card=name_at(position, slot),
        covers=covers,
        cards=behind,
    )


def _several(rank: int) -> Message:
    named = {1: Message("Aces"), 11: Message("Jacks"), 12: Message("Queens"), 13: Message("Kings")}
    # Translators: several cards of one number, as in "two 7s".
    return named.get(rank) or Message("{number}s", number=rank)
