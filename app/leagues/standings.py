"""A league's tables, worked out from its members' ranked daily results."""

import datetime
from collections import Counter

from sqlalchemy import Connection, case, distinct, func, select

from app.daily.calendar import ONE_DAY
from app.daily.leaderboard import rank_among
from app.daily.schemas import Entry
from app.daily.service import Daily
from app.daily.tables import dailies, results
from app.deals.tables import deals
from app.errors import Code, Problem
from app.leagues.schemas import DayTable, WeekEntry, WeekTable
from app.leagues.service import League


def day_table(conn: Connection, league: League, daily: Daily, player_id: int | None) -> DayTable:
    names = {member.player_id: member.name for member in league.members}
    rows = conn.execute(
        select(*results.c["player_id", "assisted", "moves"])
        .where(results.c.daily_id == daily.id, results.c.ranked, results.c.player_id.in_(names))
        .order_by(*results.c["assisted", "moves", "won_at", "id"])
    ).all()
    scores = [(row.assisted, row.moves) for row in rows]
    entries = [
        Entry(
            rank=rank_among(score, Counter(scores)),
            name=names[row.player_id],
            moves=row.moves,
            assisted=row.assisted,
            is_you=row.player_id == player_id,
        )
        for row, score in zip(rows, scores, strict=True)
    ]
    return DayTable(date=daily.day, par=daily.par, entries=entries)


def week_table(
    conn: Connection,
    league: League,
    day: datetime.date,
    today: datetime.date,
    player_id: int | None,
) -> WeekTable:
    """Every member, for the week in which the day falls."""
    if day > today:
        raise Problem(Code.NOT_FOUND, f"{day} is still to come.")
    monday = day - day.weekday() * ONE_DAY
    sunday = monday + 6 * ONE_DAY
    rows = conn.execute(
        select(
            results.c.player_id,
            func.count(distinct(dailies.c.day)),
            func.count(case((~results.c.assisted, 1))),
            func.coalesce(func.sum(results.c.moves - deals.c.par), 0),
        )
        .select_from(results.join(dailies).join(deals))
        .where(
            dailies.c.day.between(monday, sunday),
            results.c.ranked,
            results.c.player_id.in_([member.player_id for member in league.members]),
        )
        .group_by(results.c.player_id)
    )
    # The lower the better.
    scores = {member.player_id: (0, 0, 0) for member in league.members} | {
        owner_id: (-days, -unassisted, over_par) for owner_id, days, unassisted, over_par in rows
    }
    ranking = Counter(scores.values())
    entries = []
    for member in sorted(league.members, key=lambda member: scores[member.player_id]):
        days, unassisted, over_par = score = scores[member.player_id]
        entries.append(
            WeekEntry(
                rank=rank_among(score, ranking),
                name=member.name,
                is_you=member.player_id == player_id,
                days_won=-days,
                unassisted_wins=-unassisted,
                over_par=over_par,
            )
        )
    return WeekTable(first_day=monday, last_day=sunday, entries=entries)
