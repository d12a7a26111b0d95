"""Starts and plays games, and passes each change on to dailies, races, puzzles and drills."""
