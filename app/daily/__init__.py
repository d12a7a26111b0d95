"""The daily deal: attempts, results, leaderboards, standings, medals and streaks."""
