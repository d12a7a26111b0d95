from dataclasses import replace
from functools import reduce
from itertools import islice
from random import Random

import pytest

from app.coach.reasons import PLAIN_REASON, reason_for
from app.engine.deal import Deal
from app.engine.position import start
from app.engine.rules import apply, legal_steps, removals
from app.engine.steps import TURN, parse_line
from app.engine.variants import HEART, PYRAMID
from app.losses.wording import name_at
from app.solver.solve import solve
from tests.support.deals import RULES, deal_with, position_with


def endgame(variant, layout, deck="", waste="", recycles=0):
    """Every card that is not named has been cleared."""
    position = position_with(variant, layout, deck, waste, recycles)
    cleared = list(variant.pack)
    for card in (*filter(None, position.layout), *position.deck, *position.waste):
        cleared.remove(card)
    return position._replace(cleared=tuple(cleared))


# The 7 in slot 15 lies under the 6 in slot 21, so only the 6 in slot 25 is left for it.
TWO_SIXES = endgame(PYRAMID, {15: "7c", 21: "6h", 25: "6s", 27: "7d"})


@pytest.mark.parametrize(
    ("position", "way", "reason"),
    [
        (TWO_SIXES, "21+27", "Save the 6 of spades for the 7 of clubs."),
        (
            endgame(PYRAMID, {15: "7c", 21: "6h", 25: "6s"}, deck="7d Kc"),
            "turn 21+w",
            "Save the 6 of spades for the 7 of clubs.",
        ),
        (
            endgame(PYRAMID, {15: "6c", 21: "7h", 25: "6s"}, deck="Kc 7d"),
            "21+25",
            "The 7 of hearts can reach no other partner.",
        ),
        (
            endgame(PYRAMID, {15: "8c", 21: "Kh", 25: "5s"}),
            "21",
            "It frees the 8 of clubs for the 5 of spades.",
        ),
        (
            endgame(PYRAMID, {21: "Kh", 25: "Ks"}),
            "21",
            "A King needs no partner.",
        ),
        (endgame(PYRAMID, {0: "Kh"}), "0", "That wins."),
        (endgame(PYRAMID, {0: "Ah"}, deck="Kc Qd"), "turn 0+d", PLAIN_REASON),
        (endgame(HEART, {24: "Ah"}, deck="2h Ah"), "turn turn 24+w", "Nothing pairs yet."),
        (
            endgame(HEART, {24: "Ah"}, deck="2h Ah", recycles=1),
            "turn turn 24+w",
            "After 2 turns, you can take the Ace of hearts.",
        ),
        (
            endgame(HEART, {22: "9h", 23: "9h", 24: "4h"}, waste="4h"),
            "22+23",
            "It uncovers a new pair.",
        ),
    ],
)
def test_the_reason_fits_the_position(position, way, reason):
    assert reason_for(position, parse_line(way)) == reason


def test_a_pair_that_loses_is_not_called_slow(player):
    deal = """A 3 6 7 / 7 6 8 9 8 5 / 4 Q T Q 3 / 5 4 T J / 5 9 4 / A 7 / K /
        7 2 9 J Q K 2 9 3 Q 2 3 8 A 6 8 4 6 J T T K J A 5 2 K"""
    game = player.play(player.start("heart", deal=deal), "turn")
    hint = player.hint(game)
    assert (hint["step"], hint["reason"]) == ("turn", PLAIN_REASON)
    assert player.hint(player.play(game, "3+w"))["status"] == "none"


def place_of(position, name):
    return next(place for place, _ in position.free_cards() if name_at(position, place) == name)


def freed_by(position, step):
    after = apply(position, step)
    return [
        card.name
        for place, card in after.free_cards()
        if isinstance(place, int) and place not in dict(position.free_cards())
    ]


def cards_left(position):
    return [*filter(None, position.layout), *position.deck, *position.waste]


def is_needed(position, way, card, other):
    """Every pair on show that uses the card loses."""
    place = place_of(position, card)
    tempting = [step for step in removals(position) if place in step.places]
    return tempting and all(solve(apply(position, step)) is None for step in tempting)


def is_rank_needed(position, way, rank):
    """Some free card of that rank must be saved, and another is covered."""
    free = {place for place, card in position.free_cards() if card.rank_name == rank}
    slots = {slot for slot, card in enumerate(position.layout) if card and card.rank_name == rank}
    names = (name_at(position, place) for place in free)
    return slots - free and any(is_needed(position, way, name, None) for name in names)


def is_only_partner(position, way, card):
    """With the card still there, nothing uncovers a second partner, and the piles hold none."""
    slot = place_of(position, card)
    [rank] = [each.rank for at, each in position.free_cards() if at in set(way[0].places) - {slot}]
    blockers = position.deal.variant.blocker_masks
    layout = enumerate(position.layout)
    elsewhere = [each for at, each in layout if at != slot and not blockers[at] >> slot & 1]
    reachable = filter(None, [*elsewhere, *position.deck, *position.waste])
    return sum(each.rank == rank for each in reachable) == 1


def frees_a_pair(position, way, card, other):
    after = apply(position, way[0])
    cards = dict(after.free_cards())
    pairs = [sorted(cards[place].name for place in step.places) for step in removals(after)]
    return card in freed_by(position, way[0]) and sorted([card, other]) in pairs


def are_last_partners(position, way):
    ranks = {dict(position.free_cards())[place].rank for place in way[0].places}
    return not any(card.rank in ranks for card in cards_left(apply(position, way[0])))


def comes_after_turns(position, way, count, card):
    ahead = reduce(apply, [TURN] * count, position)
    cards = dict(ahead.free_cards())
    taking = [s for s in removals(ahead) if card in (cards[place].name for place in s.places)]
    return any(solve(apply(ahead, step)) is not None for step in taking)


# What each sentence claims. None compares the hint's length with that of another step.
CLAIMS = {
    "You can still win.": lambda at, way: solve(apply(at, way[0])) is not None,
    "That wins.": lambda at, way: apply(at, way[0]).is_won,
    "A King needs no partner.": lambda at, way: len(way[0].places) == 1,
    "Save {card:the} for {other:the}.": is_needed,
    "Save one {rank} for a covered {rank}.": is_rank_needed,
    "{card:The} can reach no other partner.": is_only_partner,
    "It uncovers a new pair.": lambda at, way: any(
        frees_a_pair(at, way, card, card) for card in freed_by(at, way[0])
    ),
    "It frees {card:the} for {other:the}.": frees_a_pair,
    "It frees {cards:the}.": lambda at, way, cards: cards == freed_by(at, way[0]),
    "It frees {count} card.": lambda at, way, count: count == len(freed_by(at, way[0])),
    "It keeps your {deck} cards for later.": lambda at, way, deck: (
        apply(at, way[0]).shape.bit_count() == at.shape.bit_count() - 2
    ),
    "Neither has another partner.": are_last_partners,
    "Then you can take {card:the}.": comes_after_turns,
    "Nothing pairs yet.": lambda at, way: not removals(at),
}


def winnable_positions(rng):
    """Along games that leave the solver's way now and then, each with its way on."""
    while True:
        variant, passes = rng.choice(list(RULES.values()))
        position = start(Deal.shuffled(variant, passes, rng))
        way = solve(position)
        while way:
            yield position, way
            step = rng.choice(legal_steps(position)) if rng.random() < 0.15 else way[0]
            position = apply(position, step)
            way = way[1:] if step == way[0] else solve(position)


def test_every_kind_of_reason_is_true_by_the_solver():
    kinds = set()
    for position, way in islice(winnable_positions(Random(1)), 5000):
        reason = reason_for(position, way)
        pattern = reason.patterns[0]
        kinds.add(pattern)
        assert CLAIMS[pattern](position, way, **reason.params), (reason, position)
    assert kinds == set(CLAIMS)


def hints_along_wins(variant, passes):
    for seed in range(15):
        position = start(deal_with(variant, {}, passes, seed))
        way = solve(position) or ()
        for index, step in enumerate(way):
            yield position, way[index:]
            position = apply(position, step)


@pytest.mark.parametrize(("variant", "passes"), RULES.values(), ids=RULES)
def test_a_reason_is_short_and_the_same_however_the_unseen_cards_lie(variant, passes):
    rng = Random(1)
    reasons = []
    for position, way in hints_along_wins(variant, passes):
        seen = sum(card is not None for card in position.shown_deck)
        unseen = rng.sample(position.deck[seen:], len(position.deck) - seen)
        # In the first pass, the unseen cards are the last of the deal.
        cards = (*position.deal.cards[: 52 - len(unseen)], *unseen)
        deal = replace(position.deal, cards=cards)
        reshuffled = position._replace(deal=deal, deck=(*position.deck[:seen], *unseen))
        reasons.append(reason_for(position, way))
        assert reason_for(reshuffled, way) == reasons[-1]
    assert max(map(len, reasons)) <= 70
    assert reasons.count(PLAIN_REASON) < len(reasons) / 3
