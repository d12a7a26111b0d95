"""The running counts behind a leaderboard, so that reading one never scans a day's results.

Every change to which results are ranked goes through here.
"""

from sqlalchemy import ColumnElement, Connection, bindparam, func, select, update

from app.daily.tables import dailies, results, score_counts
from app.db.database import upsert
from app.games.tables import games
from app.players.tables import players

_COUNT_TRY = (
    update(dailies)
    .filter_by(id=bindparam("daily"))
    .values(tried=dailies.c.tried + bindparam("sign"))
)
_IS_HIDDEN = select(players.c.hidden).filter_by(id=bindparam("player"))


def count_scores(conn: Connection, which: ColumnElement[bool], sign: int) -> None:
    """Adds (1) these results to the counts, or takes them off (-1), if they are ranked."""
    score = (results.c.daily_id, results.c.assisted, results.c.moves)
    # In one order, so that two transactions cannot each wait for the other's row.
    groups = select(*score, func.count()).where(which, results.c.ranked).group_by(*score)
    for daily_id, assisted, moves, count in conn.execute(groups.order_by(*score)).all():
        change = sign * count
        conn.execute(
            upsert(conn, score_counts)
            .values(daily_id=daily_id, assisted=assisted, moves=moves, players=change)
            .on_conflict_do_update(
                index_elements=["daily_id", "assisted", "moves"],
                set_={"players": score_counts.c.players + change},
            )
        )


def count_try(conn: Connection, daily_id: int, sign: int) -> None:
    conn.execute(_COUNT_TRY, {"daily": daily_id, "sign": sign})


def is_hidden(conn: Connection, player_id: int) -> bool:
    return bool(conn.scalar(_IS_HIDDEN, {"player": player_id}))


def counted_tries(conn: Connection, player_id: int) -> set[int]:
    """The ids of the dailies in whose `tried` the player is counted."""
    in_time = (
        (games.c.deal_id == dailies.c.deal_id)
        & func.coalesce(games.c.begun_in_time, games.c.created_at < dailies.c.closes_at)
        & ~games.c.in_hand
    )
    query = select(dailies.c.id).join(games, in_time).where(games.c.player_id == player_id)
    return set() if is_hidden(conn, player_id) else set(conn.scalars(query))


def hide(conn: Connection, *player_ids: int) -> None:
    """Takes the players off the leaderboards. They must be locked, and their games too."""
    tries = [daily_id for each in player_ids for daily_id in counted_tries(conn, each)]
    for daily_id in sorted(tries):
        count_try(conn, daily_id, -1)
    theirs = results.c.player_id.in_(player_ids)
    count_scores(conn, theirs, -1)
    conn.execute(update(results).where(theirs).values(ranked=False))
    conn.execute(update(players).where(players.c.id.in_(player_ids)).values(hidden=True))


def show(conn: Connection, player_id: int) -> None:
    if not is_hidden(conn, player_id):
        return
    conn.execute(update(players).filter_by(id=player_id).values(hidden=False))
    for daily_id in sorted(counted_tries(conn, player_id)):
        count_try(conn, daily_id, 1)
    conn.execute(update(results).filter_by(player_id=player_id, late=False).values(ranked=True))
    count_scores(conn, results.c.player_id == player_id, 1)
