"""A day's leaderboard, and the calendar of dailies."""

from calendar import Calendar as MonthGrid

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse
from sqlalchemy import func, select

from app.daily.calendar import ONE_DAY, read_month
from app.daily.leaderboard import leaderboard_of
from app.daily.results import days_won, streak_of
from app.daily.routes import DayInPath, TheCalendar, TheDailies
from app.daily.service import find_daily, next_day, previous_day, result_of, share_text
from app.daily.tables import dailies, results
from app.engine.variants import VARIANTS
from app.errors import Code, Problem
from app.pages.charts import histogram_bars
from app.pages.rendering import ThePage
from app.web.fields import Offset, VariantInPath
from app.web.services import TheDatabase

router = APIRouter()

_ROWS = 10


@router.get("/leaderboard")
async def todays_leaderboard() -> Response:
    return RedirectResponse("/leaderboard/pyramid/today")


@router.get("/leaderboard/{variant}/{date}")
def leaderboard(
    day: DayInPath,
    variant: VariantInPath,
    page: ThePage,
    dailies: TheDailies,
    calendar: TheCalendar,
    database: TheDatabase,
    offset: Offset = 0,
) -> Response:
    daily = dailies.get(variant, day)
    player_id = page.visitor.player_id
    today = calendar.today()
    with database.read() as conn:
        board = leaderboard_of(conn, daily, player_id, _ROWS, offset)
        result = result_of(conn, player_id, daily)
        streak = streak_of(days_won(conn, player_id), today)
        earlier = previous_day(conn, variant, day)
        later = next_day(conn, variant, day)
        tabs = [each for each in VARIANTS.values() if day == today or find_daily(conn, each, day)]
    return page.render(
        "leaderboard.html",
        variant=variant,
        daily=daily,
        is_today=day == today,
        is_open=calendar.now() < daily.closes_at,
        offset=offset,
        rows=_ROWS,
        board=board,
        bars=histogram_bars(board),
        result=result,
        share=share_text(variant, day, daily.par, result) if result else None,
        streak=streak,
        earlier=earlier,
        later=min(later or today, today) if day < today else None,
        tabs=tabs,
    )


@router.get("/calendar")
def month_of_dailies(
    page: ThePage,
    calendar: TheCalendar,
    database: TheDatabase,
    month: str | None = None,
) -> Response:
    player_id = page.visitor.player_id
    today = calendar.today()
    first = read_month(month) if month else today.replace(day=1)
    if first > today:
        raise Problem(Code.NOT_FOUND, "That month is still to come.")
    following = (first + 31 * ONE_DAY).replace(day=1)
    own_result = (results.c.daily_id == dailies.c.id) & (results.c.player_id == (player_id or 0))
    query = (
        select(dailies.c.day, dailies.c.variant, results.c.moves)
        .outerjoin(results, own_result)
        .where(dailies.c.day >= first, dailies.c.day < following, dailies.c.day <= today)
    )
    # Today's deals are there for the asking, even if nobody has asked yet.
    moves = {today: dict.fromkeys(VARIANTS)}
    with database.read() as conn:
        for day, variant, won_in in conn.execute(query):
            moves.setdefault(day, {})[variant] = won_in
        first_ever = conn.scalar(select(func.min(dailies.c.day))) or today
        streak = streak_of(days_won(conn, player_id), today)
    return page.render(
        "calendar.html",
        first=first,
        today=today,
        weeks=MonthGrid().monthdatescalendar(first.year, first.month),
        moves=moves,
        streak=streak,
        earlier=first - ONE_DAY if first_ever < first else None,
        later=following if following <= today else None,
    )
