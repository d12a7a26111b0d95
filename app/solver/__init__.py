"""Exact search over the engine's positions: pure, and free of I/O and clocks."""
