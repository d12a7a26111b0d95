"""Explains why a game was lost. Separate from `coach` so that `games` can import it."""
