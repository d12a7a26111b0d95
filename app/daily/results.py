"""What follows from a player's daily results: the streak, a merge and a download."""

from datetime import date, datetime

from sqlalchemy import Connection, delete, exists, select, tuple_, update

from app.calendar import ONE_DAY, Calendar
from app.daily.schemas import Streak
from app.daily.tables import dailies, results, totals
from app.daily.tallies import count_scores, count_tries, hide, is_hidden, recount_totals, tried_by
from app.games.tables import games

PLAYER_TABLES = (results, totals)


def merge_players(conn: Connection, guest_id: int, account_id: int) -> None:
    """Where both won a daily, a void result stands, or else the earlier one.

    Run it before the games move.
    """
    # A hidden player must not become visible by signing in.
    if is_hidden(conn, guest_id) or is_hidden(conn, account_id):
        hide(conn, guest_id, account_id)
    count_tries(conn, tried_by(guest_id) & tried_by(account_id), -1)
    both = (guest_id, account_id)
    other = results.alias("other")
    gives_way = results.c.player_id.in_(both) & exists().where(
        other.c.player_id.in_(both),
        other.c.daily_id == results.c.daily_id,
        tuple_(~other.c.void, *other.c["won_at", "id"])
        < tuple_(~results.c.void, *results.c["won_at", "id"]),
    )
    count_scores(conn, gives_way, -1)
    conn.execute(delete(results).where(gives_way))
    conn.execute(update(results).filter_by(player_id=guest_id).values(player_id=account_id))
    # A win is no first try if the other side had played the deal before: see `merge_help`.
    no_longer = select(results.c.id).join(games).where(results.c.first_try, ~games.c.first_try)
    if ids := conn.scalars(no_longer.where(results.c.player_id == account_id)).all():
        count_scores(conn, results.c.id.in_(ids), -1)
        conn.execute(update(results).where(results.c.id.in_(ids)).values(first_try=False))
        count_scores(conn, results.c.id.in_(ids), 1)
    recount_totals(conn, account_id)


def export_player(conn: Connection, player_id: int) -> dict[str, object]:
    query = (
        select(*dailies.c["variant", "day"], *results.c["moves", "assisted", "late", "won_at"])
        .add_columns(*results.c["stars", "first_try", "void"])
        .join_from(results, dailies)
        .where(results.c.player_id == player_id)
        .order_by(dailies.c.day, dailies.c.variant)
    )
    return {"daily_results": [dict(row) for row in conn.execute(query).mappings()]}


def days_won(conn: Connection, player_id: int | None, by: datetime | None = None) -> set[date]:
    """The dates on which the player has a result, or had one `by` that moment."""
    if player_id is None:
        return set()
    query = select(dailies.c.day).join(results).filter_by(player_id=player_id)
    return set(conn.scalars(query.where(results.c.won_at <= by) if by else query))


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


def days_to_mend(won: set[date], calendar: Calendar) -> list[date]:
    """The missed dates that can still be won to join an earlier run to today, oldest first."""
    missed: list[date] = []
    mending: list[date] = []
    day = calendar.today() - ONE_DAY
    while day in won or calendar.now() < calendar.late_until(day):
        if day in won:
            mending = missed.copy()
        else:
            missed.append(day)
        day -= ONE_DAY
    return mending[::-1]
