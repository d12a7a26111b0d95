"""The graph on which moves are counted. An edge is "turn until a card shows, then remove it".

Two kinds of step are left out, as they gain nothing. A King on the deck is never turned: removing
it costs the same one move. A face-up card is not turned to be taken from the waste straight away.
And `d+w` is no edge of its own: see `cancelling`.
"""

from itertools import pairwise
from operator import itemgetter

from app.engine.deal import Deal
from app.solver.cancelling import Cancelling
from app.solver.clearings import pairings_of
from app.solver.pile import Pairing, Pile
from app.solver.shape_bounds import ShapeBounds
from app.solver.shapes import bits_in
from app.solver.states import (
    CARDS,
    DECK_SHIFT,
    ONE_RECYCLE,
    RECYCLING,
    SEALED,
    SEALED_SHIFT,
    SHAPE_SHIFT,
)

# What to add to the state; the moves that it takes; those plus the removals still to come.
# A plain tuple, as a named one takes several times as long to make.
Edge = tuple[int, int, int]


# What all the states that differ only in their waste have in common: the edges that take nothing
# from the waste and do not recycle; the layout's part of the edges that take each card from the
# waste; and the edge that turns the rest and recycles, if the waste were empty.
Front = tuple[list[Edge], dict[int, list[Edge]], int, int, int]

# A waste card that cancelling brings to the top; what that adds to the state; and its moves.
Dig = tuple[int, int, int]

# What a shape offers: its fewest removals; the edges that win by pairs alone; the pile cards that
# it can use; and the edges that take each of those, or a King, from the top of the waste.
_Layout = tuple[int, list[Edge], int, dict[int, list[Edge]]]


class Edges:
    def __init__(
        self, deal: Deal, pile: Pile, shape_bounds: ShapeBounds, cancelling: Cancelling
    ) -> None:
        self._shape_bounds = shape_bounds
        self._kings = pile.kings
        self._is_face_up = deal.variant.deck_is_face_up
        self._recycle = -ONE_RECYCLE if deal.passes else 0
        if self._is_face_up:
            self._recycle += RECYCLING
        self._cancelling = cancelling
        self._king_bits = [1 << index for index in bits_in(pile.kings)]
        self._bits_of = [
            [1 << index for index in bits_in(cards)] for cards in shape_bounds.cards_of
        ]
        self._layouts: dict[int, _Layout] = {}

    def front(self, state: int) -> Front:
        deck = state >> DECK_SHIFT & CARDS
        shape = state >> SHAPE_SHIFT
        removals, wins, wanted, edges_by_card = self._layouts.get(shape) or self._layout(shape)
        edges = wins.copy()
        not_kings = ~self._kings
        turns_to_show = 0 if self._is_face_up else 1
        cards = deck & wanted
        while cards:
            card = cards & -cards
            cards ^= card
            passed = deck & card - 1
            turns = passed.bit_count() + turns_to_show
            pile_change = (passed & not_kings | card) - ((passed | card) << DECK_SHIFT)
            for change, moves, at_least in edges_by_card[card]:
                edges.append((change + pile_change, moves + turns, at_least + turns))
        change = self._recycle - ((deck & self._kings) << DECK_SHIFT)
        turns = deck.bit_count()
        return edges, edges_by_card, change, turns, turns + removals

    def digs(self, piles: int) -> list[Dig]:
        """The ways to bring a deeper card to the top of the waste, given a state's `PILES`."""
        waste = piles & CARDS
        deck = piles >> DECK_SHIFT & CARDS
        digs = []
        for waste_left, deck_left in self._cancelling.uncovered(waste, deck, piles >> SEALED_SHIFT):
            change = waste_left - waste + (deck_left - deck << DECK_SHIFT)
            digs.append((1 << waste_left.bit_length() - 1, change, (deck ^ deck_left).bit_count()))
        return digs

    def cancel_or_keep(self, state: int) -> list[Edge]:
        """The free edges of a state that is recycling: they decide on its first open pair."""
        seconds = self._cancelling.seconds
        deck = state >> DECK_SHIFT & CARDS
        sealed = (state & SEALED) >> SEALED_SHIFT
        done = -RECYCLING - (state & SEALED)
        pair = self._cancelling.first_pair(deck, sealed)
        if not pair:
            return [(done, 0, 0)]
        decided = pair.bit_length()
        go_on = decided - sealed << SEALED_SHIFT
        keep = go_on if seconds(deck) >> decided else done
        cancel = go_on if seconds(deck ^ pair) >> decided else done
        return [(keep, 0, 0), (cancel - (pair << DECK_SHIFT), 0, 0)]

    def pairings(self, states: list[int]) -> list[Pairing]:
        """What a path removes, in the order of play, apart from Kings in layout and deck."""
        timed = []  # each with its pass and the deck's next card, as a `d+w` is found late
        recycles = 0
        for before, after in pairwise(state for state in states if not state & RECYCLING):
            kept = after | after >> DECK_SHIFT
            cards = (before | before >> DECK_SHIFT & ~self._kings) & CARDS & ~kept
            shape, shape_after = before >> SHAPE_SHIFT, after >> SHAPE_SHIFT
            is_recycle = shape == shape_after and not cards & self._kings
            taken = 0 if is_recycle else cards & -cards
            for pair in self._cancelling.pairs(cards ^ taken, (before & SEALED) >> SEALED_SHIFT):
                timed.append(((recycles, pair & pair - 1, 1), Pairing(0, pair)))
            if is_recycle:
                recycles += 1
            else:
                deck = after >> DECK_SHIFT & CARDS | CARDS + 1
                time = (recycles, deck & -deck, 0)
                timed += [(time, each) for each in self._taking(taken, shape, shape_after)]
        return [pairing for _, pairing in sorted(timed, key=itemgetter(0))]

    def _taking(self, card: int, shape: int, shape_after: int) -> list[Pairing]:
        if shape == shape_after:
            return [Pairing(0, card)]
        return next(
            pairings_of(pairs, slot, card)
            for rank, (pairs, slot, after), _ in self._shape_bounds.clearings(shape)
            if after == shape_after
            and (card & self._shape_bounds.cards_of[rank] if slot else not card)
        )

    def _layout(self, shape: int) -> _Layout:
        wins = []
        by_card: dict[int, list[Edge]] = {}
        for rank, (pairs, slot, after), later_removals in self._shape_bounds.clearings(shape):
            change = after - shape << SHAPE_SHIFT
            if not slot:
                wins.append((change, len(pairs), len(pairs)))
            moves = len(pairs) + 1
            for card in self._bits_of[rank]:
                by_card.setdefault(card, []).append((change - card, moves, moves + later_removals))
        wanted = sum(by_card)
        removals, _ = self._shape_bounds.of(shape)
        for king in self._king_bits:
            by_card[king] = [(-king, 1, 1 + removals)]
        layout = self._layouts[shape] = (removals, wins, wanted, by_card)
        return layout


def dug_out(digs: list[Dig], edges_by_card: dict[int, list[Edge]]) -> list[Edge]:
    """The edges that dig for a card and take it."""
    edges = []
    for card, pile_change, turns in digs:
        for change, moves, at_least in edges_by_card.get(card, ()):
            edges.append((change + pile_change, moves + turns, at_least + turns))
    return edges
