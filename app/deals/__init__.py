"""Checked deals: finding them, storing them, and the processes that search."""
