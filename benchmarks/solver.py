"""CPU time of the solver, on seeded shuffles that are not filtered in any way."""

import time
from collections.abc import Callable
from random import Random
from statistics import mean

from app.engine.deal import Deal
from app.engine.heart import HEART
from app.engine.position import start
from app.engine.pyramid import PYRAMID
from app.engine.variant import Variant
from app.solver.kindness import kindness
from app.solver.solve import solve
from benchmarks.figures import percentile, report

SEED = 2026


def shuffles(variant: Variant, passes: int | None, count: int) -> list[Deal]:
    rng = Random(SEED)
    return [Deal.shuffled(variant, passes, rng) for _ in range(count)]


def measure(
    name: str, deals: list[Deal], work: Callable[[Deal], object], mean_goal: float | None = None
) -> None:
    times = []
    for deal in deals:
        began = time.process_time()
        work(deal)
        times.append((time.process_time() - began) * 1000)
    report(f"{name}: mean of {len(deals)}", mean(times), "ms", mean_goal)
    report(f"{name}: p99", percentile(times, 0.99), "ms")


def verdict(deal: Deal) -> object:
    return solve(start(deal))


def main() -> None:
    measure("Pyramid verdict, 3 passes", shuffles(PYRAMID, 3, 1000), verdict, 10)
    measure("Pyramid verdict, 1 pass", shuffles(PYRAMID, 1, 500), verdict, 100)
    measure("Heart verdict", shuffles(HEART, None, 1000), verdict, 10)
    measure("Heart kindness", shuffles(HEART, None, 1000), kindness)


if __name__ == "__main__":
    main()
