"""A game is a deal plus a line: starting one, playing it, and showing it."""
