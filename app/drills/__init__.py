"""Drills from a player's own losses, and what their games say about their play."""
