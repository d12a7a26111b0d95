"""Leagues: private groups with their own leaderboards for the daily deals."""
