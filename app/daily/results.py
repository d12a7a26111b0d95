"""What follows from a player's daily results: the streak, a merge and a download."""

from datetime import date, datetime

from sqlalchemy import Connection, delete, select, update

from app.daily.calendar import ONE_DAY
from app.daily.schemas import Streak
from app.daily.tables import dailies, results
from app.daily.tallies import count_scores, count_try, counted_tries, hide, is_hidden

PLAYER_TABLES = (results,)


def merge_players(conn: Connection, guest_id: int, account_id: int) -> None:
    """Where both won a daily, the earlier win stands as it was. Run it before the games move."""
    # Signing in must be no way round being hidden.
    if is_hidden(conn, guest_id) or is_hidden(conn, account_id):
        hide(conn, guest_id, account_id)
    for daily_id in sorted(counted_tries(conn, guest_id) & counted_tries(conn, account_id)):
        count_try(conn, daily_id, -1)
    of_both = results.c.player_id.in_([guest_id, account_id])
    wins = select(results.c.daily_id, results.c.id).where(of_both)
    won: set[int] = set()
    later_wins = []
    for daily_id, result_id in conn.execute(wins.order_by(results.c.won_at, results.c.id)):
        if daily_id in won:
            later_wins.append(result_id)
        won.add(daily_id)
    count_scores(conn, results.c.id.in_(later_wins), -1)
    conn.execute(delete(results).where(results.c.id.in_(later_wins)))
    conn.execute(update(results).filter_by(player_id=guest_id).values(player_id=account_id))


def export_player(conn: Connection, player_id: int, now: datetime) -> dict[str, object]:
    query = (
        select(*dailies.c["variant", "day"], *results.c["moves", "assisted", "late", "won_at"])
        .join_from(results, dailies)
        .where(results.c.player_id == player_id)
        .order_by(dailies.c.day, dailies.c.variant)
    )
    return {"daily_results": [dict(row) for row in conn.execute(query).mappings()]}


def days_won(conn: Connection, player_id: int | None) -> set[date]:
    if player_id is None:
        return set()
    return set(conn.scalars(select(dailies.c.day).join(results).filter_by(player_id=player_id)))


def streak_of(days: set[date], today: date) -> Streak:
    run_ending: dict[date, int] = {}
    for day in sorted(days):
        run_ending[day] = run_ending.get(day - ONE_DAY, 0) + 1
    # After a flight west, the latest win may lie ahead.
    today = max([today, *days])
    return Streak(
        current=run_ending.get(today) or run_ending.get(today - ONE_DAY, 0),
        best=max(run_ending.values(), default=0),
    )
