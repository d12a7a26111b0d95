"""A day's leaderboard, and the calendar of dailies."""

from calendar import Calendar as MonthGrid
from datetime import date
from itertools import chain

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse
from sqlalchemy import Connection, func, select

from app.calendar import ONE_DAY, Calendar, read_month
from app.coach.report import first_win, share_of
from app.daily.archive import marks_of
from app.daily.leaderboard import leaderboard_of
from app.daily.results import days_won, streak_of
from app.daily.service import Daily, find_daily, last_attempt, result_of
from app.daily.tables import dailies
from app.engine.messages import Message
from app.engine.variants import VARIANTS, Variant
from app.errors import Code, Problem
from app.games.schemas import view_of
from app.games.service import load_game
from app.pages.charts import histogram_bars
from app.pages.rendering import ThePage
from app.web.fields import DateInPath, Offset, VariantInPath
from app.web.services import TheServices

router = APIRouter()

_ROWS = 10
_DATES_AT_ONCE = 2  # how far ahead of the reader's date a friend's can be


@router.get("/leaderboard")
async def todays_leaderboard() -> Response:
    return RedirectResponse("/leaderboard/pyramid/today")


@router.get("/leaderboard/{variant}/{date}")
def leaderboard(
    date: DateInPath,
    variant: VariantInPath,
    page: ThePage,
    services: TheServices,
    offset: Offset = 0,
) -> Response:
    calendar = page.visitor.calendar
    day = calendar.read_day(date)
    player_id = page.visitor.player_id
    now, today = calendar.now(), calendar.today()
    daily = services.dailies.find(variant, day)
    with services.database.read() as conn:
        has_begun = daily and last_attempt(conn, player_id, daily)
    if not has_begun and today < day <= today + _DATES_AT_ONCE * ONE_DAY:
        opens_at = calendar.end_of(day - ONE_DAY)
        return page.render("not_yet.html", variant=variant, day=day, opens_at=opens_at)
    if not daily and day < today and calendar.is_in_archive(day):
        # Its deal is made only when somebody plays it.
        daily = Daily(
            0, variant.name, day, deal_id=0, tried=0, par=None, closes_at=calendar.close_of(day)
        )
    else:
        daily = services.dailies.get(variant, day, today, player_id)
    with services.database.read() as conn:
        board = leaderboard_of(conn, daily, player_id, _ROWS, offset)
        win_id = first_win(conn, player_id, daily.deal_id)
        win = load_game(conn, player_id, win_id) if win_id else None
        return page.render(
            "leaderboard.html",
            variant=variant,
            daily=daily,
            is_today=day == today,
            is_open=now < daily.closes_at,
            keeps_streak=now < calendar.late_until(day),
            offset=offset,
            rows=_ROWS,
            board=board,
            bars=histogram_bars(board),
            result=result_of(conn, player_id, daily),
            win=view_of(win, now) if win else None,
            share=share_of(conn, win, calendar) if win else None,
            streak=streak_of(days_won(conn, player_id), today),
            earlier=day - ONE_DAY if _can_open(conn, calendar, variant, day - ONE_DAY) else None,
            later=day + ONE_DAY if _can_open(conn, calendar, variant, day + ONE_DAY) else None,
            tabs=[
                each
                for each in VARIANTS.values()
                if each is variant or _can_open(conn, calendar, each, day)
            ],
        )


def _can_open(conn: Connection, calendar: Calendar, variant: Variant, day: date) -> bool:
    is_older = day < calendar.today() and find_daily(conn, variant, day) is not None
    return is_older or calendar.is_in_archive(day)


@router.get("/calendar")
def month_of_dailies(page: ThePage, services: TheServices, month: str | None = None) -> Response:
    calendar = page.visitor.calendar
    player_id = page.visitor.player_id
    today = calendar.today()
    first = read_month(month) if month else today.replace(day=1)
    if first > today:
        raise Problem(Code.NOT_FOUND, Message("That month is still to come."))
    following = (first + 31 * ONE_DAY).replace(day=1)
    in_month = dailies.c.day.between(first, min(following - ONE_DAY, today))
    weeks = MonthGrid().monthdatescalendar(first.year, first.month)
    # Any day of the last year is there for the asking, even if nobody has asked yet.
    games_on = {day: list(VARIANTS) for day in chain(*weeks) if calendar.is_in_archive(day)}
    with services.database.read() as conn:
        for day, variant in conn.execute(select(*dailies.c["day", "variant"]).where(in_month)):
            if not calendar.is_in_archive(day):
                games_on.setdefault(day, []).append(variant)
        first_ever = conn.scalar(select(func.min(dailies.c.day))) or today
        streak = streak_of(days_won(conn, player_id), today)
        marks = marks_of(conn, player_id)
    # After a flight west, a win may lie ahead of today.
    games_on = {day: list(won) for day, won in marks.items()} | games_on
    has_earlier = first_ever < first or calendar.is_in_archive(first - ONE_DAY)
    return page.render(
        "calendar.html",
        first=first,
        today=today,
        weeks=weeks,
        games_on=games_on,
        marks=marks,
        days_won=sum(first <= day < following for day in marks),
        days_in_month=(following - first).days,
        streak=streak,
        earlier=first - ONE_DAY if has_earlier else None,
        later=following if following <= today else None,
    )
