"""Generates and stores deals that are proven winnable, and detects copies of them."""
