"""The bounds and short cuts of the search for par, on small endings that are full of them."""

from functools import reduce
from itertools import accumulate, pairwise
from random import Random

import pytest

from app.engine.deal import Deal
from app.engine.position import Position, start
from app.engine.rules import apply, legal_steps
from app.engine.steps import count_moves, format_line
from app.engine.variants import HEART, PYRAMID
from app.solver import shortest
from app.solver.cancelling import Cancelling
from app.solver.heart_bound import HeartBound
from app.solver.line_builder import build_line
from app.solver.pile import Pile
from app.solver.pyramid_bound import PyramidBound
from app.solver.shape_bounds import ShapeBounds
from app.solver.shapes import bits_in
from app.solver.shortest import ShortestSearch
from app.solver.solve import shortest_win
from app.solver.state_graph import state_of
from app.solver.stopping import OutOfTime, never
from tests.solver.plain_search import fewest_moves
from tests.support.deals import position_with, seeded_deal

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
    return None if pairings is None else count_moves(build_line(position, pile, pairings))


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
        assert bits_in(cancelling.second_cards(cards)) == expected


def test_a_search_forgets_what_it_has_learnt_rather_than_give_up(monkeypatch):
    first = start(seeded_deal(HEART))
    search = ShortestSearch(first, never)
    line = build_line(first, Pile.of(first), search.run(first, Pile.of(first)))
    late = reduce(apply, line[:-5], first)
    late_pile = reduce(Pile.after, line[:-5], Pile.of(first))

    # Room for the last few steps, but not for what the whole deal has taught.
    monkeypatch.setattr(shortest, "MOST_STATES", 50)
    assert searched_moves(search, late, late_pile) == count_moves(line[-5:])
    with pytest.raises(OutOfTime):
        search.run(first, Pile.of(first))


def parts_of(position):
    """The pile, the shape bounds, the cancelling and the packed state of a position."""
    pile = Pile.of(position)
    bounds = ShapeBounds(position.deal, pile, never)
    cancelling = Cancelling(position.deal.variant, pile)
    return pile, bounds, cancelling, state_of(position, pile, bounds.shapes, cancelling)


def test_the_documented_example_of_a_state_and_its_shape_bound():
    position = position_with(PYRAMID, {0: "6h", 1: "4c", 2: "9d"}, deck="2c 3c 7s", waste="5d")
    pile, bounds, _, state = parts_of(position)
    assert (pile.held, pile.cursor) == (0b1111, 1)
    assert state == 0b111 << 62 | 2 << 54 | 0b1110 << 27 | 0b0001
    assert bounds.of(position.shape) == (2, 0b1000)


def test_the_documented_example_of_cancelling():
    _, _, cancelling, _ = parts_of(position_with(PYRAMID, {0: "6h"}, deck="7s 4c 5d 8h 9c"))
    assert cancelling.second_cards(0b11111) == 0b01000
    assert list(cancelling.pairs(0b11111, 0)) == [0b01100, 0b10010]


def test_the_documented_example_of_pyramids_bound():
    position = position_with(PYRAMID, {0: "6h", 1: "4c"}, deck="7s 2c 9c")
    pile, bounds, cancelling, state = parts_of(position)
    assert PyramidBound(position.deal, pile, bounds, cancelling).moves_left(state) == 4
    assert format_line(shortest_win(position)) == "turn turn 1+d recycle 0+d"


def test_the_documented_example_of_hearts_bound():
    position = position_with(HEART, {22: "9h", 24: "5h"}, deck="5h 2h 3h 9h")
    pile, bounds, _, state = parts_of(position)
    assert HeartBound(pile, bounds).moves_left(state) == 6
    assert fewest_moves(position) == 7
