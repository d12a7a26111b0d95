"""The API routes for a daily deal, its leaderboard and winning games, and the standings."""

from fastapi import APIRouter

from app.calendar import Period, PeriodKind
from app.daily.archive import trophy_game
from app.daily.attempts import result_of
from app.daily.leaderboard import leaderboard_of
from app.daily.playback import listed_win
from app.daily.schemas import DailyView, Leaderboard, Line, Standings
from app.daily.service import Daily
from app.daily.sharing import Win, share_text
from app.daily.standings import standings_of
from app.engine.variants import Variant
from app.games.help import helping
from app.players.visitor import CurrentVisitor
from app.web.fields import DateInPath, IdInPath, Limit, Offset, VariantInPath
from app.web.services import TheServices

router = APIRouter(tags=["daily"])


@router.get("/daily/{variant}/{date}")
def get_daily(
    date: DateInPath, variant: VariantInPath, visitor: CurrentVisitor, services: TheServices
) -> DailyView:
    calendar = visitor.calendar
    daily = _requested_daily(date, variant, visitor, services)
    day = daily.day
    with services.database.read() as conn:
        result = result_of(conn, visitor.player_id, daily)
        trophy = trophy_game(conn, visitor.player_id, Period.of("month", day))
    return DailyView(
        variant=daily.variant,
        date=day,
        level=daily.level,
        par=daily.par,
        now=calendar.now(),
        ends_at=calendar.end_of(day),
        closes_at=daily.closes_at,
        late_until=calendar.late_until(day),
        result=result,
        share=result and share_text(Win(variant, day, result.moves, daily.par, result.assisted)),
        trophy_game=trophy,
    )


@router.get("/daily/{variant}/{date}/leaderboard")
def get_leaderboard(
    date: DateInPath,
    variant: VariantInPath,
    visitor: CurrentVisitor,
    services: TheServices,
    limit: Limit = 50,
    offset: Offset = 0,
    first_try: bool = False,
) -> Leaderboard:
    """Ranks the day's results. With `first_try`, ranks only wins at the first attempt."""
    daily = _requested_daily(date, variant, visitor, services)
    with services.database.read() as conn:
        return leaderboard_of(conn, daily, visitor.player_id, limit, offset, first_try=first_try)


@router.get("/standings/{period}/{date}")
def get_standings(
    period: PeriodKind,
    date: DateInPath,
    visitor: CurrentVisitor,
    services: TheServices,
    limit: Limit = 50,
    offset: Offset = 0,
) -> Standings:
    """Ranks the date's week or month by stars, then first tries, then fewest moves over par."""
    wanted = visitor.calendar.read_period(period, date)
    player_id = visitor.player_id
    with services.database.read() as conn:
        return standings_of(conn, wanted, player_id, limit, offset)


@router.post("/results/{result_id}/line")
def get_line(result_id: IdInPath, visitor: CurrentVisitor, services: TheServices) -> Line:
    """Returns the steps of a ranked win, once its day has closed.

    This counts as help, so your later wins on that deal are marked as assisted.
    """
    visitor.require_meant_for()
    with services.database.read() as conn:
        win = listed_win(conn, result_id, services.clock())
    as_watched = win._replace(player_id=visitor.ensure_player().id)
    with helping(services.database, as_watched, services.clock()):
        return Line(line=[str(step) for step in win.line])


def _requested_daily(
    date: str, variant: Variant, visitor: CurrentVisitor, services: TheServices
) -> Daily:
    calendar = visitor.calendar
    day = calendar.read_day(date)
    return services.dailies.get(variant, day, calendar.today(), visitor.player_id)
