"""Maintains aggregates, so that leaderboards and standings are read without scanning results.

The aggregates are `score_counts`, `totals` and `dailies.tried`. Every change to which results are
ranked must update them through this module, while holding the player's lock.
"""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple, Self

from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    bindparam,
    case,
    delete,
    func,
    insert,
    select,
    tuple_,
    update,
)

from app.calendar import Period
from app.daily.tables import dailies, results, score_counts, totals
from app.db.database import upsert
from app.deals.tables import deals
from app.games.tables import games
from app.players.tables import players

_INCREMENT_TRIED = (
    update(dailies).filter_by(id=bindparam("daily")).values(tried=dailies.c.tried + 1)
)
_IS_HIDDEN = select(players.c.hidden).filter_by(id=bindparam("player"))
_CAN_BE_RANKED = ~(results.c.late | results.c.void)
RANKED_RESULTS = (
    select(
        dailies.c.day,
        *results.c["player_id", "stars", "first_try", "assisted"],
        func.coalesce(results.c.moves - deals.c.par, 0).label("over_par"),
    )
    .select_from(results.join(dailies).join(deals))
    .where(results.c.ranked)
)

RankedResult = Row[*tuple[Any, ...]]


class Totals(NamedTuple):
    """A player's ranked results in a period, added up."""

    stars: int
    first_tries: int
    wins: int
    over_par: int

    @classmethod
    def of(cls, rows: Sequence[RankedResult]) -> Self:
        return cls(
            stars=sum(row.stars for row in rows),
            first_tries=sum(row.first_try for row in rows),
            wins=len(rows),
            over_par=sum(row.over_par for row in rows),
        )

    @property
    def score(self) -> int:
        """A single sort key, higher is better: stars, then first tries, then fewest over par.

        7 stars, 2 first tries and 15 over par give 7_001_999_985. A month has at most 62 results of
        2,000 moves, so no part can overflow into the next.
        """
        return self.stars * 10**9 + self.first_tries * 10**6 - self.over_par


def recount_totals(conn: Connection, player_id: int) -> None:
    """Rebuilds all of the player's weekly and monthly totals."""
    sums = _sum_by_period(conn, results.c.player_id == player_id)
    conn.execute(delete(totals).filter_by(player_id=player_id))
    _insert_totals(conn, player_id, sums)


def recount_week_and_month(conn: Connection, player_id: int, day: date) -> None:
    """Rebuilds the player's totals for the week and the month that contain the day."""
    periods = Period.both_of(day)
    days = [each for period in periods for each in period.days]
    sums = _sum_by_period(conn, results.c.player_id == player_id, dailies.c.day.in_(days))
    in_periods = tuple_(totals.c.period, totals.c.first_day).in_(periods)
    conn.execute(delete(totals).filter_by(player_id=player_id).where(in_periods))
    # Those days also fall in other weeks and months, whose sums may be incomplete.
    _insert_totals(conn, player_id, {each: sums[each] for each in periods if each in sums})


def _sum_by_period(conn: Connection, *conditions: ColumnElement[bool]) -> dict[Period, Totals]:
    by_period = defaultdict(list)
    for row in conn.execute(RANKED_RESULTS.where(*conditions)):
        for period in Period.both_of(row.day):
            by_period[period].append(row)
    return {period: Totals.of(rows) for period, rows in by_period.items()}


def _insert_totals(conn: Connection, player_id: int, sums: dict[Period, Totals]) -> None:
    rows = []
    for period, total in sums.items():
        key = {"player_id": player_id, "period": period.kind, "first_day": period.first_day}
        rows.append({**key, **total._asdict(), "score": total.score})
    if rows:
        conn.execute(insert(totals), rows)


def adjust_score_counts(conn: Connection, which: ColumnElement[bool], sign: int) -> None:
    """Adds the matching ranked results to `score_counts` (sign 1), or subtracts them (sign -1)."""
    score = (results.c.daily_id, results.c.assisted, results.c.moves)
    # Sorted, so that concurrent transactions lock rows in the same order and cannot deadlock.
    groups = (
        select(*score, func.count() * sign, func.count(case((results.c.first_try, 1))) * sign)
        .where(which, results.c.ranked)
        .group_by(*score)
        .order_by(*score)
    )
    rows = upsert(conn, score_counts).from_select(list(score_counts.c), groups)
    conn.execute(
        rows.on_conflict_do_update(
            index_elements=list(score_counts.primary_key),
            set_={
                name: score_counts.c[name] + rows.excluded[name]
                for name in ("players", "first_tries")
            },
        )
    )


def increment_tried(conn: Connection, daily_id: int) -> None:
    conn.execute(_INCREMENT_TRIED, {"daily": daily_id})


def adjust_tried(conn: Connection, which: ColumnElement[bool], sign: int) -> None:
    """Adds `sign` (1 or -1) to the `tried` count of each matching daily."""
    # Lock the rows in id order first, to avoid deadlocks.
    in_order = select(dailies.c.id).where(which).order_by(dailies.c.id)
    conn.execute(in_order.with_for_update(key_share=True))
    conn.execute(update(dailies).where(which).values(tried=dailies.c.tried + sign))


def is_hidden(conn: Connection, player_id: int) -> bool:
    """Whether a moderator has hidden the player from the leaderboards."""
    return bool(conn.scalar(_IS_HIDDEN, {"player": player_id}))


def tried_by(player_id: int) -> ColumnElement[bool]:
    """Returns a SQL condition for the dailies whose `tried` count includes the player."""
    begun = select(games.c.deal_id).join(players).where(players.c.id == player_id)
    return dailies.c.deal_id.in_(begun.where(games.c.begun_in_time, ~players.c.hidden))


def hide(conn: Connection, *player_ids: int) -> None:
    """Marks the players as hidden, and removes them from the leaderboards and standings."""
    for player_id in player_ids:
        adjust_tried(conn, tried_by(player_id), -1)
    theirs = results.c.player_id.in_(player_ids)
    adjust_score_counts(conn, theirs, -1)
    conn.execute(update(results).where(theirs).values(ranked=False))
    conn.execute(delete(totals).where(totals.c.player_id.in_(player_ids)))
    conn.execute(update(players).where(players.c.id.in_(player_ids)).values(hidden=True))


def show(conn: Connection, player_id: int) -> None:
    """Reverses `hide` for one player."""
    if not is_hidden(conn, player_id):
        return
    conn.execute(update(players).filter_by(id=player_id).values(hidden=False))
    adjust_tried(conn, tried_by(player_id), 1)
    conn.execute(update(results).filter_by(player_id=player_id).values(ranked=_CAN_BE_RANKED))
    adjust_score_counts(conn, results.c.player_id == player_id, 1)
    recount_totals(conn, player_id)


def set_void(conn: Connection, player_id: int, result_id: int, *, is_void: bool) -> None:
    """Voids a result, which removes it from the leaderboard and standings, or restores it."""
    which = results.c.id == result_id
    adjust_score_counts(conn, which, -1)
    conn.execute(update(results).where(which).values(void=is_void, ranked=False))
    if not is_hidden(conn, player_id):
        conn.execute(update(results).where(which).values(ranked=_CAN_BE_RANKED))
    adjust_score_counts(conn, which, 1)
    recount_totals(conn, player_id)
