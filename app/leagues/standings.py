"""A league's tables, worked out from its members' ranked daily results."""

import datetime
from collections import Counter
from typing import NamedTuple

from sqlalchemy import Connection, case, distinct, func, insert, select, update

from app.calendar import ONE_DAY, Calendar
from app.daily.leaderboard import rank_among
from app.daily.schemas import Entry
from app.daily.service import Daily
from app.daily.tables import dailies, results
from app.deals.tables import deals
from app.engine.messages import Message
from app.errors import Code, Problem
from app.games.game import stars_for
from app.leagues.schemas import DayTable, WeekEntry, WeekTable, Winner, WonWeek
from app.leagues.tables import League, leagues, week_winners
from app.players.rosters import Member
from app.players.tables import players

WEEK = 7 * ONE_DAY
WEEKS_SHOWN = 52


class _WeekScore(NamedTuple):
    days_won: int = 0
    unassisted_wins: int = 0
    wins: int = 0
    over_par: int = 0

    @property
    def order(self) -> tuple[int, ...]:
        """A sort key, best first. Wins outrank moves, so another win never costs a place."""
        return -self.days_won, -self.unassisted_wins, -self.wins, self.over_par


def day_table(conn: Connection, league: League, daily: Daily, player_id: int | None) -> DayTable:
    names = {member.player_id: member.name for member in league.members}
    rows = conn.execute(
        select(*results.c["player_id", "assisted", "moves"])
        .where(results.c.daily_id == daily.id, results.c.ranked, results.c.player_id.in_(names))
        .order_by(*results.c["assisted", "moves", "won_at", "id"])
    ).all()
    ranking = Counter((row.assisted, row.moves) for row in rows)
    entries = [
        Entry(
            rank=rank_among((row.assisted, row.moves), ranking),
            name=names[row.player_id],
            moves=row.moves,
            stars=stars_for(row.moves, daily.par, assisted=row.assisted),
            assisted=row.assisted,
            is_you=row.player_id == player_id,
        )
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
    """Ranks every member for the week in which the day falls."""
    if day > today:
        raise Problem(Code.NOT_FOUND, Message("{day} is still to come.", day=day))
    monday = monday_of(day)
    scores = _week_scores(conn, league, monday)
    ranking = Counter(score.order for score in scores.values())
    entries = [
        WeekEntry(
            rank=rank_among(score.order, ranking),
            name=member.name,
            is_you=member.player_id == player_id,
            **score._asdict(),
        )
        for member, score in sorted(scores.items(), key=lambda each: each[1].order)
    ]
    return WeekTable(first_day=monday, last_day=monday + WEEK - ONE_DAY, entries=entries)


def won_weeks(
    conn: Connection, league: League, calendar: Calendar, player_id: int | None
) -> list[WonWeek]:
    """The last year's finished weeks that had a winner, latest first, stored yet or not."""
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
    """Stores a locked league's new weekly winners, so that later joins and leaves keep them."""
    until = first_open_week(calendar)
    if league.settled_until and league.settled_until >= until:
        return
    for monday, winner in _unstored_winners(conn, league, calendar):
        row = {"league_id": league.id, "first_day": monday, "player_id": winner.player_id}
        conn.execute(insert(week_winners), row)
    conn.execute(update(leagues).filter_by(id=league.id).values(settled_until=until))


def first_open_week(calendar: Calendar) -> datetime.date:
    """The Monday of the earliest week whose Sunday's dailies have not closed yet."""
    monday = monday_of(calendar.today())
    while calendar.now() < calendar.close_of(monday - ONE_DAY):
        monday -= WEEK
    return monday


def monday_of(day: datetime.date) -> datetime.date:
    return day - day.weekday() * ONE_DAY


def _unstored_winners(
    conn: Connection, league: League, calendar: Calendar
) -> list[tuple[datetime.date, Member]]:
    until = first_open_week(calendar)
    first = monday_of(league.created_at.date())
    monday = max(league.settled_until or first, first, until - WEEKS_SHOWN * WEEK)
    winners = []
    while monday < until:
        scores = _week_scores(conn, league, monday)
        best = min(scores.values(), key=lambda score: score.order, default=_WeekScore())
        winners += [(monday, each) for each, score in scores.items() if score == best and best.wins]
        monday += WEEK
    return winners


def _week_scores(
    conn: Connection, league: League, monday: datetime.date
) -> dict[Member, _WeekScore]:
    rows = conn.execute(
        select(
            results.c.player_id,
            func.count(distinct(dailies.c.day)),
            func.count(case((~results.c.assisted, 1))),
            func.count(),
            func.coalesce(func.sum(results.c.moves - deals.c.par), 0),
        )
        .select_from(results.join(dailies).join(deals))
        .where(
            dailies.c.day.between(monday, monday + WEEK - ONE_DAY),
            results.c.ranked,
            results.c.player_id.in_([member.player_id for member in league.members]),
        )
        .group_by(results.c.player_id)
    )
    scores = {player_id: _WeekScore(*score) for player_id, *score in rows}
    return {member: scores.get(member.player_id, _WeekScore()) for member in league.members}
