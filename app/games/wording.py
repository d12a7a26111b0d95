"""Cards and losses, in words."""

from itertools import combinations

from app.engine.cards import Card
from app.engine.position import Position
from app.engine.rules import apply
from app.engine.steps import DECK, Place, Removal
from app.games.schemas import Why
from app.solver.why import Loss

_ORDINALS = ("first", "second", "third", "fourth")
_UNSEEN = (
    "There are enough partners, but the deck now brings them up in the wrong order. You had not "
    "seen all of that order yet, so this is no fault of yours."
)
# By whether any of a card's partners lie under it, and whether any lie on it.
_WHERE_THEY_ARE = {
    (True, False): "All of its other partners are stuck behind it.",
    (False, True): "All of its other partners cover it, so they have to go before it is free.",
    (True, True): "Its other partners either cover it or are stuck behind it.",
}
_WHERE_IT_IS = {
    True: "Its only other partner, the {card}, is stuck behind it.",
    False: "Its only other partner, the {card}, has to go before it is free.",
}


def name_at(position: Position, place: Place) -> str:
    """A name that fits no other card. With one suit, that takes the card's place."""
    deal = position.deal
    card = deal.cards[place] if isinstance(place, int) else dict(position.free_cards())[place]
    if not deal.variant.only_suit:
        return card.name
    if not isinstance(place, int):
        return f"{card.rank_name} on the {deal.variant.deck_word if place == DECK else 'waste'}"
    row = deal.variant.slots[place].row
    twins = [
        slot
        for slot, other in enumerate(position.layout)
        if other == card and deal.variant.slots[slot].row == row
    ]
    which = {1: ("",), 2: ("left", "right")}.get(len(twins), _ORDINALS)[twins.index(place)]
    return f"{which} {card.rank_name} in row {row + 1}".lstrip()


def why_of(loss: Loss, *, shows_every_card: bool = False) -> Why:
    kind = "order" if shows_every_card and loss.kind == "unseen" else loss.kind
    if kind == "counting":
        text = _for_counting(apply(loss.before, loss.step), loss.slots)
    else:
        text = _for_order(loss) if kind == "order" else _UNSEEN
    return Why(
        kind=kind,
        text=text,
        slots=list(loss.slots),
        at=loss.at,
        step=str(loss.step),
        instead=str(loss.instead),
    )


def _for_order(loss: Loss) -> str:
    before, instead = loss.before, loss.instead
    if before.has_pass_left:
        too_late = "The passes that are left cannot bring up the cards that you need in time."
    else:
        too_late = "This is the last pass, so the cards that you need cannot be reached in time."
    if isinstance(loss.step, Removal):
        return f"There are still enough partners, but they now come in the wrong order. {too_late}"
    if isinstance(instead, Removal) and not isinstance(instead.places[-1], int):
        *others, passed = (name_at(before, place) for place in instead.places)
        if others:
            return (
                f"You turned past the {passed}, which could have taken the {others[0]}. {too_late}"
            )
        return f"You turned past the {passed}, which now lies in the way. {too_late}"
    return f"You turned a card while a step that you needed was still open. {too_late}"


def _for_counting(position: Position, slots: tuple[int, ...]) -> str:
    cards, partners = position.deal.cards, position.deal.variant.partners
    families = sorted({_family(cards[slot], partners[cards[slot].rank]) for slot in slots})
    if len(families) == 1:
        return _for_one_family(position, slots)
    in_piles = {card.rank for card in position.deck + position.waste}
    if len(families) == 2 and len(slots) == 4 and not in_piles & {*families[0], *families[1]}:
        first, second = (_last_pair(*family) for family in families)
        return (
            f"Now the {first} must pair with each other, and so must the {second}. "
            "Each of those pairs has a card under the other, so neither can go first."
        )
    return (
        f"Now the {_ranks_in(position, slots)} lie in each other’s way. However you pair them, "
        "one is left waiting for a partner that is buried."
    )


def _for_one_family(position: Position, slots: tuple[int, ...]) -> str:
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
        partner = cards[others[0]].rank_name
        if cards[slot].rank == cards[others[0]].rank:
            return (
                f"Your step leaves just two {partner}s, and one is stuck behind the other. "
                "They can never be free together, so they can never pair."
            )
        used = next(card for card in position.cleared[::-1] if card.rank_name == partner)
        behind = [lies_under(other, slot) for other in others]
        if others[1:]:
            rest = _WHERE_THEY_ARE[any(behind), not all(behind)]
        else:
            rest = _WHERE_IT_IS[behind[0]].format(card=name_at(position, others[0]))
        return f"The {name_at(position, slot)} needed the {used.name} that your step used. {rest}"
    for first, second in combinations(slots, 2):
        if len(within_reach(first)) == 1 and within_reach(first) == within_reach(second):
            partner = _rank_name(variant.partners[cards[first].rank])
            return (
                f"Now the {name_at(position, first)} and the {name_at(position, second)} both need "
                f"the same {partner}. Their other partners cover them or are stuck behind them."
            )
    return (
        f"Now the {_ranks_in(position, slots)} cannot all be paired. "
        "Too many of them lie on one another."
    )


def _family(card: Card, partner: int) -> tuple[int, int]:
    return min(card.rank, partner), max(card.rank, partner)


def _last_pair(rank: int, partner: int) -> str:
    if rank == partner:
        return f"last two {_rank_name(rank)}s"
    return f"last {_rank_name(rank)} and {_rank_name(partner)}"


def _ranks_in(position: Position, slots: tuple[int, ...]) -> str:
    ranks = sorted({position.deal.cards[slot].rank for slot in slots})
    *others, last = (f"{_rank_name(rank)}s" for rank in ranks)
    return f"{', '.join(others)} and {last}" if others else last


def _rank_name(rank: int) -> str:
    return Card(rank, "h").rank_name
