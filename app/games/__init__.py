"""Stored games: their state, storage and API view. A game is a deal plus the steps played."""
