"""The routes that answer with the player."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from app.accounts.schemas import Credentials, RecoveryCode, SignInRequest
from app.calendar import Calendar
from app.clock import known_zones
from app.daily.results import days_won, streak_of
from app.daily.schemas import Streak
from app.db.database import Database
from app.drills.insights import Insights, insights_of
from app.engine.errors import quoted
from app.engine.messages import Message
from app.engine.variants import VARIANTS
from app.errors import Code, Problem
from app.games.records import Record, records_of
from app.languages import languages
from app.players.schemas import Preferences
from app.players.service import Player
from app.players.visitor import CurrentVisitor, identity_of
from app.puzzles.ratings import Rating, rating_of
from app.web.fields import Body, Typed
from app.web.services import TheServices

router = APIRouter(tags=["player"])


class Me(BaseModel):
    identity: str = Field(description="Send it as `X-Meant-For` to act as this player only")
    name: str | None
    chose_name: bool = Field(description="False while the name is a made-up one")
    guest: bool
    anonymous: bool
    streak: Streak
    settings: Preferences


class NewAccount(Me, RecoveryCode):
    pass


class SignedIn(Me):
    renamed: bool = Field(description="A host has changed the name that you used. Use `name` now")


class ListingRequest(Body):
    name: Typed | None = Field(default=None, description="A guest's nickname, or an account's name")
    password: Typed = Field(default="", description="Needed to rename an account")
    anonymous: bool | None = Field(default=None, description="Leave the name off leaderboards")


def _me(player: Player | None, calendar: Calendar, database: Database) -> Me:
    with database.read() as conn:
        days = days_won(conn, player.id if player else None)
    return Me(
        identity=identity_of(player),
        name=player.name if player else None,
        chose_name=player is not None and player.chose_name,
        guest=player is None or player.is_guest,
        anonymous=player is not None and player.is_anonymous,
        streak=streak_of(days, calendar.today()),
        settings=player.preferences if player else Preferences(),
    )


@router.get("/me")
def get_me(visitor: CurrentVisitor, services: TheServices) -> Me:
    """The player. `name` is null before there is one."""
    return _me(visitor.player, visitor.calendar, services.database)


@router.patch("/me")
def change_listing(body: ListingRequest, visitor: CurrentVisitor, services: TheServices) -> Me:
    player = services.accounts.change_listing(visitor, body.name, body.password, body.anonymous)
    return _me(player, visitor.calendar, services.database)


@router.patch("/me/settings")
def change_settings(
    body: Preferences, visitor: CurrentVisitor, services: TheServices
) -> Preferences:
    """Changes the settings that the body names, and answers with all of them."""
    if body.timezone is not None and body.timezone not in known_zones():
        detail = Message(
            "There is no time zone called {zone}. Name one such as Europe/London.",
            zone=quoted(body.timezone),
        )
        raise Problem(Code.BAD_REQUEST, detail, field="timezone")
    if body.language not in (None, *languages()):
        detail = Message("The site’s languages are {codes}.", codes=list(languages()))
        raise Problem(Code.BAD_REQUEST, detail, field="language")
    return services.players.change_preferences(visitor.ensure_player().id, body)


@router.get("/me/stats")
def get_stats(visitor: CurrentVisitor, services: TheServices) -> list[Record]:
    """The player's record at each kind of deal that they have played."""
    player_id = visitor.player_id
    with services.database.read() as conn:
        return records_of(conn, player_id)


@router.get("/me/ratings")
def get_ratings(visitor: CurrentVisitor, services: TheServices) -> dict[str, Rating]:
    """The player's rating at each game's puzzles."""
    player_id = visitor.player_id
    with services.database.read() as conn:
        return {name: rating_of(conn, player_id, name) for name in VARIANTS}


@router.get("/me/insights")
def get_insights(visitor: CurrentVisitor, services: TheServices) -> dict[str, Insights]:
    """For each game: why the player loses, how many drills are due, and their form."""
    player_id, calendar = visitor.player_id, visitor.calendar
    with services.database.read() as conn:
        return insights_of(conn, player_id, calendar)


@router.post("/account", status_code=201)
def sign_up(body: Credentials, visitor: CurrentVisitor, services: TheServices) -> NewAccount:
    """Turns the guest into an account, and signs in."""
    code = services.accounts.sign_up(visitor, body.name, body.password)
    return NewAccount(
        **dict(_me(visitor.player, visitor.calendar, services.database)), recovery_code=code
    )


@router.post("/session")
def sign_in(body: SignInRequest, visitor: CurrentVisitor, services: TheServices) -> SignedIn:
    renamed = services.accounts.sign_in(visitor, body.name, body.password, merge=body.merge)
    return SignedIn(
        **dict(_me(visitor.player, visitor.calendar, services.database)), renamed=renamed
    )
