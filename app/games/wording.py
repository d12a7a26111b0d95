"""Cards and losses, in words."""

from itertools import combinations

from app.engine.cards import Card, CardName, name_of_rank
from app.engine.messages import Message
from app.engine.position import Position
from app.engine.rules import apply
from app.engine.steps import RECYCLE, Place, Removal
from app.solver.why import Loss, next_twin

_UNSEEN = Message(
    "This step lost because of the order of the deck, and you had not seen all of it yet. "
    "Counting cards could not have warned you, so put it down to bad luck."
)
# By whether any of the cards' partners lie under them, and whether any lie on them.
_WHERE_THE_REST_ARE = {
    (True, False): Message("Their other partners are stuck behind them."),
    (False, True): Message("Their other partners must be cleared before they are free."),
    (True, True): Message(
        "Their other partners must be cleared earlier, or are stuck behind them."
    ),
}


def name_at(position: Position, place: Place) -> CardName:
    """A name that fits no other card. With one suit, that takes the card's place."""
    deal = position.deal
    card = deal.cards[place] if isinstance(place, int) else dict(position.free_cards())[place]
    if not deal.variant.only_suit:
        return card.name
    if not isinstance(place, int):
        return CardName("{rank} on the waste", rank=card.rank_name)
    row = deal.variant.slots[place].row
    twins = [
        slot
        for slot, other in enumerate(position.layout)
        if other == card and deal.variant.slots[slot].row == row
    ]
    facts = {"rank": card.rank_name, "row": row + 1}
    match len(twins), twins.index(place):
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
    if loss.kind == "counting":
        return _for_counting(apply(loss.before, loss.step), loss.slots)
    if loss.kind == "unseen":
        return _UNSEEN
    return _chance_missed(loss).then(_cost_of(loss))


def _chance_missed(loss: Loss) -> Message:
    before = loss.before
    card, other = loss.missed[0], loss.missed[-1]
    names = {"card": card.name, "other": other.name}
    free = {each for _, each in before.free_cards()}
    if isinstance(loss.step, Removal):
        if other in free or other in before.layout:
            return Message("You could have won by saving {card:the} for {other:the}.", **names)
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
        return Message("You turned past {card:the}, which could have taken {other:the}.", **names)
    return Message(
        "You turned past {card:the}, when you could have uncovered {other:the} and paired them.",
        **names,
    )


def _cost_of(loss: Loss) -> Message:
    card, left = loss.missed[0], loss.missed[-1]
    if loss.buried:
        return Message(
            "Now {card:the} stays in play, and will cover {buried:the} in the waste just when you "
            "need that card.",
            card=left.name,
            buried=loss.buried.name,
        )
    if loss.reserved:
        return Message(
            "{twin:The} also pairs with {card:the}, but you need it for {other:the}.",
            twin=loss.reserved[0].name,
            card=left.name,
            other=loss.reserved[1].name,
        )
    after = apply(loss.before, loss.step)
    if next_twin(card, after) is None:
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
    return Message("Every card still has a partner, but you cannot reach them all in time.")


def _for_counting(position: Position, slots: tuple[int, ...]) -> Message:
    cards, partners = position.deal.cards, position.deal.variant.partners
    families = sorted({_family(cards[slot], partners[cards[slot].rank]) for slot in slots})
    if len(families) == 1:
        return _for_one_family(position, slots)
    in_piles = {card.rank for card in position.deck + position.waste}
    if len(families) == 2 and len(slots) == 4 and not in_piles & {*families[0], *families[1]}:
        return Message(
            "After your step, {first} must pair with each other, and so must {second}. "
            "Each of those pairs has a card under the other, so neither can go first.",
            first=_last_pair(*families[0]),
            second=_last_pair(*families[1]),
        )
    return Message(
        "After your step, the {ranks} block each other. However you pair them, "
        "you end up with one whose partners are all buried.",
        ranks=_ranks_in(position, slots),
    )


def _for_one_family(position: Position, slots: tuple[int, ...]) -> Message:
    variant, cards = position.deal.variant, position.deal.cards

    def lies_under(slot: int, other: int) -> bool:
        return bool(variant.blocker_masks[slot] >> other & 1)

    def partners_of(slot: int) -> list[int]:
        wanted = variant.partners[cards[slot].rank]
        return [other for other in slots if other != slot and cards[other].rank == wanted]

    def within_reach(slot: int) -> list[int | Card]:
        wanted = variant.partners[cards[slot].rank]
        apart = [o for o in partners_of(slot) if not (lies_under(slot, o) or lies_under(o, slot))]
        return [*apart, *(card for card in position.deck + position.waste if card.rank == wanted)]

    stranded = [slot for slot in slots if not within_reach(slot)]
    if stranded:
        slot = min(stranded, key=lambda each: variant.blocker_masks[each].bit_count())
        others = partners_of(slot)
        return _for_stranded(position, slot, {other: lies_under(other, slot) for other in others})
    for first, second in combinations(slots, 2):
        if len(within_reach(first)) == 1 and within_reach(first) == within_reach(second):
            is_behind = [
                lies_under(other, slot)
                for slot in (first, second)
                for other in partners_of(slot)
                if other not in within_reach(slot)
            ]
            return Message(
                "After your step, {card:the} and {other:the} each need {rank:a}, "
                "but there is only one that they can use.",
                card=name_at(position, first),
                other=name_at(position, second),
                rank=name_of_rank(variant.partners[cards[first].rank]),
            ).then(_WHERE_THE_REST_ARE[any(is_behind), not all(is_behind)])
    return Message(
        "After your step, the {ranks} cannot all be paired. Too many of them lie on one another.",
        ranks=_ranks_in(position, slots),
    )


def _for_stranded(position: Position, slot: int, is_behind: dict[int, bool]) -> Message:
    """`is_behind` says for each partner that is left whether it lies under the card, or on it."""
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
    ).then(_where_the_partners_are(position, slot, is_behind))


def _where_the_partners_are(position: Position, slot: int, is_behind: dict[int, bool]) -> Message:
    behind = [name_at(position, other) for other in is_behind if is_behind[other]]
    covers = [name_at(position, other) for other in is_behind if not is_behind[other]]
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
        "Its other partners cannot help: {card:the} blocks {cards:the}, and is not free until you "
        "clear {covers:the}.",
        card=name_at(position, slot),
        covers=covers,
        cards=behind,
    )


def _family(card: Card, partner: int) -> tuple[int, int]:
    return min(card.rank, partner), max(card.rank, partner)


def _last_pair(rank: int, partner: int) -> Message:
    if rank == partner:
        return Message("the last two {ranks}", ranks=_several(rank))
    return Message(
        "the last {rank} and {partner}", rank=name_of_rank(rank), partner=name_of_rank(partner)
    )


def _ranks_in(position: Position, slots: tuple[int, ...]) -> list[Message]:
    return [_several(rank) for rank in sorted({position.deal.cards[slot].rank for slot in slots})]


def _several(rank: int) -> Message:
    named = {1: Message("Aces"), 11: Message("Jacks"), 12: Message("Queens"), 13: Message("Kings")}
    # Translators: several cards of one number, as in "two 7s".
    return named.get(rank) or Message("{number}s", number=rank)
