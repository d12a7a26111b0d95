"""Runs the solver in other processes, within limits."""
