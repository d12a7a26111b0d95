"""Live races: rooms, the races in them, and computer rivals."""
