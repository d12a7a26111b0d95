"""Runs solver searches in subprocesses, with time limits, queueing and rate limits."""
