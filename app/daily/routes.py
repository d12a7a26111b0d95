"""The routes of a day's deal and its leaderboard."""

import datetime
from typing import Annotated

from fastapi import APIRouter, Depends, Path

from app.daily.calendar import Calendar
from app.daily.leaderboard import leaderboard_of
from app.daily.schemas import DailyView, Leaderboard
from app.daily.service import Attempts, Dailies, result_of, share_text
from app.players.visitor import CurrentVisitor
from app.web.fields import Limit, Offset, VariantInPath
from app.web.services import TheDatabase, provided

router = APIRouter(prefix="/daily", tags=["daily"])

TheAttempts = Annotated[Attempts, provided(Attempts)]
TheCalendar = Annotated[Calendar, provided(Calendar)]
TheDailies = Annotated[Dailies, provided(Dailies)]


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
    daily = dailies.get(variant, day)
    player_id = visitor.player_id
    with database.read() as conn:
        result = result_of(conn, player_id, daily)
    return DailyView(
        variant=daily.variant,
        date=day,
        par=daily.par,
        ends_at=calendar.end_of(day),
        closes_at=daily.closes_at,
        late_until=calendar.last_chance_of(day),
        result=result,
        share=share_text(variant, day, daily.par, result) if result else None,
    )


@router.get("/{variant}/{date}/leaderboard")
def get_leaderboard(
    day: DayInPath,
    variant: VariantInPath,
    visitor: CurrentVisitor,
    dailies: TheDailies,
    database: TheDatabase,
    limit: Limit = 50,
    offset: Offset = 0,
) -> Leaderboard:
    daily = dailies.get(variant, day)
    player_id = visitor.player_id
    with database.read() as conn:
        return leaderboard_of(conn, daily, player_id, limit, offset)
