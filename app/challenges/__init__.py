"""Challenges: a won game that friends try to beat, at any time."""
