"""The running counts behind a leaderboard, so that reading one never scans a day's results.

Every change to which results are ranked goes through here.
"""

from sqlalchemy import ColumnElement, Connection, bindparam, func, select, update

from app.daily.tables import dailies, results, score_counts
from app.db.database import upsert
from app.games.tables import games
from app.players.tables import players

_COUNT_TRY = update(dailies).filter_by(id=bindparam("daily")).values(tried=dailies.c.tried + 1)
_IS_HIDDEN = select(players.c.hidden).filter_by(id=bindparam("player"))


def count_scores(conn: Connection, which: ColumnElement[bool], sign: int) -> None:
    """Adds (1) these results to the counts, or takes them off (-1), if they are ranked."""
    score = (results.c.daily_id, results.c.assisted, results.c.moves)
    # In one order, so that two transactions cannot each wait for the other's row.
    groups = (
        select(*score, func.count() * sign)
        .where(which, results.c.ranked)
        .group_by(*score)
        .order_by(*score)
    )
    rows = upsert(conn, score_counts).from_select(list(score_counts.c), groups)
    conn.execute(
        rows.on_conflict_do_update(
            index_elements=list(score_counts.primary_key),
            set_={"players": score_counts.c.players + rows.excluded.players},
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
    conn.execute(update(players).where(players.c.id.in_(player_ids)).values(hidden=True))


def show(conn: Connection, player_id: int) -> None:
    if not is_hidden(conn, player_id):
        return
    conn.execute(update(players).filter_by(id=player_id).values(hidden=False))
    count_tries(conn, tried_by(player_id), 1)
    conn.execute(update(results).filter_by(player_id=player_id, late=False).values(ranked=True))
    count_scores(conn, results.c.player_id == player_id, 1)
