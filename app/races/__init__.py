"""Live races: rooms, the race in each, and the news of it."""
