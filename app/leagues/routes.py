"""The routes of a league. All but founding and joining are for its members only."""

from fastapi import APIRouter

from app.leagues.schemas import (
    DayTable,
    JoinRequest,
    LeagueView,
    NewLeagueRequest,
    WeekTable,
    WonWeek,
)
from app.leagues.service import LONGEST_NAME, view_of_league
from app.leagues.standings import day_table, week_table, won_weeks
from app.players.names import checked_name
from app.players.visitor import CurrentVisitor
from app.races.schemas import NewRoomRequest, RoomView
from app.web.fields import DateInPath, RequestKey, VariantInPath
from app.web.services import TheServices

router = APIRouter(prefix="/leagues", tags=["leagues"])


@router.post("", status_code=201)
def found_league(
    body: NewLeagueRequest, visitor: CurrentVisitor, services: TheServices, key: RequestKey = None
) -> LeagueView:
    name = checked_name(body.name, LONGEST_NAME)
    return view_of_league(
        services.leagues.found(visitor.ensure_player().id, name, key), visitor.player_id
    )


@router.get("")
def list_leagues(visitor: CurrentVisitor, services: TheServices) -> list[LeagueView]:
    return [
        view_of_league(league, visitor.player_id)
        for league in services.leagues.of(visitor.player_id)
    ]


@router.post("/join")
def join_league(body: JoinRequest, visitor: CurrentVisitor, services: TheServices) -> LeagueView:
    # A wrong link must make no guest.
    invite = services.leagues.invited_to(body.invite).invite
    return view_of_league(
        services.leagues.join(visitor.ensure_player().id, invite), visitor.player_id
    )


@router.get("/{league_id}")
def get_league(league_id: str, visitor: CurrentVisitor, services: TheServices) -> LeagueView:
    return view_of_league(services.leagues.get(visitor.player_id, league_id), visitor.player_id)


@router.get("/{league_id}/daily/{variant}/{date}")
def get_day_table(
    league_id: str,
    date: DateInPath,
    variant: VariantInPath,
    visitor: CurrentVisitor,
    services: TheServices,
) -> DayTable:
    day = visitor.calendar.read_day(date)
    league = services.leagues.get(visitor.player_id, league_id)
    daily = services.dailies.get(variant, day, visitor.calendar.today(), visitor.player_id)
    with services.database.read() as conn:
        return day_table(conn, league, daily, visitor.player_id)


@router.get("/{league_id}/week/{date}")
def get_week_table(
    league_id: str, date: DateInPath, visitor: CurrentVisitor, services: TheServices
) -> WeekTable:
    """The week, Monday to Sunday, in which the date falls."""
    day = visitor.calendar.read_day(date)
    league = services.leagues.get(visitor.player_id, league_id)
    with services.database.read() as conn:
        return week_table(conn, league, day, visitor.calendar.today(), visitor.player_id)


@router.get("/{league_id}/winners")
def list_week_winners(
    league_id: str, visitor: CurrentVisitor, services: TheServices
) -> list[WonWeek]:
    """Of the last year's weeks that are over, latest first."""
    league = services.leagues.get(visitor.player_id, league_id)
    with services.database.read() as conn:
        return won_weeks(conn, league, visitor.calendar, visitor.player_id)


@router.post("/{league_id}/race")
def race_with_league(
    league_id: str, body: NewRoomRequest, visitor: CurrentVisitor, services: TheServices
) -> RoomView:
    """Joins the league's room if someone else is there or it has this game. Otherwise opens one."""
    services.leagues.get(visitor.player_id, league_id)  # a wrong link must make no guest
    player_id = visitor.ensure_player().id
    return services.rooms.view(
        services.leagues.race(player_id, league_id, body.recipe(), body.rounds), player_id
    )


@router.post("/{league_id}/invite")
def renew_invite(league_id: str, visitor: CurrentVisitor, services: TheServices) -> LeagueView:
    """For the owner. The old link stops working."""
    return view_of_league(
        services.leagues.renew_invite(visitor.player_id, league_id), visitor.player_id
    )


@router.delete("/{league_id}/members/{member_id}", status_code=204)
def remove_member(
    league_id: str, member_id: int, visitor: CurrentVisitor, services: TheServices
) -> None:
    """Leaves the league, or as its owner removes another. The member who joined first owns it."""
    services.leagues.remove(visitor.player_id, league_id, member_id)
