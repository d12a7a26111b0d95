"""Leagues: private groups with their own tables of the daily deals."""
