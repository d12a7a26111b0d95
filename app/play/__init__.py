"""Playing a game, across the features: starting it, changing it, and all that follows."""
