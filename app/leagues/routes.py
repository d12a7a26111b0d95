"""The routes of leagues. Except for creating and joining, they are for members only."""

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
def create_league(
    body: NewLeagueRequest, visitor: CurrentVisitor, services: TheServices, key: RequestKey = None
) -> LeagueView:
    name = checked_name(body.name, LONGEST_NAME)
    league = services.leagues.create(visitor.ensure_player().id, name, key)
    return view_of_league(league, visitor.player_id)


@router.get("")
def list_leagues(visitor: CurrentVisitor, services: TheServices) -> list[LeagueView]:
    leagues = services.leagues.list_for_player(visitor.player_id)
    return [view_of_league(league, visitor.player_id) for league in leagues]


@router.post("/join")
def join_league(body: JoinRequest, visitor: CurrentVisitor, services: TheServices) -> LeagueView:
    services.leagues.get_by_invite(body.invite)  # refuses a wrong link before a guest is created
    league = services.leagues.join(visitor.ensure_player().id, body.invite)
    return view_of_league(league, visitor.player_id)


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
    """Ranks the members for the week, Monday to Sunday, that contains the date."""
    day = visitor.calendar.read_day(date)
    league = services.leagues.get(visitor.player_id, league_id)
    with services.database.read() as conn:
        return week_table(conn, league, day, visitor.calendar.today(), visitor.player_id)


@router.get("/{league_id}/winners")
def list_week_winners(
    league_id: str, visitor: CurrentVisitor, services: TheServices
) -> list[WonWeek]:
    """Lists the winners of the last 52 finished weeks, latest first."""
    league = services.leagues.get(visitor.player_id, league_id)
    with services.database.read() as conn:
        return won_weeks(conn, league, visitor.calendar, visitor.player_id)


@router.post("/{league_id}/race")
def race_with_league(
    league_id: str, body: NewRoomRequest, visitor: CurrentVisitor, services: TheServices
) -> RoomView:
    """Joins the league's race room if others are in it or its rules match, or else opens one."""
    services.leagues.get(visitor.player_id, league_id)  # refuses before a guest is created
    player_id = visitor.ensure_player().id
    code = services.leagues.join_or_open_room(player_id, league_id, body.recipe(), body.rounds)
    return services.rooms.view(code, player_id)


@router.post("/{league_id}/invite")
def renew_invite(league_id: str, visitor: CurrentVisitor, services: TheServices) -> LeagueView:
    """Lets the owner make a new invitation link. The old one stops working."""
    league = services.leagues.renew_invite(visitor.player_id, league_id)
    return view_of_league(league, visitor.player_id)


@router.delete("/{league_id}/members/{member_id}", status_code=204)
def remove_member(
    league_id: str, member_id: int, visitor: CurrentVisitor, services: TheServices
) -> None:
    """Removes a member. You can remove yourself, and the owner can remove anyone."""
    services.leagues.remove(visitor.player_id, league_id, member_id)
