"""Exact solvers for both games, free of I/O and clocks. `solve.py` has the entry points.

The searches keep sets as bit masks in plain integers:

- A *shape* is the layout's slots that still hold a card. Bit n is slot n.
- The *pile* is the waste and the deck as one sequence. Bit n is the nth card that a pass shows.

Three idioms recur. With mask = 0b10110 and bit = 0b00100:

    mask & -mask      0b00010   the lowest set bit
    mask & bit - 1    0b00010   the bits below `bit`
    mask & -2 * bit   0b10000   the bits above `bit`
"""
