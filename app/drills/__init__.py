"""Drills (puzzles made from a player's own mistakes), and statistics on how they play."""
