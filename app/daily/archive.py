"""Reads a player's past daily wins, for the calendar page and its monthly trophies.

A trophy is earned by winning a daily of every date in a month, on time or later.
"""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from sqlalchemy import Connection, case, func, select

from app.calendar import Period
from app.daily.tables import dailies, results
from app.deals.tables import deals
from app.games.help import AT_PAR, FIRST_TRY
from app.games.tables import games


class Marks(NamedTuple):
    """A summary of a player's wins on one daily, as the calendar page shows it."""

    moves: int  # of the on-time result if there is one, or else of the shortest win
    on_the_day: bool  # won before the daily closed
    first_try: bool
    at_par: bool  # won without help in the fewest possible moves


def marks_of(conn: Connection, player_id: int | None) -> dict[date, dict[str, Marks]]:
    """Returns the player's marks, keyed by day and then by variant."""
    on_time = (
        select(dailies.c.day, dailies.c.variant, results.c.moves)
        .join_from(results, dailies)
        .where(results.c.player_id == (player_id or 0), ~results.c.late)
    )
    on_the_day = {(day, variant): moves for day, variant, moves in conn.execute(on_time)}
    wins = (
        select(
            games.c.day,
            deals.c.variant,
            func.min(games.c.moves),
            func.count(case((FIRST_TRY, 1))),
            func.count(case((AT_PAR, 1))),
        )
        .join_from(games, deals)
        .where(
            games.c.player_id == player_id, games.c.day.is_not(None), games.c.won_at.is_not(None)
        )
        .group_by(games.c.day, deals.c.variant)
    )
    marks: dict[date, dict[str, Marks]] = {}
    for day, variant, moves, first_tries, pars in conn.execute(wins):
        result = on_the_day.get((day, variant))
        won = Marks(result or moves, result is not None, first_tries > 0, pars > 0)
        marks.setdefault(day, {})[variant] = won
    return marks


def complete_months(days_won: Iterable[date]) -> list[date]:
    """Returns the first day of each month that has a win on every date, latest first."""
    counts = Counter(Period.of("month", day) for day in days_won)
    whole = (month.first_day for month, days in counts.items() if days == len(month.days))
    return sorted(whole, reverse=True)


def first_wins(conn: Connection, player_id: int | None, days: Iterable[date]) -> dict[date, str]:
    """Maps each of these dates to the public id of the player's first win on it, if any.

    Wins after the deadline count too. The dict is in the order of winning.
    """
    wins = select(games.c.day, games.c.public_id).where(
        games.c.player_id == player_id,
        # Filter by deal rather than by day, to use an index.
        games.c.deal_id.in_(select(dailies.c.deal_id).where(dailies.c.day.in_(days))),
        games.c.day.is_not(None),
        games.c.won_at.is_not(None),
    )
    first: dict[date, str] = {}
    for day, game_id in conn.execute(wins.order_by(games.c.won_at, games.c.id)):
        first.setdefault(day, game_id)
    return first


def trophy_game(conn: Connection, player_id: int | None, month: Period) -> str | None:
    """Returns the public id of the game whose win completed the month, if it is complete."""
    wins = list(first_wins(conn, player_id, month.days).values())
    return wins[-1] if len(wins) == len(month.days) else None
