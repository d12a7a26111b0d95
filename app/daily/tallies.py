"""The running counts behind a leaderboard, so that reading one never scans a day's results.

Every change to which results are ranked goes through here.
"""

from sqlalchemy import ColumnElement, Connection, func, select, update

from app.daily.tables import dailies, results, score_counts
from app.db.database import upsert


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
    conn.execute(update(dailies).filter_by(id=daily_id).values(tried=dailies.c.tried + sign))


def set_ranked(conn: Connection, player_id: int, *, is_hidden: bool) -> None:
    """Takes a player's results off the leaderboards, or puts them back."""
    if is_hidden:
        count_scores(conn, results.c.player_id == player_id, -1)
        conn.execute(update(results).filter_by(player_id=player_id).values(ranked=False))
        return
    unranked = update(results).filter_by(player_id=player_id, ranked=False, late=False)
    restored = conn.scalars(unranked.values(ranked=True).returning(results.c.id)).all()
    count_scores(conn, results.c.id.in_(restored), 1)
