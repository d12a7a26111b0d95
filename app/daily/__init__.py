"""The daily deal: its day, its results, the leaderboard and the streak."""
