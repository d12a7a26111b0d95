"""The coach as a player meets it: over HTTP, on a server with its background work on."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count, islice
from random import Random
from statistics import median
from typing import Any

import httpx

from app.db.database import Database
from app.engine.deal import Deal
from app.engine.position import start
from app.engine.rules import replay
from app.engine.steps import Line, count_moves, parse_line
from app.engine.variants import HEART, PYRAMID, VARIANTS, Variant
from app.settings import read_database_url
from app.solver.plain_player import plain_game, play_plainly
from app.solver.solve import solve
from benchmarks.figures import percentile, report
from benchmarks.live_site import empty_database, live_site, until_idle
from benchmarks.stored_games import store_losses, store_scores

SEED = 2026
KINDS = {"Pyramid, 3 passes": (PYRAMID, 3), "Pyramid, 1 pass": (PYRAMID, 1), "Heart": (HEART, None)}
HINTS = 100
REVIEWS = 15
LOSSES = 100
PUZZLES = 60
DRILLS = 40
STORED_GAMES = 10_000
PUZZLE_GAP_SECONDS = 0.5
REVIEWED_MOVES = range(55, 66)

Game = dict[str, Any]


def winnable_deals(variant: Variant, passes: int | None) -> Iterator[Deal]:
    rng = Random(SEED)
    shuffles = (Deal.shuffled(variant, passes, rng) for _ in count())
    return (deal for deal in shuffles if solve(start(deal)))


def post(client: httpx.Client, path: str, **body: object) -> Game:
    answer: Game = client.post(path, json=body).raise_for_status().json()
    return answer


def begin(client: httpx.Client, deal: Deal) -> Game:
    return post(client, "/games", variant=deal.variant.name, passes=deal.passes, deal=str(deal))


def play(client: httpx.Client, game: Game, step: str) -> Game:
    return post(client, f"/games/{game['id']}/steps", step=step, version=game["version"])


def measure_hints(client: httpx.Client, name: str, deals: Iterator[Deal]) -> None:
    """Each hint is the first of its game, after 4 to 30 random steps. Five games share a deal."""
    rng = Random(SEED)
    times: list[float] = []
    shortest = []
    for deal in islice(deals, HINTS // 5):
        for _ in range(5):
            game = begin(client, deal)
            for _ in range(rng.randint(4, 30)):
                game = play(client, game, rng.choice(game["legal"])) if game["legal"] else game
            hint = timed(times, client, f"/games/{game['id']}/hint", version=game["version"])
            if hint["status"] == "step":
                shortest.append(hint["shortest"])
    report(f"Hint, {name}: p95 of {len(times)}", percentile(times, 0.95), "ms", 100)
    report(f"  shortest, of the {len(shortest)} that gave a step", sum(shortest), "")


def games_to_review(variant: Variant, passes: int | None) -> Iterator[tuple[Deal, Line]]:
    rng = Random(SEED)
    for deal in winnable_deals(variant, passes):
        wins = filter(None, (play_plainly(deal, rng) for _ in range(10)))
        if line := next((win for win in wins if count_moves(win) in REVIEWED_MOVES), None):
            yield deal, line


def measure_reviews(client: httpx.Client, name: str, games: Iterator[tuple[Deal, Line]]) -> None:
    times = []
    for deal, line in islice(games, REVIEWS):
        game = begin(client, deal)
        for step in line:
            game = play(client, game, str(step))
        began = time.perf_counter()
        while "steps" not in (review := post(client, f"/games/{game['id']}/review")):
            pass
        times.append(time.perf_counter() - began)
        if sum(step["cost"] for step in review["steps"]) != review["moves"] - review["par"]:
            raise SystemExit(f"The costs of a review do not add up in {deal}")
    report(f"Review, {name}: median of {len(times)}", median(times), "s", 3)
    report(f"Review, {name}: worst", max(times), "s")


def timed(times: list[float], client: httpx.Client, path: str, **body: object) -> Game:
    began = time.perf_counter()
    answer = post(client, path, **body)
    times.append((time.perf_counter() - began) * 1000)
    return answer


def measure_whys(client: httpx.Client, name: str, deals: Iterator[Deal]) -> None:
    """Each is the rewind of a game that the plain player has lost."""
    rng = Random(SEED)
    games = ((deal, *plain_game(deal, rng)) for deal in deals)
    times: list[float] = []
    for deal, line, _ in islice((game for game in games if not game[2].is_won), LOSSES):
        path = f"/games/{begin(client, deal)['id']}"
        post(client, f"{path}/changes", version=0, changes=[{"step": str(s)} for s in line])
        if not timed(times, client, f"{path}/rewind", version=len(line))["why"]:
            raise SystemExit(f"A lost game has no why in {deal}")
    report(f"Why, {name}: p95 of {len(times)}", percentile(times, 0.95), "ms", 300)


def solve_puzzle(client: httpx.Client, game: Game, times: list[float]) -> None:
    cards = " ".join(client.get(f"/games/{game['id']}/cards").json()["cards"])
    deal = Deal.from_notation(VARIANTS[game["variant"]], cards, game["passes"])
    way = iter(solve(replay(deal, parse_line(" ".join(game["line"])))) or ())
    while game["puzzle"]["state"] == "open":
        step = {"step": str(next(way)), "version": game["version"]}
        game = timed(times, client, f"/games/{game['id']}/steps", **step)


def measure_training() -> None:
    """One player's drills, each as it was and then in disguise; and their insights."""
    with (
        empty_database("SQLite") as url,
        live_site(url) as site,
        closing(Database(read_database_url(url))) as database,
        httpx.Client(base_url=f"{site.url}/api/v1", timeout=60) as client,
    ):
        post(client, "/games", variant="heart")
        store_scores(database, 1, STORED_GAMES)
        store_losses(database, 1, 4 * DRILLS)
        while any(
            each["drills_due"] < DRILLS for each in client.get("/me/insights").json().values()
        ):
            time.sleep(1)
        until_idle(site)
        for name, variant in VARIANTS.items():
            asked: list[float] = []
            for _ in range(2 * client.get("/me/insights").json()[name]["drills_due"]):
                game = timed(
                    asked, client, "/games", variant=name, mode="puzzle", source="mistakes"
                )
                solve_puzzle(client, game, [])
            title = f"Next drill, {variant.title}: p95 of {len(asked)}"
            report(title, percentile(asked, 0.95), "ms", 50)
        answers = [client.get("/me/insights").raise_for_status() for _ in range(40)]
        times = [answer.elapsed.total_seconds() * 1000 for answer in answers]
        report(f"Insights with {STORED_GAMES:,} games: p95", percentile(times, 0.95), "ms", 100)


def measure_puzzles(client: httpx.Client, variant: Variant) -> None:
    """One player solves each at once, and asks for the next after a pause."""
    asked: list[float] = []
    judged: list[float] = []
    for _ in range(PUZZLES):
        time.sleep(PUZZLE_GAP_SECONDS if asked else 0)
        game = timed(asked, client, "/games", variant=variant.name, mode="puzzle")
        solve_puzzle(client, game, judged)
    name = variant.title
    report(f"First puzzle on an empty database, {name}", asked[0], "ms", 2000)
    report(f"Next puzzle, {name}: p95 of {PUZZLES - 1}", percentile(asked[1:], 0.95), "ms", 50)
    report(f"Puzzle step, {name}: p95 of {len(judged)}", percentile(judged, 0.95), "ms", 100)


def measure_reports(client: httpx.Client, name: str, games: Iterator[tuple[Deal, Line]]) -> None:
    times = []
    for deal, line in islice(games, REVIEWS, 2 * REVIEWS):
        path = f"/games/{begin(client, deal)['id']}"
        post(client, f"{path}/changes", version=0, changes=[{"step": str(s)} for s in line])
        began = time.perf_counter()
        while "steps" not in post(client, f"{path}/report"):
            pass
        times.append(time.perf_counter() - began)
    report(f"Report, {name}: median of {len(times)}", median(times), "s", 1)


@contextmanager
def player_of_a_new_site() -> Iterator[httpx.Client]:
    with (
        empty_database("SQLite") as database_url,
        live_site(database_url) as site,
        httpx.Client(base_url=f"{site.url}/api/v1", timeout=60) as client,
    ):
        yield client


def main() -> None:
    measure_training()
    for variant in (PYRAMID, HEART):
        with player_of_a_new_site() as client:
            measure_puzzles(client, variant)
    with player_of_a_new_site() as client:
        for name, rules in KINDS.items():
            measure_hints(client, name, winnable_deals(*rules))
        for name in ("Pyramid, 3 passes", "Heart"):
            measure_whys(client, name, winnable_deals(*KINDS[name]))
            measure_reviews(client, name, games_to_review(*KINDS[name]))
            measure_reports(client, name, games_to_review(*KINDS[name]))


if __name__ == "__main__":
    main()
