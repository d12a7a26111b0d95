"""CPU time and memory of the solver: on seeded shuffles that are not filtered in any way, and on
the reference deals, which are not part of the project."""

import os
import time
import tracemalloc
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from random import Random
from statistics import mean, median
from typing import TypeVar

from app.engine.deal import Deal
from app.engine.position import start
from app.engine.rules import apply, legal_steps
from app.engine.steps import Line, count_moves
from app.engine.variants import HEART, PYRAMID, VARIANTS, Variant
from app.solver.evaluation import evaluate_line
from app.solver.kindness import kindness
from app.solver.plain_player import play_plainly
from app.solver.solve import shortest_win, solve
from app.solver.why import find_loss
from benchmarks.figures import percentile, report

SEED = 2026
REVIEWS = 21
RANDOM_STEPS = 25
RANDOM_GAMES = 20

CHECKOUT = Path(__file__).resolve().parents[1]
REFERENCE_DEALS = Path(os.environ.get("REFERENCE_DEALS", CHECKOUT.parent / "shared" / "data"))

Case = TypeVar("Case")


def shuffles(variant: Variant, passes: int | None, count: int) -> list[Deal]:
    rng = Random(SEED)
    return [Deal.shuffled(variant, passes, rng) for _ in range(count)]


def milliseconds(work: Callable[[Case], object], cases: Iterable[Case]) -> list[float]:
    times = []
    for case in cases:
        began = time.process_time()
        work(case)
        times.append((time.process_time() - began) * 1000)
    return times


def measure(
    name: str,
    deals: list[Deal],
    work: Callable[[Deal], object],
    mean_goal: float | None = None,
    p99_goal: float | None = None,
    tail: str = "p99",
) -> Deal:
    """Reports the times and returns the slowest deal. Of under 100, the p99 is the worst."""
    times = milliseconds(work, deals)
    report(f"{name}: mean of {len(deals)}", mean(times), "ms", mean_goal)
    report(f"{name}: {tail}", percentile(times, 0.99), "ms", p99_goal)
    return deals[times.index(max(times))]


def verdict(deal: Deal) -> Line | None:
    return solve(start(deal))


def par(deal: Deal) -> Line | None:
    return verdict(deal) and shortest_win(start(deal))


def measure_reviews(variant: Variant) -> None:
    """Evaluates every position of games that the plain player won."""
    rng = Random(SEED)
    deals = shuffles(variant, variant.default_passes, 1000)
    played = ((deal, play_plainly(deal, rng)) for deal in deals)
    games = list(islice(((deal, line) for deal, line in played if line), REVIEWS))
    times = milliseconds(lambda game: list(evaluate_line(*game, {})), games)
    moves = median(count_moves(line) for _, line in games)
    name = f"{variant.name.title()} reviews, wins of about {moves} moves"
    report(f"{name}: median of {len(games)}", median(times) / 1000, "s", 3)
    report(f"{name}: worst", max(times) / 1000, "s")


def random_line(deal: Deal, rng: Random) -> Line:
    position = start(deal)
    line: Line = ()
    while len(line) < RANDOM_STEPS and (steps := legal_steps(position)):
        line += (rng.choice(steps),)
        position = apply(position, line[-1])
    return line


def review(deal: Deal, line: Line) -> None:
    """Evaluates every position, and finds why the game was lost if it was."""
    list(evaluate_line(deal, line, {}))
    find_loss(start(deal), line)


def measure_slow_reviews() -> None:
    path = REFERENCE_DEALS / "slow-reviews.txt"
    if not path.exists():
        print(f"Skipped the slow reviews: set REFERENCE_DEALS to the folder with {path.name}")
        return
    games = []
    for row in path.read_text().splitlines():
        name, cards = row.split(maxsplit=1)
        deal = Deal.from_notation(VARIANTS[name], cards, VARIANTS[name].default_passes)
        games += [(deal, random_line(deal, Random(seed))) for seed in range(RANDOM_GAMES)]
    times = milliseconds(lambda game: review(*game), games)
    name = f"Slow deals' reviews, {RANDOM_STEPS} random steps"
    report(f"{name}: median of {len(games)}", median(times) / 1000, "s")
    report(f"{name}: worst", max(times) / 1000, "s", 5)


def peak_megabytes(deal: Deal) -> float:
    tracemalloc.start()
    par(deal)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    measure("Pyramid verdict, 3 passes", shuffles(PYRAMID, 3, 1000), verdict, 3, 40)
    measure("Pyramid verdict, 1 pass", shuffles(PYRAMID, 1, 500), verdict, 15, 150)
    measure("Heart verdict", shuffles(HEART, None, 1000), verdict, 10)
    measure("Heart kindness", shuffles(HEART, None, 1000), kindness)
    winnable_hearts = list(islice(filter(verdict, shuffles(HEART, None, 1000)), 45))
    slowest = [
        measure("Pyramid par, 3 passes", shuffles(PYRAMID, 3, 500), par, 80, 700),
        measure("Pyramid par, 1 pass", shuffles(PYRAMID, 1, 500), par),
        measure("Heart par, winnable deals", winnable_hearts, par, 200, 1500, tail="worst"),
    ]
    measure_reviews(PYRAMID)
    measure_reviews(HEART)
    report("Peak memory of the slowest par searches", max(map(peak_megabytes, slowest)), "MB", 300)
    measure_slow_reviews()


if __name__ == "__main__":
    main()
