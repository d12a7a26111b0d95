"""The graph for the shortest-win search: positions packed into integers, and their edges.

A *state* has these fields, from its highest bits to its lowest. The example is a first pass of
Pyramid with slots 0 to 2 left, 5d in the waste, and 2c 3c 7s in the deck:

    bits     field           example
    62 up    shape           0b111    the occupied slots, after removing any free King
    61       recycling       0        set after a recycle, until `cancel_or_keep` has finished
    56-60    fixed prefix    0        leading cards that cannot cancel; see `cancelling.py`
    54-55    recycles left   2
    27-53    deck            0b1110   cards 1 to 3 of the `Pile` (waste and deck in one sequence)
    0-26     waste           0b0001   card 0 of the `Pile`

An *edge* is "turn until a card shows, then remove it", or "turn the rest and recycle". It is stored
as the difference between two states, so following it is one addition.

Steps that gain nothing have no edge. A King on the deck is never turned, as removing it costs the
same one move. A face-up card is not turned just to be taken from the waste. Pairs of a deck card
and a waste card are removed later, for free, which `cancelling.py` explains.
"""

from itertools import pairwise
from operator import itemgetter

from app.engine.deal import Deal
from app.engine.position import Position
from app.solver.cancelling import Cancelling
from app.solver.pile import Pairing, Pile
from app.solver.shape_bounds import ShapeBounds
from app.solver.shapes import Shapes, bits_in, pairings_of

DECK_SHIFT = 27  # the most cards that a pile can have
CARDS = (1 << DECK_SHIFT) - 1
ONE_RECYCLE = 1 << 2 * DECK_SHIFT
RECYCLES = 3 * ONE_RECYCLE
TWO_RECYCLES = 2 * ONE_RECYCLE
PREFIX_SHIFT = RECYCLES.bit_length()
FIXED_PREFIX = 31 << PREFIX_SHIFT
PILES = FIXED_PREFIX | CARDS << DECK_SHIFT | CARDS
RECYCLING = 1 << FIXED_PREFIX.bit_length()
SHAPE_SHIFT = RECYCLING.bit_length()
ONE_SLOT = 1 << SHAPE_SHIFT

# The types below are plain tuples, because named tuples are several times slower to create.

# (what to add to the state, the moves it takes, those plus the fewest removals still to come)
Edge = tuple[int, int, int]
# (edges that take a deck card or win, {waste card: edges that take it}, and then the three fields
# of the recycle's `Edge`, computed for an empty waste)
DeckEdges = tuple[list[Edge], dict[int, list[Edge]], int, int, int]
# (a buried waste card that cancelling uncovers, what to add to the state, the moves it takes)
Dig = tuple[int, int, int]
# For one shape: (its fewest removals, edges that win with no pile card, a mask of the pile cards
# that it can use, {card: edges that take that card from the top of the waste})
_ShapeEdges = tuple[int, list[Edge], int, dict[int, list[Edge]]]


def state_of(position: Position, pile: Pile, shapes: Shapes, cancelling: Cancelling) -> int:
    """Packs a position into a state. Unlimited passes are stored as one recycle, never spent."""
    passes = position.deal.passes
    recycles = passes - 1 - position.recycles if passes else 1
    waste = pile.held & (1 << pile.cursor) - 1
    deck = pile.held ^ waste
    shape = shapes.without_kings(position.shape)
    # The shortest prefix that stops this waste from cancelling, so that searches share states.
    fixed_prefix = cancelling.second_cards(waste).bit_length()
    state = shape << SHAPE_SHIFT | fixed_prefix << PREFIX_SHIFT
    return state | recycles * ONE_RECYCLE | deck << DECK_SHIFT | waste


class Edges:
    """Generates the edges out of a state, and converts a path of states back to removals."""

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
        self._edges_by_shape: dict[int, _ShapeEdges] = {}

    def deck_edges(self, state: int) -> DeckEdges:
        """Returns the edge data that does not depend on the waste, so that states can share it."""
        deck = state >> DECK_SHIFT & CARDS
        shape = state >> SHAPE_SHIFT
        shape_edges = self._edges_by_shape.get(shape) or self._shape_edges(shape)
        removals, wins, wanted, edges_by_card = shape_edges
        edges = wins.copy()
        not_kings = ~self._kings
        turns_to_show = 0 if self._is_face_up else 1
        cards = deck & wanted
        while cards:
            card = cards & -cards
            cards ^= card
            passed = deck & card - 1
            turns = passed.bit_count() + turns_to_show
            # Move the turned cards and this one to the waste, where the edge takes it from. Kings
            # that were passed are removed instead.
            pile_change = (passed & not_kings | card) - ((passed | card) << DECK_SHIFT)
            for change, moves, at_least in edges_by_card[card]:
                edges.append((change + pile_change, moves + turns, at_least + turns))
        change = self._recycle - ((deck & self._kings) << DECK_SHIFT)
        turns = deck.bit_count()
        return edges, edges_by_card, change, turns, turns + removals

    def digs(self, piles: int) -> list[Dig]:
        """Returns the ways to expose a deeper waste card. `piles` is `state & PILES`."""
        waste = piles & CARDS
        deck = piles >> DECK_SHIFT & CARDS
        digs = []
        for waste_left, deck_left in self._cancelling.uncovered(waste, deck, piles >> PREFIX_SHIFT):
            change = waste_left - waste + (deck_left - deck << DECK_SHIFT)
            digs.append((1 << waste_left.bit_length() - 1, change, (deck ^ deck_left).bit_count()))
        return digs

    def cancel_or_keep(self, state: int) -> list[Edge]:
        """Returns a recycling state's free edges: keep its first undecided pair, or cancel it."""
        second_cards = self._cancelling.second_cards
        deck = state >> DECK_SHIFT & CARDS
        fixed_prefix = (state & FIXED_PREFIX) >> PREFIX_SHIFT
        done = -RECYCLING - (state & FIXED_PREFIX)
        pair = self._cancelling.first_pair(deck, fixed_prefix)
        if not pair:
            return [(done, 0, 0)]
        decided = pair.bit_length()
        # Advance the fixed prefix past this pair if more pairs follow; else finish the recycle.
        advance = decided - fixed_prefix << PREFIX_SHIFT
        keep = advance if second_cards(deck) >> decided else done
        cancel = advance if second_cards(deck ^ pair) >> decided else done
        return [(keep, 0, 0), (cancel - (pair << DECK_SHIFT), 0, 0)]

    def pairings(self, states: list[int]) -> list[Pairing]:
        """Returns a path's removals in order of play, except for Kings in the layout and deck."""
        # A cancelled pair appears in the path later than it must be played, so each removal gets a
        # sort key: (pass, the bit of the deck's top card at that time, 1 for a cancelled pair).
        timed = []
        recycles = 0
        for before, after in pairwise(state for state in states if not state & RECYCLING):
            kept = after | after >> DECK_SHIFT
            cards = (before | before >> DECK_SHIFT & ~self._kings) & CARDS & ~kept
            shape, shape_after = before >> SHAPE_SHIFT, after >> SHAPE_SHIFT
            is_recycle = shape == shape_after and not cards & self._kings
            # Of the cards that left, the edge took the earliest. The others cancelled in pairs.
            taken = 0 if is_recycle else cards & -cards
            fixed_prefix = (before & FIXED_PREFIX) >> PREFIX_SHIFT
            for pair in self._cancelling.pairs(cards ^ taken, fixed_prefix):
                timed.append(((recycles, pair & pair - 1, 1), Pairing(0, pair)))
            if is_recycle:
                recycles += 1
            else:
                deck = after >> DECK_SHIFT & CARDS | CARDS + 1  # an empty deck sorts last
                time = (recycles, deck & -deck, 0)
                timed += [(time, each) for each in self._edge_pairings(taken, shape, shape_after)]
        return [pairing for _, pairing in sorted(timed, key=itemgetter(0))]

    def _edge_pairings(self, card: int, shape: int, shape_after: int) -> list[Pairing]:
        if shape == shape_after:
            return [Pairing(0, card)]
        return next(
            pairings_of(pairs, slot, card)
            for rank, (pairs, slot, after), _ in self._shape_bounds.macro_moves(shape)
            if after == shape_after
            and (card & self._shape_bounds.cards_of[rank] if slot else not card)
        )

    def _shape_edges(self, shape: int) -> _ShapeEdges:
        wins = []
        by_card: dict[int, list[Edge]] = {}
        for rank, (pairs, slot, after), later_removals in self._shape_bounds.macro_moves(shape):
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
        edges = self._edges_by_shape[shape] = (removals, wins, wanted, by_card)
        return edges


def edges_after_digs(digs: list[Dig], edges_by_card: dict[int, list[Edge]]) -> list[Edge]:
    """Returns the edges that expose a buried waste card and then remove it."""
    edges = []
    for card, pile_change, turns in digs:
        for change, moves, at_least in edges_by_card.get(card, ()):
            edges.append((change + pile_change, moves + turns, at_least + turns))
    return edges
