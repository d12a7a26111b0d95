"""The bounds and short cuts of the search for par, on small endings that are full of them."""

from itertools import accumulate, pairwise
from random import Random

import pytest

from app.engine.deal import Deal
from app.engine.position import Position, start
from app.engine.rules import apply, legal_steps
from app.engine.steps import count_moves
from app.engine.variants import HEART, PYRAMID
from app.solver import shortest
from app.solver.cancelling import Cancelling
from app.solver.pile import Pile
from app.solver.shapes import bits_in
from app.solver.shortest import ShortestSearch
from app.solver.spelling import spell
from app.solver.stopping import never
from tests.solver.plain_search import fewest_moves
from tests.support.deals import seeded_deal

RULES = {
    "three passes": (PYRAMID, 3, {1, 12, 2, 11, 13}),
    "one pass": (PYRAMID, 1, {1, 12, 2, 11, 13}),
    "heart": (HEART, None, {1, 2, 3, 4}),
}
each_game = pytest.mark.parametrize(("variant", "passes", "ranks"), RULES.values(), ids=RULES)


def ending(variant, passes, ranks, rng):
    """The last few slots and a short pile, of so few ranks that partners often lie together."""
    few = [card for card in variant.pack if card.rank in ranks]
    others = [card for card in variant.pack if card.rank not in ranks]
    rng.shuffle(few)
    slots = range(len(variant.slots))
    last = sorted(slots, key=lambda slot: -variant.blocker_masks[slot].bit_count())
    left = last[: rng.randint(2, 6)]
    layout = [few.pop() if slot in left else others.pop() for slot in slots]
    deal = Deal(variant, (*layout, *few, *others), passes)
    pile = tuple(few[: rng.randint(7, 11)])
    turned = rng.choice([0, rng.randrange(len(pile))])
    shape = sum(1 << slot for slot in left)
    return Position(deal, shape, pile[turned:], pile[:turned], (), rng.randrange(passes or 1))


def searched_moves(search, position, pile):
    pairings = search.run(position, pile)
    return None if pairings is None else count_moves(spell(position, pile, pairings))


def check_endings(variant, passes, ranks, rng, count):
    for _ in range(count):
        position = ending(variant, passes, ranks, rng)
        search = ShortestSearch(position, never)
        found = searched_moves(search, position, Pile.of(position))
        assert found == fewest_moves(position), position


def check_shared_searches(variant, passes, ranks, rng, count):
    for _ in range(count):
        first = position = ending(variant, passes, ranks, rng)
        line = []
        while len(line) < 8 and (steps := legal_steps(position)):
            line.append(rng.choice(steps))
            position = apply(position, line[-1])
        piles = accumulate(line, Pile.after, initial=Pile.of(first))
        along = list(zip(accumulate(line, apply, initial=first), piles, strict=True))
        search = ShortestSearch(first, never)
        for position, pile in rng.sample(along, min(4, len(along))):
            assert searched_moves(search, position, pile) == fewest_moves(position), position


@each_game
def test_a_plain_search_agrees_on_crowded_endings(variant, passes, ranks):
    check_endings(variant, passes, ranks, Random(1), 60)


@each_game
def test_what_one_search_learns_does_not_mislead_the_next(variant, passes, ranks):
    check_shared_searches(variant, passes, ranks, Random(2), 10)


def test_finds_the_cards_that_lie_on_a_partner():
    rng = Random(3)
    pile = Pile.of(start(Deal.shuffled(PYRAMID, 3, rng)))
    ranks = [card.rank for card in pile.cards]
    cancelling = Cancelling(PYRAMID, pile)
    for cards in (rng.getrandbits(len(ranks)) for _ in range(200)):
        neighbours = pairwise(bits_in(cards))
        expected = [second for first, second in neighbours if ranks[first] + ranks[second] == 13]
        assert bits_in(cancelling.seconds(cards)) == expected


def test_a_search_forgets_what_it_has_learnt_rather_than_give_up(monkeypatch):
    position = start(seeded_deal(HEART))
    pile = Pile.of(position)
    search = ShortestSearch(position, never)
    par = searched_moves(search, position, pile)
    search._learnt.update(dict.fromkeys(range(-100_000, 0), 1))
    monkeypatch.setattr(shortest, "MOST_STATES", 100_000)
    assert searched_moves(search, position, pile) == par
    assert -1 not in search._learnt
