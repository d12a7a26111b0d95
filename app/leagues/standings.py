"""Computes a league's daily and weekly leaderboards, and its weekly winners.

All of them come from the members' ranked results on the daily deals.
"""

import datetime
from collections import Counter

from sqlalchemy import Connection, insert, select, update

from app.calendar import ONE_DAY, Calendar, Period
from app.daily.leaderboard import ORDER, entry_in, listed_results, rank_among, score_of
from app.daily.service import Daily
from app.daily.tables import dailies, results
from app.daily.tallies import RANKED_RESULTS, RankedResult, Totals
from app.engine.messages import Message
from app.errors import Code, Problem
from app.leagues.schemas import DayTable, WeekEntry, WeekTable, Winner, WonWeek
from app.leagues.tables import League, leagues, week_winners
from app.players.rosters import Member
from app.players.tables import players

WEEK = 7 * ONE_DAY
WEEKS_SHOWN = 52


def day_table(conn: Connection, league: League, daily: Daily, player_id: int | None) -> DayTable:
    names = {member.player_id: member.name for member in league.members}
    query = listed_results(daily).where(results.c.player_id.in_(names)).order_by(*ORDER)
    rows = conn.execute(query).mappings().all()
    tally = Counter(map(score_of, rows))
    # Members see each other's names, anonymous or not.
    entries = [
        entry_in(row, tally, player_id).model_copy(update={"name": names[row["player_id"]]})
        for row in rows
    ]
    return DayTable(date=daily.day, par=daily.par, entries=entries)


def week_table(
    conn: Connection,
    league: League,
    day: datetime.date,
    today: datetime.date,
    player_id: int | None,
) -> WeekTable:
    """Ranks every member for the week that contains `day`, by the public standings' rules.

    Unlike those standings, it raises 404 for any future day, even one in the current week.
    """
    if day > today:
        raise Problem(Code.NOT_FOUND, Message("{day} is still to come.", day=day))
    week = Period.of("week", day)
    wins = _week_wins(conn, league, week)
    sums = {member: Totals.of(rows) for member, rows in wins.items()}
    ranking = Counter(-each.score for each in sums.values())
    entries = [
        WeekEntry(
            rank=rank_among(-sums[member].score, ranking),
            name=member.name,
            is_you=member.player_id == player_id,
            days_won=len({row.day for row in wins[member]}),
            unassisted_wins=sum(not row.assisted for row in wins[member]),
            **sums[member]._asdict(),
        )
        for member in sorted(sums, key=lambda member: -sums[member].score)
    ]
    return WeekTable(first_day=week.first_day, last_day=week.last_day, entries=entries)


def won_weeks(
    conn: Connection, league: League, calendar: Calendar, player_id: int | None
) -> list[WonWeek]:
    """Returns the winners of the last `WEEKS_SHOWN` finished weeks, latest first.

    Weeks that the background job has not stored yet are computed here.
    """
    stored = (
        select(*week_winners.c["first_day", "player_id"], players.c.name)
        .outerjoin(players)
        .where(week_winners.c.league_id == league.id)
        .where(week_winners.c.first_day >= first_open_week(calendar) - WEEKS_SHOWN * WEEK)
        .order_by(week_winners.c.id)
    )
    newer = _unstored_winners(conn, league, calendar)
    rows = [*conn.execute(stored), *((day, each.player_id, each.name) for day, each in newer)]
    weeks: dict[datetime.date, dict[int | None, Winner]] = {}
    for monday, winner_id, name in rows:
        weeks.setdefault(monday, {})[winner_id] = Winner(name=name, is_you=winner_id == player_id)
    return [
        WonWeek(first_day=monday, winners=list(weeks[monday].values()))
        for monday in sorted(weeks, reverse=True)
    ]


def store_winners(conn: Connection, league: League, calendar: Calendar) -> None:
    """Stores the winners of newly finished weeks. The caller must hold the league's lock.

    Call it before changing the members, so that a join or a leave cannot change past winners.
    """
    until = first_open_week(calendar)
    if league.settled_until and league.settled_until >= until:
        return
    for monday, winner in _unstored_winners(conn, league, calendar):
        row = {"league_id": league.id, "first_day": monday, "player_id": winner.player_id}
        conn.execute(insert(week_winners), row)
    conn.execute(update(leagues).filter_by(id=league.id).values(settled_until=until))


def first_open_week(calendar: Calendar) -> datetime.date:
    """Returns the Monday of the earliest week whose Sunday dailies have not closed yet."""
    monday = Period.of("week", calendar.today()).first_day
    while calendar.now() < calendar.close_of(monday - ONE_DAY):
        monday -= WEEK
    return monday


def _unstored_winners(
    conn: Connection, league: League, calendar: Calendar
) -> list[tuple[datetime.date, Member]]:
    """Returns (Monday, winner) for each winner of a finished week that is not stored yet."""
    until = first_open_week(calendar)
    first = Period.of("week", league.created_at.date()).first_day
    monday = max(league.settled_until or first, first, until - WEEKS_SHOWN * WEEK)
    winners = []
    while monday < until:
        wins = _week_wins(conn, league, Period("week", monday))
        scores = {member: Totals.of(rows).score for member, rows in wins.items() if rows}
        best = max(scores.values(), default=0)
        winners += [(monday, member) for member, score in scores.items() if score == best]
        monday += WEEK
    return winners


def _week_wins(conn: Connection, league: League, week: Period) -> dict[Member, list[RankedResult]]:
    wins: dict[int, list[RankedResult]] = {member.player_id: [] for member in league.members}
    query = RANKED_RESULTS.where(dailies.c.day.in_(week.days), results.c.player_id.in_(wins))
    for row in conn.execute(query):
        wins[row.player_id].append(row)
    return {member: wins[member.player_id] for member in league.members}
