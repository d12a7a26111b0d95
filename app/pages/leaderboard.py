"""A day's leaderboard."""

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from app.daily.attempts import result_of
from app.daily.dailies import find_daily, next_day, previous_day
from app.daily.leaderboard import leaderboard_of
from app.daily.routes import DayInPath, TheCalendar, TheDailies
from app.daily.sharing import share_text
from app.daily.streak import days_won, streak_of
from app.engine.variants import VARIANTS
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
