"""Deals that are proven winnable: finding them, storing them, and spotting copies."""
