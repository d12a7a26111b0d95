"""A month of dailies: which were won, and the way to play the others."""

from calendar import Calendar as MonthGrid

from fastapi import APIRouter, Response
from sqlalchemy import func, select

from app.daily.calendar import ONE_DAY, read_month
from app.daily.routes import TheCalendar
from app.daily.streak import days_won, streak_of
from app.daily.tables import dailies, results
from app.engine.variants import VARIANTS
from app.errors import Code, Problem
from app.pages.rendering import ThePage
from app.web.services import TheDatabase

router = APIRouter()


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
