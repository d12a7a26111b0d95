"""Accounts: sign-up, sign-in and recovery, and merging, exporting or erasing a player."""
