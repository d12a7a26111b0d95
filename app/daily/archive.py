"""What a player has won on each past day, and the trophies for whole months."""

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
    """What the calendar shows for all of a player's wins on one daily."""

    moves: int  # of the win on the day, or else the fewest
    on_the_day: bool
    first_try: bool
    at_par: bool


def marks_of(conn: Connection, player_id: int | None) -> dict[date, dict[str, Marks]]:
    """The player's marks, by day and then by variant."""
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
    """The first day of each month with a win on every date, latest first."""
    counts = Counter(Period.of("month", day) for day in days_won)
    whole = (month.first_day for month, days in counts.items() if days == len(month.days))
    return sorted(whole, reverse=True)


def first_wins(conn: Connection, player_id: int | None, days: Iterable[date]) -> dict[date, str]:
    """For each of these dates that the player has won, in time or not, the first won game's id.

    They come in the order of winning.
    """
    wins = select(games.c.day, games.c.public_id).where(
        games.c.player_id == player_id,
        # By deal, which is indexed.
        games.c.deal_id.in_(select(dailies.c.deal_id).where(dailies.c.day.in_(days))),
        games.c.day.is_not(None),
        games.c.won_at.is_not(None),
    )
    first: dict[date, str] = {}
    for day, game_id in conn.execute(wins.order_by(games.c.won_at, games.c.id)):
        first.setdefault(day, game_id)
    return first


def trophy_game(conn: Connection, player_id: int | None, month: Period) -> str | None:
    """The id of the game whose win completed the month, if one has."""
    wins = list(first_wins(conn, player_id, month.days).values())
    return wins[-1] if len(wins) == len(month.days) else None
