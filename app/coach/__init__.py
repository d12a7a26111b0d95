"""Solver-backed advice for players: hints, rewind, and the review or report of a game."""
