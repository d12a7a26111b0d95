"""The routes of a day's deal and its leaderboard."""

from fastapi import APIRouter

from app.daily.leaderboard import leaderboard_of
from app.daily.schemas import DailyView, Leaderboard
from app.daily.service import result_of
from app.daily.sharing import Win, share_text
from app.players.visitor import CurrentVisitor
from app.web.fields import DateInPath, Limit, Offset, VariantInPath
from app.web.services import TheServices

router = APIRouter(prefix="/daily", tags=["daily"])


@router.get("/{variant}/{date}")
def get_daily(
    date: DateInPath, variant: VariantInPath, visitor: CurrentVisitor, services: TheServices
) -> DailyView:
    calendar = visitor.calendar
    day = visitor.calendar.read_day(date)
    player_id = visitor.player_id
    daily = services.dailies.get(variant, day, calendar.today(), player_id)
    with services.database.read() as conn:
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
    date: DateInPath,
    variant: VariantInPath,
    visitor: CurrentVisitor,
    services: TheServices,
    limit: Limit = 50,
    offset: Offset = 0,
) -> Leaderboard:
    day = visitor.calendar.read_day(date)
    player_id = visitor.player_id
    daily = services.dailies.get(variant, day, visitor.calendar.today(), player_id)
    with services.database.read() as conn:
        return leaderboard_of(conn, daily, player_id, limit, offset)
