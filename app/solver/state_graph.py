"""The graph that the search for par walks: positions packed into integers, and their edges.

A *state* has these fields, from its highest bits to its lowest. The example is a first pass of
Pyramid with slots 0 to 2 left, 5d in the waste, and 2c 3c 7s in the deck:

    bits     field           example
    62 up    shape           0b111    with no free King
    61       recycling       0        set while `cancel_or_keep` decides on the pass just ended
    56-60    fixed prefix    0        see `cancelling`
    54-55    recycles left   2
    27-53    deck            0b1110   the pile's cards 1 to 3
    0-26     waste           0b0001   the pile's card 0

An *edge* is "turn until a card shows, then remove it", or "turn the rest and recycle". It is stored
as the difference between two states, so following it is one addition.

Steps that gain nothing have no edge. A King on the deck is never turned, as removing it costs the
same one move. A face-up card is not turned just to be taken from the waste. `d+w` is left to
`cancelling`.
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

# These are plain tuples, as a named one takes several times as long to make.
# (what to add to the state, the moves it takes, those plus the fewest removals still to come)
Edge = tuple[int, int, int]
# (edges that take a deck card or win, edges by the waste card that they would take, and the three
# parts of the edge that recycles, as if the waste were empty)
DeckEdges = tuple[list[Edge], dict[int, list[Edge]], int, int, int]
# (a buried waste card that cancelling uncovers, what to add to the state, the moves it takes)
Dig = tuple[int, int, int]
# (a shape's fewest removals, edges that win by pairs alone, the pile cards that it can use, edges
# by the card that they take from the top of the waste)
_Layout = tuple[int, list[Edge], int, dict[int, list[Edge]]]


def state_of(position: Position, pile: Pile, shapes: Shapes, cancelling: Cancelling) -> int:
    """Packs a position. With endless passes there is one recycle left, which is never used up."""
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

    def deck_edges(self, state: int) -> DeckEdges:
        """What all the states that differ only in their waste have in common."""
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
        for waste_left, deck_left in self._cancelling.uncovered(waste, deck, piles >> PREFIX_SHIFT):
            change = waste_left - waste + (deck_left - deck << DECK_SHIFT)
            digs.append((1 << waste_left.bit_length() - 1, change, (deck ^ deck_left).bit_count()))
        return digs

    def cancel_or_keep(self, state: int) -> list[Edge]:
        """A recycling state's edges: cancel its first undecided pair or keep it, for no move."""
        second_cards = self._cancelling.second_cards
        deck = state >> DECK_SHIFT & CARDS
        fixed_prefix = (state & FIXED_PREFIX) >> PREFIX_SHIFT
        done = -RECYCLING - (state & FIXED_PREFIX)
        pair = self._cancelling.first_pair(deck, fixed_prefix)
        if not pair:
            return [(done, 0, 0)]
        decided = pair.bit_length()
        go_on = decided - fixed_prefix << PREFIX_SHIFT
        keep = go_on if second_cards(deck) >> decided else done
        cancel = go_on if second_cards(deck ^ pair) >> decided else done
        return [(keep, 0, 0), (cancel - (pair << DECK_SHIFT), 0, 0)]

    def pairings(self, states: list[int]) -> list[Pairing]:
        """What a path removes, in the order of play, apart from Kings in the layout and deck."""
        timed = []  # keyed by pass and the deck's next card, as a `d+w` is found after its time
        recycles = 0
        for before, after in pairwise(state for state in states if not state & RECYCLING):
            kept = after | after >> DECK_SHIFT
            cards = (before | before >> DECK_SHIFT & ~self._kings) & CARDS & ~kept
            shape, shape_after = before >> SHAPE_SHIFT, after >> SHAPE_SHIFT
            is_recycle = shape == shape_after and not cards & self._kings
            taken = 0 if is_recycle else cards & -cards
            fixed_prefix = (before & FIXED_PREFIX) >> PREFIX_SHIFT
            for pair in self._cancelling.pairs(cards ^ taken, fixed_prefix):
                timed.append(((recycles, pair & pair - 1, 1), Pairing(0, pair)))
            if is_recycle:
                recycles += 1
            else:
                deck = after >> DECK_SHIFT & CARDS | CARDS + 1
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

    def _layout(self, shape: int) -> _Layout:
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
        layout = self._layouts[shape] = (removals, wins, wanted, by_card)
        return layout


def edges_after_digs(digs: list[Dig], edges_by_card: dict[int, list[Edge]]) -> list[Edge]:
    """The edges that uncover a buried waste card and take it."""
    edges = []
    for card, pile_change, turns in digs:
        for change, moves, at_least in edges_by_card.get(card, ()):
            edges.append((change + pile_change, moves + turns, at_least + turns))
    return edges
