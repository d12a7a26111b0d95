"""Exact search over the engine's positions: pure, and free of I/O and clocks.

`solve` has the entry points. The searches keep sets as bit masks in plain integers:

- A *shape* is the layout's slots that still hold a card. Bit n is slot n.
- The *pile* is the waste and the deck as one sequence. Bit n is the nth card that a pass shows.

Three idioms recur. `mask & -mask` is the lowest bit of a mask, `mask & bit - 1` is all that lies
below a bit, and `mask & -2 * bit` is all that lies above it.
"""
