"""Puzzles and lessons: positions to solve, in which every step is judged."""
