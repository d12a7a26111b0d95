from collections import Counter
from itertools import combinations_with_replacement
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from app.engine.deal import Deal
from app.engine.errors import IllegalMove
from app.engine.rules import apply, legal_steps, replay
from app.engine.steps import RECYCLE, TURN, removal
from tests.support.deals import RULES, random_line

PLACES = [*range(29), "d", "w"]
EVERY_STEP = [
    TURN,
    RECYCLE,
    *(removal(place) for place in PLACES),
    *(removal(*pair) for pair in combinations_with_replacement(PLACES, 2)),
]


@st.composite
def positions(draw):
    rng = Random(draw(st.integers()))
    deal = Deal.shuffled(*draw(st.sampled_from(list(RULES.values()))), rng)
    return replay(deal, random_line(deal, rng, draw(st.integers(0, 140))))


def is_accepted(position, step):
    try:
        apply(position, step)
    except IllegalMove:
        return False
    return True


@given(positions())
def test_cards_are_conserved(position):
    cards = [*filter(None, position.layout), *position.deck, *position.waste, *position.cleared]
    assert Counter(cards) == Counter(position.deal.variant.pack)


@given(positions())
def test_legal_is_exactly_what_apply_accepts(position):
    accepted = [step for step in EVERY_STEP if is_accepted(position, step)]
    assert Counter(legal_steps(position)) == Counter(accepted)
