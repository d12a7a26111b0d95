"""A position packed into one number, for the search that counts moves.

From its low end a *state* holds the waste and the deck, as masks of a `Pile`'s cards, then the
recycles left, the number of sealed places (see `cancelling`), whether it is recycling, and the
settled shape. All but the waste is the state's *front*.
"""

from app.engine.position import Position
from app.solver.cancelling import Cancelling
from app.solver.pile import Pile
from app.solver.shapes import Shapes

DECK_SHIFT = 27  # the most cards that a pile can have
CARDS = (1 << DECK_SHIFT) - 1
ONE_RECYCLE = 1 << 2 * DECK_SHIFT
RECYCLES = 3 * ONE_RECYCLE
TWO_RECYCLES = 2 * ONE_RECYCLE
SEALED_SHIFT = RECYCLES.bit_length()
SEALED = 31 << SEALED_SHIFT
PILES = SEALED | CARDS << DECK_SHIFT | CARDS
# Set from a recycle until the search has chosen which pairs of the pass before it cancel.
RECYCLING = 1 << SEALED.bit_length()
SHAPE_SHIFT = RECYCLING.bit_length()
ONE_SLOT = 1 << SHAPE_SHIFT

NEVER = 1000  # more moves than any shortest line has: no removal needs more than a pass of turns


def state_of(position: Position, pile: Pile, shapes: Shapes, cancelling: Cancelling) -> int:
    """With endless passes there is one recycle left, which is never used up."""
    passes = position.deal.passes
    recycles = passes - 1 - position.recycles if passes else 1
    waste = pile.held & (1 << pile.cursor) - 1
    deck = pile.held ^ waste
    shape = shapes.settle(position.shape)
    # Enough that no cards of this waste cancel each other, and no more, so that searches meet.
    sealed = cancelling.seconds(waste).bit_length()
    state = shape << SHAPE_SHIFT | sealed << SEALED_SHIFT
    return state | recycles * ONE_RECYCLE | deck << DECK_SHIFT | waste
