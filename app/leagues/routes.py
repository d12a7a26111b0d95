"""The routes of a league. All but founding and joining are for its members only."""

from typing import Annotated

from fastapi import APIRouter

from app.daily.routes import DayInPath, TheCalendar, TheDailies
from app.leagues.schemas import (
    DayTable,
    JoinRequest,
    LeagueView,
    NewLeagueRequest,
    WeekTable,
    WonWeek,
)
from app.leagues.service import LONGEST_NAME, Leagues, view_of_league
from app.leagues.standings import day_table, week_table, won_weeks
from app.players.names import checked_name
from app.players.visitor import CurrentVisitor
from app.races.routes import TheRooms
from app.races.schemas import NewRoomRequest, RoomView
from app.web.fields import RequestKey, VariantInPath
from app.web.services import TheDatabase, provided

router = APIRouter(prefix="/leagues", tags=["leagues"])

TheLeagues = Annotated[Leagues, provided(Leagues)]


@router.post("", status_code=201)
def found_league(
    body: NewLeagueRequest, visitor: CurrentVisitor, leagues: TheLeagues, key: RequestKey = None
) -> LeagueView:
    name = checked_name(body.name, LONGEST_NAME)
    return view_of_league(leagues.found(visitor.ensure_player().id, name, key), visitor.player_id)


@router.get("")
def list_leagues(visitor: CurrentVisitor, leagues: TheLeagues) -> list[LeagueView]:
    return [view_of_league(league, visitor.player_id) for league in leagues.of(visitor.player_id)]


@router.post("/join")
def join_league(body: JoinRequest, visitor: CurrentVisitor, leagues: TheLeagues) -> LeagueView:
    # A wrong link must make no guest.
    invite = leagues.invited_to(body.invite).invite
    return view_of_league(leagues.join(visitor.ensure_player().id, invite), visitor.player_id)


@router.get("/{league_id}")
def get_league(league_id: str, visitor: CurrentVisitor, leagues: TheLeagues) -> LeagueView:
    return view_of_league(leagues.get(visitor.player_id, league_id), visitor.player_id)


@router.get("/{league_id}/daily/{variant}/{date}")
def get_day_table(
    league_id: str,
    day: DayInPath,
    variant: VariantInPath,
    visitor: CurrentVisitor,
    leagues: TheLeagues,
    dailies: TheDailies,
    calendar: TheCalendar,
    database: TheDatabase,
) -> DayTable:
    league = leagues.get(visitor.player_id, league_id)
    daily = dailies.get(variant, day, calendar.today(), visitor.player_id)
    with database.read() as conn:
        return day_table(conn, league, daily, visitor.player_id)


@router.get("/{league_id}/week/{date}")
def get_week_table(
    league_id: str,
    day: DayInPath,
    visitor: CurrentVisitor,
    leagues: TheLeagues,
    calendar: TheCalendar,
    database: TheDatabase,
) -> WeekTable:
    """The week, Monday to Sunday, in which the date falls."""
    league = leagues.get(visitor.player_id, league_id)
    with database.read() as conn:
        return week_table(conn, league, day, calendar.today(), visitor.player_id)


@router.get("/{league_id}/winners")
def list_week_winners(
    league_id: str,
    visitor: CurrentVisitor,
    leagues: TheLeagues,
    calendar: TheCalendar,
    database: TheDatabase,
) -> list[WonWeek]:
    """Of the last year's weeks that are over, latest first."""
    league = leagues.get(visitor.player_id, league_id)
    with database.read() as conn:
        return won_weeks(conn, league, calendar, visitor.player_id)


@router.post("/{league_id}/race")
def race_with_league(
    league_id: str,
    body: NewRoomRequest,
    visitor: CurrentVisitor,
    leagues: TheLeagues,
    rooms: TheRooms,
) -> RoomView:
    """Joins the league's room if someone else is there or it has this game. Otherwise opens one."""
    leagues.get(visitor.player_id, league_id)  # a wrong link must make no guest
    player_id = visitor.ensure_player().id
    return rooms.view(leagues.race(player_id, league_id, body.recipe(), body.rounds), player_id)


@router.post("/{league_id}/invite")
def renew_invite(league_id: str, visitor: CurrentVisitor, leagues: TheLeagues) -> LeagueView:
    """For the owner. The old link stops working."""
    return view_of_league(leagues.renew_invite(visitor.player_id, league_id), visitor.player_id)


@router.delete("/{league_id}/members/{member_id}", status_code=204)
def remove_member(
    league_id: str, member_id: int, visitor: CurrentVisitor, leagues: TheLeagues
) -> None:
    """Leaves the league, or as its owner removes another. The member who joined first owns it."""
    leagues.remove(visitor.player_id, league_id, member_id)
