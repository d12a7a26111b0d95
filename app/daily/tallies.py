"""The running counts behind the leaderboards and standings, so that reading one scans no results.

Every change to which results are ranked goes through here.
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

_COUNT_TRY = update(dailies).filter_by(id=bindparam("daily")).values(tried=dailies.c.tried + 1)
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
        """One number to rank by, highest first: stars, then first tries, then fewest over par.

        A month has at most 62 results of 2,000 moves, so no part can reach into the one before it.
        """
        return self.stars * 10**9 + self.first_tries * 10**6 - self.over_par


def recount_totals(conn: Connection, player_id: int, day: date | None = None) -> None:
    """Works a locked player's totals out afresh: for this day's week and month, or else all."""
    won = RANKED_RESULTS.where(results.c.player_id == player_id)
    outdated = delete(totals).filter_by(player_id=player_id)
    wanted = Period.both_of(day) if day else []
    if wanted:
        won = won.where(dailies.c.day.in_([each for period in wanted for each in period.days]))
        outdated = outdated.where(tuple_(totals.c.period, totals.c.first_day).in_(wanted))
    by_period = defaultdict(list)
    for row in conn.execute(won):
        for period in Period.both_of(row.day):
            if period in wanted or not wanted:
                by_period[period].append(row)
    conn.execute(outdated)
    if by_period:
        rows = [_totals_row(player_id, each, Totals.of(its)) for each, its in by_period.items()]
        conn.execute(insert(totals), rows)


def _totals_row(player_id: int, period: Period, sums: Totals) -> dict[str, object]:
    key = {"player_id": player_id, "period": period.kind, "first_day": period.first_day}
    return {**key, **sums._asdict(), "score": sums.score}


def count_scores(conn: Connection, which: ColumnElement[bool], sign: int) -> None:
    """Adds (1) these results to the counts, or takes them off (-1), if they are ranked."""
    score = (results.c.daily_id, results.c.assisted, results.c.moves)
    # In one order, so that two transactions cannot each wait for the other's row.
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


def count_try(conn: Connection, daily_id: int) -> None:
    conn.execute(_COUNT_TRY, {"daily": daily_id})


def count_tries(conn: Connection, which: ColumnElement[bool], sign: int) -> None:
    """Adds (1) a try to each of these dailies, or takes one off (-1)."""
    in_order = select(dailies.c.id).where(which).order_by(dailies.c.id)
    conn.execute(in_order.with_for_update(key_share=True))
    conn.execute(update(dailies).where(which).values(tried=dailies.c.tried + sign))


def is_hidden(conn: Connection, player_id: int) -> bool:
    return bool(conn.scalar(_IS_HIDDEN, {"player": player_id}))


def tried_by(player_id: int) -> ColumnElement[bool]:
    """A condition for the dailies in whose `tried` the player is counted."""
    begun = select(games.c.deal_id).join(players).where(players.c.id == player_id)
    return dailies.c.deal_id.in_(begun.where(games.c.begun_in_time, ~players.c.hidden))


def hide(conn: Connection, *player_ids: int) -> None:
    """Takes the players off the leaderboards. They must be locked."""
    for player_id in player_ids:
        count_tries(conn, tried_by(player_id), -1)
    theirs = results.c.player_id.in_(player_ids)
    count_scores(conn, theirs, -1)
    conn.execute(update(results).where(theirs).values(ranked=False))
    conn.execute(delete(totals).where(totals.c.player_id.in_(player_ids)))
    conn.execute(update(players).where(players.c.id.in_(player_ids)).values(hidden=True))


def show(conn: Connection, player_id: int) -> None:
    if not is_hidden(conn, player_id):
        return
    conn.execute(update(players).filter_by(id=player_id).values(hidden=False))
    count_tries(conn, tried_by(player_id), 1)
    conn.execute(update(results).filter_by(player_id=player_id).values(ranked=_CAN_BE_RANKED))
    count_scores(conn, results.c.player_id == player_id, 1)
    recount_totals(conn, player_id)


def set_void(conn: Connection, player_id: int, result_id: int, *, is_void: bool) -> None:
    """Takes a locked player's result off every board, or puts it back."""
    which = results.c.id == result_id
    count_scores(conn, which, -1)
    conn.execute(update(results).where(which).values(void=is_void, ranked=False))
    if not is_hidden(conn, player_id):
        conn.execute(update(results).where(which).values(ranked=_CAN_BE_RANKED))
    count_scores(conn, which, 1)
    recount_totals(conn, player_id)
