"""Ranks a day's results: unassisted first, then fewer moves. Equal results share a rank."""

from collections import Counter
from collections.abc import Mapping
from itertools import accumulate
from typing import Any, TypeVar

from sqlalchemy import Connection, RowMapping, Select, case, select, true, tuple_

from app.daily.schemas import Bar, Entry, Leaderboard
from app.daily.service import Daily
from app.daily.tables import results, score_counts
from app.players.tables import players

NEIGHBOURS = 2  # entries shown on each side of the player's own
# The name for public lists (null if anonymous), and whether the site generated it for a guest.
PUBLIC_NAME = (
    case((~players.c.anonymous, players.c.name)).label("name"),
    case((~players.c.anonymous & players.c.name_key.is_(None), True), else_=False).label("made_up"),
)

Score = tuple[bool, int]  # assisted, moves: the lower the better

Comparable = TypeVar("Comparable", int, Score, tuple[int, int])
ORDER = (results.c.assisted, results.c.moves, results.c.won_at, results.c.id)


def leaderboard_of(
    conn: Connection,
    daily: Daily,
    player_id: int | None,
    limit: int,
    offset: int = 0,
    *,
    first_try: bool = False,
) -> Leaderboard:
    """Returns one page of the day's results, and the player's own entry with its neighbours.

    With `first_try`, only wins at the first attempt are listed, and ranked among themselves.
    """
    rows = listed_results(daily)
    if first_try:
        rows = rows.where(results.c.first_try)
    page = conn.execute(rows.order_by(*ORDER).limit(limit).offset(offset)).mappings().all()
    own = None
    if player_id is not None:
        own = conn.execute(rows.where(results.c.player_id == player_id)).mappings().first()
    around = []
    if own:
        own_place = tuple(own[column.name] for column in ORDER)
        above = rows.where(tuple_(*ORDER) < own_place).order_by(*(c.desc() for c in ORDER))
        below = rows.where(tuple_(*ORDER) > own_place).order_by(*ORDER)
        around = [
            *reversed(conn.execute(above.limit(NEIGHBOURS)).mappings().all()),
            own,
            *conn.execute(below.limit(NEIGHBOURS)).mappings(),
        ]
    # Count after reading the rows, so that a concurrent win cannot produce "rank 2 of 1".
    tally = _tally(conn, daily, first_try=first_try)
    total = sum(tally.values())
    tried = max(daily.tried, total)

    def entry(row: RowMapping) -> Entry:
        return entry_in(row, tally, player_id)

    return Leaderboard(
        date=daily.day,
        par=daily.par,
        total=total,
        tried=tried,
        fewest_moves=min(tally)[1] if tally else None,
        entries=[entry(row) for row in page],
        you=entry(own) if own else None,
        around_you=[entry(row) for row in around],
        tied_with=max(tally.get(score_of(own), 0) - 1, 0) if own else 0,
        better_than=_percent_beaten(score_of(own), tally, tried) if own else None,
        histogram=_histogram(tally),
    )


def listed_results(daily: Daily) -> Select[Any]:
    """Returns a query for the daily's ranked results, with the columns that `entry_in` needs."""
    return (
        select(results, *PUBLIC_NAME)
        .outerjoin(players)
        .where(results.c.daily_id == daily.id, results.c.ranked == true())
    )


def entry_in(row: RowMapping, tally: Mapping[Score, int], player_id: int | None) -> Entry:
    """Builds an entry from a row of `listed_results`. `tally` counts the players by score."""
    return Entry(
        **row,
        rank=rank_among(score_of(row), tally),
        is_you=player_id is not None and row["player_id"] == player_id,
        has_line=row["game_id"] is not None,
    )


def others_median(conn: Connection, daily: Daily, player_id: int | None) -> tuple[int, int | None]:
    """Returns how many other players have a ranked win, and the median of their moves."""
    own = select(results.c.moves).filter_by(daily_id=daily.id, player_id=player_id, ranked=True)
    moves = Counter({bar.moves: bar.players for bar in _histogram(_tally(conn, daily))})
    moves -= Counter(conn.scalars(own))
    total = moves.total()
    for move_count, running_total in zip(moves, accumulate(moves.values()), strict=True):
        if 2 * running_total >= total:
            return total, move_count
    return 0, None


def rank_among(own: Comparable, scores: Mapping[Comparable, int]) -> int:
    """Returns a score's rank, given how many players have each score. Lower scores are better.

    Ties share a rank: with {40: 2, 45: 1}, a score of 40 ranks 1 and a score of 45 ranks 3.
    """
    return 1 + sum(count for score, count in scores.items() if score < own)


def score_of(row: RowMapping) -> Score:
    return row["assisted"], row["moves"]


def _tally(conn: Connection, daily: Daily, *, first_try: bool = False) -> dict[Score, int]:
    """Returns how many players have each score."""
    count = score_counts.c.first_tries if first_try else score_counts.c.players
    query = select(score_counts).filter_by(daily_id=daily.id).where(count > 0)
    return {score_of(row): row[count] for row in conn.execute(query).mappings()}


def _percent_beaten(own: Score, tally: dict[Score, int], tried: int) -> int | None:
    """Returns the percentage of the other players who did worse, rounded down.

    Players who tried and did not win count as worse.
    """
    as_good = sum(count for score, count in tally.items() if score <= own)
    return 100 * (tried - max(as_good, 1)) // (tried - 1) if tried > 1 else None


def _histogram(tally: dict[Score, int]) -> list[Bar]:
    by_moves: Counter[int] = Counter()
    for (_, moves), count in tally.items():
        by_moves[moves] += count
    return [Bar(moves=moves, players=count) for moves, count in sorted(by_moves.items())]
