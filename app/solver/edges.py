"""The graph on which moves are counted. An edge is "turn until a card shows, then remove it".

Two kinds of step are left out, as they gain nothing. A King on the deck is never turned: removing
it costs the same one move. A face-up card is not turned to be taken from the waste straight away.
"""

from collections import defaultdict
from typing import NamedTuple

from app.engine.deal import Deal
from app.solver.clearings import NO_CARD
from app.solver.pile import Pairing, Pile
from app.solver.shape_bounds import ShapeBounds
from app.solver.shapes import bits_in
from app.solver.states import CARDS, DECK_SHIFT, ONE_RECYCLE, SHAPE_SHIFT

# What to add to the state; the moves that it takes; those plus the removals still to come.
# A plain tuple, as a named one takes several times as long to make.
Edge = tuple[int, int, int]


class Front(NamedTuple):
    """What all the states that differ only in their waste have in common."""

    edges: list[Edge]  # those that take nothing from the waste, and do not recycle
    takeable: int  # the cards that could leave from the top of the waste
    recycle: Edge  # turning the rest and recycling, if the waste were empty


class _Layout(NamedTuple):
    removals: int
    wins: list[Edge]
    wanted: int
    edges_by_card: dict[int, list[Edge]]  # the layout's part of an edge that takes this pile card


class Edges:
    def __init__(self, deal: Deal, pile: Pile, shape_bounds: ShapeBounds) -> None:
        self._shape_bounds = shape_bounds
        self._kings = pile.kings
        self._is_face_up = deal.variant.deck_is_face_up
        self._recycle_price = ONE_RECYCLE if deal.passes else 0
        self._partners = {
            1 << index: shape_bounds.partners_of(card) for index, card in enumerate(pile.cards)
        }
        self._layouts: dict[int, _Layout] = {}
        self._neighbours_by_deck: dict[int, list[tuple[int, int]]] = {}

    def front(self, state: int) -> Front:
        deck = state >> DECK_SHIFT & CARDS
        removals, wins, wanted, edges_by_card = self._layout(state >> SHAPE_SHIFT)
        edges = wins.copy()
        not_kings = ~self._kings
        turns_to_show = 0 if self._is_face_up else 1
        cards = deck & wanted
        while cards:
            card = cards & -cards
            cards ^= card
            passed = deck & card - 1
            turns = passed.bit_count() + turns_to_show
            pile_change = (passed & not_kings) - ((passed | card) << DECK_SHIFT)
            for change, moves, at_least in edges_by_card[card]:
                edges.append((change + pile_change, moves + turns, at_least + turns))
        takeable = wanted | self._kings
        if self._is_face_up:
            for change, moves in self._neighbours(deck):
                edges.append((change, moves, moves + removals))
            takeable |= self._partners.get(self._first_to_pair(deck), 0)
        turns = deck.bit_count()
        change = -((deck & self._kings) << DECK_SHIFT) - self._recycle_price
        return Front(edges, takeable, (change, turns, turns + removals))

    def from_waste(self, state: int, top: int) -> list[Edge]:
        """The edges that take the waste's top card."""
        removals, _, _, edges_by_card = self._layout(state >> SHAPE_SHIFT)
        if top & self._kings:
            return [(-top, 1, 1 + removals)]
        edges = []
        for change, moves, at_least in edges_by_card.get(top, ()):
            edges.append((change - top, moves, at_least))
        deck = state >> DECK_SHIFT & CARDS
        if self._is_face_up and (partner := self._first_to_pair(deck) & self._partners[top]):
            leaving = deck & 2 * partner - 1
            moves = leaving.bit_count()
            edges.append((-top - (leaving << DECK_SHIFT), moves, moves + removals))
        return edges

    def pairings(self, before: int, after: int) -> list[Pairing]:
        """What the edge between two states removes, apart from Kings in layout and deck."""
        kept = after | after >> DECK_SHIFT
        cards = (before | before >> DECK_SHIFT & ~self._kings) & CARDS & ~kept
        shape, shape_after = before >> SHAPE_SHIFT, after >> SHAPE_SHIFT
        if shape == shape_after:
            return [Pairing(0, cards)] if cards else []
        return next(
            clearing.pairings(cards)
            for rank, clearing in self._shape_bounds.clearings(shape)
            if clearing.shape_after == shape_after
            and (cards & self._shape_bounds.cards_of[rank] if clearing.slot else not cards)
        )

    def _first_to_pair(self, deck: int) -> int:
        cards = deck & ~self._kings
        return cards & -cards

    def _layout(self, shape: int) -> _Layout:
        layout = self._layouts.get(shape)
        if layout is None:
            shape_bounds = self._shape_bounds
            by_rank = defaultdict[int, list[Edge]](list)
            for rank, (pairs, slot, after) in shape_bounds.clearings(shape):
                moves = len(pairs) + bool(slot)
                at_least = moves + shape_bounds.of(after).removals
                by_rank[rank].append((after - shape << SHAPE_SHIFT, moves, at_least))
            by_card = {
                1 << index: edges
                for rank, edges in by_rank.items()
                for index in bits_in(shape_bounds.cards_of[rank])
            }
            layout = _Layout(
                shape_bounds.of(shape).removals, by_rank[NO_CARD], sum(by_card), by_card
            )
            self._layouts[shape] = layout
        return layout

    def _neighbours(self, deck: int) -> list[tuple[int, int]]:
        """The change and the moves of each `d+w` of two cards that are still in the deck."""
        neighbours = self._neighbours_by_deck.get(deck)
        if neighbours is None:
            neighbours = self._neighbours_by_deck[deck] = []
            turned = 0
            first = self._first_to_pair(deck)
            while second := self._first_to_pair(deck & -2 * first):
                if second & self._partners[first]:
                    leaving = deck & 2 * second - 1
                    neighbours.append((turned - (leaving << DECK_SHIFT), leaving.bit_count()))
                turned |= first
                first = second
        return neighbours
