"""Percentiles, and the line in which a figure is reported against its goal."""

import math
from collections.abc import Sequence


def percentile(samples: Sequence[float], share: float) -> float:
    """By nearest rank, so the answer is always a value that was measured."""
    return sorted(samples)[math.ceil(share * len(samples)) - 1]


def report(name: str, value: float, unit: str, goal: float | None = None) -> None:
    verdict = "" if goal is None else f"goal {goal:g}: {'met' if value <= goal else 'MISSED'}"
    print(f"{name:<58}{value:>10.4g} {unit:<4}{verdict}", flush=True)
