"""A league's tables, and the invitation to it."""

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from app.daily.calendar import ONE_DAY
from app.daily.dailies import find_daily
from app.daily.routes import TheCalendar
from app.engine.variants import VARIANTS
from app.leagues.league import view_of_league
from app.leagues.routes import TheLeagues
from app.leagues.standings import day_table, week_table
from app.pages.rendering import ThePage
from app.web.services import TheDatabase

router = APIRouter(prefix="/league")


@router.get("/join/{invite}")
def invitation(invite: str, page: ThePage, leagues: TheLeagues) -> Response:
    league = leagues.invited_to(invite)
    if league.has(page.visitor.player_id):
        return RedirectResponse(f"/league/{league.public_id}")
    return page.render("league/invitation.html", league=league)


@router.get("/{league_id}")
def league(
    league_id: str,
    page: ThePage,
    leagues: TheLeagues,
    calendar: TheCalendar,
    database: TheDatabase,
    date: str = "today",
) -> Response:
    player_id = page.visitor.player_id
    day = calendar.read_day(date)
    today = calendar.today()
    league = leagues.get(player_id, league_id)
    with database.read() as conn:
        week = week_table(conn, league, day, today, player_id)
        dailies = {variant: find_daily(conn, variant, day) for variant in VARIANTS.values()}
        tables = {
            variant: day_table(conn, league, daily, player_id) if daily else None
            for variant, daily in dailies.items()
        }
    return page.render(
        "league/league.html",
        league=view_of_league(league, player_id),
        day=day,
        is_today=day == today,
        tables=tables,
        week=week,
        earlier=day - ONE_DAY if any(dailies.values()) else None,
        later=day + ONE_DAY if day < today else None,
    )
