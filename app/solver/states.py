"""A position packed into one number, for the search that counts moves.

From its low end a *state* holds the waste and the deck, as masks of a `Pile`'s cards, then the
recycles left and the settled shape. All but the waste is the state's *front*.
"""

from app.engine.position import Position
from app.solver.pile import Pile
from app.solver.shapes import Shapes

DECK_SHIFT = 27  # the most cards that a pile can have
CARDS = (1 << DECK_SHIFT) - 1
ONE_RECYCLE = 1 << 2 * DECK_SHIFT
RECYCLES = 3 * ONE_RECYCLE
SHAPE_SHIFT = RECYCLES.bit_length()

NEVER = 1000  # more moves than any shortest line has: no removal needs more than a pass of turns


def state_of(position: Position, pile: Pile, shapes: Shapes) -> int:
    """With endless passes there is one recycle left, which is never used up."""
    passes = position.deal.passes
    recycles = passes - 1 - position.recycles if passes else 1
    waste = pile.held & (1 << pile.cursor) - 1
    deck = pile.held ^ waste
    shape = shapes.settle(position.shape)
    return shape << SHAPE_SHIFT | recycles * ONE_RECYCLE | deck << DECK_SHIFT | waste
