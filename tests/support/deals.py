"""Deals and positions made to order."""

from collections import Counter
from functools import cache
from itertools import accumulate, combinations
from random import Random

from app.deals.copies import layout_key
from app.engine.cards import CARDS_BY_TEXT
from app.engine.deal import Deal
from app.engine.position import start
from app.engine.rules import Status, apply, legal_steps, status
from app.engine.steps import parse_line
from app.engine.variants import HEART, PYRAMID, free_slots
from app.solver.solve import solve

RULES = {"three passes": (PYRAMID, 3), "one pass": (PYRAMID, 1), "heart": (HEART, None)}


def deal_with(variant, fixed, passes="default", seed=0):
    """A shuffle that has these cards at these places in the deal."""
    fixed = {index: CARDS_BY_TEXT[text] for index, text in fixed.items()}
    rest = list((Counter(variant.pack) - Counter(fixed.values())).elements())
    Random(seed).shuffle(rest)
    cards = tuple(fixed.get(index) or rest.pop() for index in range(52))
    assert not rest, "a fixed card is not in the pack"
    return Deal(variant, cards, variant.default_passes if passes == "default" else passes)


def seeded_deal(variant, fixed=None, passes="default", *, winnable=True):
    """The first such shuffle that can, or cannot, be won."""
    return _seeded_deal(variant, tuple((fixed or {}).items()), passes, winnable)


@cache
def _seeded_deal(variant, fixed, passes, winnable):
    shuffles = (deal_with(variant, dict(fixed), passes, seed) for seed in range(1000))
    return next(deal for deal in shuffles if (solve(start(deal)) is not None) == winnable)


def with_two_exchanged(deal):
    """A near copy that can be won, whose layout differs in the first free cards that allow it."""
    for first, second in combinations(free_slots(deal.variant, deal.variant.full_shape), 2):
        cards = list(deal.cards)
        cards[first], cards[second] = cards[second], cards[first]
        copy = Deal(deal.variant, tuple(cards), deal.passes)
        if layout_key(copy) != layout_key(deal) and solve(start(copy)):
            return copy
    raise AssertionError("no such copy can be won")


def position_with(variant, layout, deck="", waste="", recycles=0):
    """Only these cards are left: `layout` by slot, and the piles from the top."""
    return start(deal_with(variant, layout))._replace(
        shape=sum(1 << slot for slot in layout),
        deck=tuple(CARDS_BY_TEXT[text] for text in deck.split()),
        waste=tuple(CARDS_BY_TEXT[text] for text in waste.split()),
        recycles=recycles,
    )


def after(position, line):
    for step in parse_line(line):
        position = apply(position, step)
    return position


def random_line(deal, rng, length):
    line = []
    position = start(deal)
    while len(line) < length and (legal := legal_steps(position)):
        line.append(rng.choice(legal))
        position = apply(position, line[-1])
    return line


def line_into_stuck(deal):
    """Steps, as text, of which only the last leaves the game stuck."""
    for seed in range(1000):
        line = random_line(deal, Random(seed), 150)
        for length, position in enumerate(accumulate(line, apply, initial=start(deal))):
            if status(position) is Status.STUCK:
                return [str(step) for step in line[:length]]
    raise AssertionError("this deal forgives everything")


def written(cards):
    return " ".join(str(card) for card in cards)
