"""Accounts: signing up and in, getting back in, and moving or removing what a player has."""
