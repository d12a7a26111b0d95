"""Percentiles, and the line in which a figure is reported against its goal."""

import math
from collections.abc import Sequence


def percentile(samples: Sequence[float], share: float) -> float:
    """By nearest rank, so the answer is always a value that was measured."""
    return sorted(samples)[math.ceil(share * len(samples)) - 1]


def report(
    name: str, value: float, unit: str, most: float | None = None, *, least: float | None = None
) -> None:
    goal = least if most is None else most
    is_met = (most is None or value <= most) and (least is None or value >= least)
    verdict = "" if goal is None else f"goal {goal:g}: {'met' if is_met else 'MISSED'}"
    print(f"{name:<58}{value:>10.4g} {unit:<4}{verdict}", flush=True)
