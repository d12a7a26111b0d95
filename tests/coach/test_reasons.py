from dataclasses import replace
from random import Random

import pytest

from app.coach.reasons import PLAIN_REASON, reason_for
from app.engine.heart import HEART
from app.engine.position import start
from app.engine.pyramid import PYRAMID
from app.engine.rules import apply
from app.engine.steps import parse_line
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
        (TWO_SIXES, "21+27", "The 6 of spades is needed for the 7 of clubs."),
        (
            endgame(PYRAMID, {15: "7c", 21: "6h", 25: "6s"}, deck="7d Kc"),
            "turn 21+w",
            "The 6 of spades is needed for the 7 of clubs.",
        ),
        (
            endgame(PYRAMID, {15: "6c", 21: "7h", 25: "6s"}, deck="Kc 7d"),
            "21+25",
            "Every other 6 left lies under the 7 of hearts.",
        ),
        (
            endgame(PYRAMID, {15: "8c", 21: "Kh", 25: "5s"}),
            "21",
            "It frees an 8 to pair with a 5.",
        ),
        (
            endgame(PYRAMID, {21: "Kh", 25: "Ks"}),
            "21",
            "A King needs no partner, so it spends none.",
        ),
        (endgame(PYRAMID, {0: "Kh"}), "0", "That clears the pyramid."),
        (endgame(PYRAMID, {0: "Ah"}, deck="Kc Qd"), "turn 0+d", PLAIN_REASON),
        (endgame(HEART, {24: "Ah"}, deck="2h Ah"), "turn turn 24+w", "No pair is on show."),
        (
            endgame(HEART, {24: "Ah"}, deck="2h Ah", recycles=1),
            "turn turn 24+w",
            "After 2 turns you can take an Ace.",
        ),
        (
            endgame(HEART, {22: "9h", 23: "9h", 24: "4h"}, waste="4h"),
            "22+23",
            "It frees a 4 to pair with another.",
        ),
    ],
)
def test_the_reason_fits_the_position(position, way, reason):
    assert reason_for(position, parse_line(way)) == reason


def test_passing_up_a_pair_is_called_shortest_only_when_it_is():
    position = endgame(PYRAMID, {21: "7c", 25: "6s"}, deck="Ah Qc")
    reason = reason_for(position, parse_line("turn 21+25"), is_shortest=True)
    assert reason == "It is quicker to leave the cards on show for later."
    assert reason_for(position, parse_line("turn 21+25")) == PLAIN_REASON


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
