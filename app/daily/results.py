"""Computes a player's streak from their daily results, and merges and exports those results."""

from datetime import date, datetime

from sqlalchemy import Connection, delete, exists, select, tuple_, update

from app.calendar import ONE_DAY, Calendar
from app.daily.schemas import Streak
from app.daily.tables import dailies, results, totals
from app.daily.tallies import (
    adjust_score_counts,
    adjust_tried,
    hide,
    is_hidden,
    recount_totals,
    tried_by,
)
from app.games.tables import games

PLAYER_TABLES = (results, totals)


def merge_players(conn: Connection, guest_id: int, account_id: int) -> None:
    """Moves a guest's results to an account. Must run before the guest's games are moved.

    Where both won the same daily, a result voided by a moderator is kept, or else the earlier one.
    """
    # A player whom a moderator has hidden must not become visible by signing in.
    if is_hidden(conn, guest_id) or is_hidden(conn, account_id):
        hide(conn, guest_id, account_id)
    # A daily that both have tried now has one player fewer.
    adjust_tried(conn, tried_by(guest_id) & tried_by(account_id), -1)
    both = (guest_id, account_id)
    other = results.alias("other")
    superseded = results.c.player_id.in_(both) & exists().where(
        other.c.player_id.in_(both),
        other.c.daily_id == results.c.daily_id,
        tuple_(~other.c.void, *other.c["won_at", "id"])
        < tuple_(~results.c.void, *results.c["won_at", "id"]),
    )
    adjust_score_counts(conn, superseded, -1)
    conn.execute(delete(results).where(superseded))
    conn.execute(update(results).filter_by(player_id=guest_id).values(player_id=account_id))
    # `merge_assistance` has cleared `games.first_try` where the other played the deal earlier.
    not_first_tries = (
        select(results.c.id).join(games).where(results.c.first_try, ~games.c.first_try)
    )
    if ids := conn.scalars(not_first_tries.where(results.c.player_id == account_id)).all():
        adjust_score_counts(conn, results.c.id.in_(ids), -1)
        conn.execute(update(results).where(results.c.id.in_(ids)).values(first_try=False))
        adjust_score_counts(conn, results.c.id.in_(ids), 1)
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
    """Returns the dates on which the player has a result, ignoring any won after `by`."""
    if player_id is None:
        return set()
    query = select(dailies.c.day).join(results).filter_by(player_id=player_id)
    return set(conn.scalars(query.where(results.c.won_at <= by) if by else query))


def streak_of(days: set[date], today: date) -> Streak:
    """Returns the current and longest runs of consecutive days. A current run may end yesterday."""
    run_length_at: dict[date, int] = {}
    for day in sorted(days):
        run_length_at[day] = run_length_at.get(day - ONE_DAY, 0) + 1
    # After a change of time zone, the latest win may be dated later than today.
    today = max([today, *days])
    return Streak(
        current=run_length_at.get(today) or run_length_at.get(today - ONE_DAY, 0),
        best=max(run_length_at.values(), default=0),
    )


def days_to_mend(won: set[date], calendar: Calendar) -> list[date]:
    """Returns the missed dates that can still be won to repair a broken streak, oldest first.

    For example, after a win on Monday and none on Tuesday, on Wednesday this is [Tuesday].
    """
    missed: list[date] = []
    gaps: list[date] = []
    day = calendar.today() - ONE_DAY
    while day in won or calendar.now() < calendar.late_until(day):
        if day in won:
            gaps = missed.copy()  # a missed date matters only if there is a win before it
        else:
            missed.append(day)
        day -= ONE_DAY
    return gaps[::-1]
