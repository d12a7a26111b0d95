"""The routes of a day's deal and its leaderboard."""

import datetime
from typing import Annotated

from fastapi import APIRouter, Depends, Path

from app.daily.calendar import Calendar
from app.daily.leaderboard import leaderboard_of
from app.daily.schemas import DailyView, Leaderboard
from app.daily.service import Attempts, Dailies, result_of
from app.daily.sharing import Win, share_text
from app.players.visitor import CurrentVisitor
from app.web.fields import Limit, Offset, VariantInPath
from app.web.services import TheDatabase, provided

router = APIRouter(prefix="/daily", tags=["daily"])

TheAttempts = Annotated[Attempts, provided(Attempts)]
SiteCalendar = Annotated[Calendar, provided(Calendar)]
TheDailies = Annotated[Dailies, provided(Dailies)]


def _calendar(visitor: CurrentVisitor, site: SiteCalendar) -> Calendar:
    return site.in_zone(visitor.zone)


TheCalendar = Annotated[Calendar, Depends(_calendar)]


async def _day(
    date: Annotated[str, Path(description="`today` or an ISO date")], calendar: TheCalendar
) -> datetime.date:
    return calendar.read_day(date)


DayInPath = Annotated[datetime.date, Depends(_day)]


@router.get("/{variant}/{date}")
def get_daily(
    day: DayInPath,
    variant: VariantInPath,
    visitor: CurrentVisitor,
    dailies: TheDailies,
    calendar: TheCalendar,
    database: TheDatabase,
) -> DailyView:
    player_id = visitor.player_id
    daily = dailies.get(variant, day, calendar.today(), player_id)
    with database.read() as conn:
        result = result_of(conn, player_id, daily)
    return DailyView(
        variant=daily.variant,
        date=day,
        par=daily.par,
        now=calendar.now(),
        ends_at=calendar.end_of(day),
        closes_at=daily.closes_at,
        late_until=calendar.late_until(day),
        result=result,
        share=result and share_text(Win(variant, day, result.moves, daily.par, result.assisted)),
    )


@router.get("/{variant}/{date}/leaderboard")
def get_leaderboard(
    day: DayInPath,
    variant: VariantInPath,
    visitor: CurrentVisitor,
    dailies: TheDailies,
    calendar: TheCalendar,
    database: TheDatabase,
    limit: Limit = 50,
    offset: Offset = 0,
) -> Leaderboard:
    player_id = visitor.player_id
    daily = dailies.get(variant, day, calendar.today(), player_id)
    with database.read() as conn:
        return leaderboard_of(conn, daily, player_id, limit, offset)
