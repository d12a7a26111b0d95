"""The calendar of daily deals: a page for a month, and a page for one day's two deals.

Any date in the last year (the "archive") can be played. Its deals are created on first play.
"""

from calendar import Calendar as MonthGrid
from itertools import chain
from typing import NamedTuple

from fastapi import APIRouter, Response
from sqlalchemy import func, select

from app.calendar import ONE_DAY, Period, read_month
from app.coach.report import load_first_win
from app.daily.archive import marks_of
from app.daily.attempts import result_of
from app.daily.leaderboard import leaderboard_of
from app.daily.medals import medals_of
from app.daily.results import days_won, streak_of
from app.daily.schemas import Leaderboard, Result
from app.daily.service import Daily, last_attempt, no_daily_on, still_to_come
from app.daily.tables import dailies
from app.engine.messages import Message
from app.engine.variants import VARIANTS
from app.errors import Code, Problem
from app.games.schemas import GameView, view_of
from app.pages.leaderboard import can_open
from app.pages.rendering import ThePage
from app.web.fields import DateInPath
from app.web.services import TheServices

router = APIRouter()

_MAX_DISTANCE = 36_500 * ONE_DAY  # from today; arithmetic near `date.min` or `date.max` overflows


class _DayCard(NamedTuple):
    daily: Daily
    board: Leaderboard
    result: Result | None
    game: GameView | None  # the player's first win, or else their last attempt


@router.get("/calendar")
def month_of_dailies(page: ThePage, services: TheServices, month: str | None = None) -> Response:
    calendar = page.visitor.calendar
    player_id = page.visitor.player_id
    today = calendar.today()
    period = read_month(month) if month else Period.of("month", today)
    first, last = period.first_day, period.last_day
    if first > today:
        raise Problem(Code.NOT_FOUND, Message("That month is still to come."))
    in_month = dailies.c.day.between(first, min(last, today))
    weeks = MonthGrid().monthdatescalendar(first.year, first.month)
    # Archive days offer every variant. Older days offer only the deals that already exist.
    variants_by_day = {day: list(VARIANTS) for day in chain(*weeks) if calendar.is_in_archive(day)}
    with services.database.read() as conn:
        for day, variant in conn.execute(select(*dailies.c["day", "variant"]).where(in_month)):
            if not calendar.is_in_archive(day):
                variants_by_day.setdefault(day, []).append(variant)
        first_ever = conn.scalar(select(func.min(dailies.c.day))) or today
        streak = streak_of(days_won(conn, player_id), today)
        marks = marks_of(conn, player_id)
        medal = medals_of(conn, player_id).get(first)
    # Add the days with wins. One can be after today, if the player has changed time zone.
    variants_by_day = {day: list(won) for day, won in marks.items()} | variants_by_day
    has_earlier = first_ever < first or calendar.is_in_archive(first - ONE_DAY)
    return page.render(
        "calendar.html",
        first=first,
        today=today,
        weeks=weeks,
        games_on=variants_by_day,
        marks=marks,
        medal=medal,
        days_won=sum(first <= day <= last for day in marks),
        days_in_month=last.day,
        streak=streak,
        earlier=first - ONE_DAY if has_earlier else None,
        later=last + ONE_DAY if last < today else None,
    )


@router.get("/calendar/{date}")
def day_of_dailies(date: DateInPath, page: ThePage, services: TheServices) -> Response:
    calendar, player_id = page.visitor.calendar, page.visitor.player_id
    day = calendar.read_day(date)
    if abs(day - calendar.today()) > _MAX_DISTANCE:
        raise no_daily_on(day)
    previews = [services.dailies.preview(variant, day) for variant in VARIANTS.values()]
    cards = []
    with services.database.read() as conn:
        for daily in previews:
            win = load_first_win(conn, player_id, daily.deal_id)
            game = win or last_attempt(conn, player_id, daily)
            # Show an existing game even if its date is now in the future, after a time zone change.
            if game or can_open(conn, calendar, VARIANTS[daily.variant], day):
                board = leaderboard_of(conn, daily, player_id, limit=0)
                result = result_of(conn, player_id, daily)
                cards.append(_DayCard(daily, board, result, game and view_of(game, calendar.now())))
    if not cards:
        raise still_to_come(day) if day > calendar.today() else no_daily_on(day)
    earlier, later = day - ONE_DAY, day + ONE_DAY
    return page.render(
        "day.html",
        day=day,
        cards=cards,
        now=calendar.now(),
        earlier=earlier if calendar.is_in_archive(earlier) else None,
        later=later if calendar.is_in_archive(later) else None,
    )
