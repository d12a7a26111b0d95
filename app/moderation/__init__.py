"""Reports of names, and the log of what was done to a player."""
