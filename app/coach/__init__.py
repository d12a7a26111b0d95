"""What the solver can tell a player: hints, rewind and the review of a game."""
