"""Routes for the current player: profile, settings, statistics, sign-up and sign-in.

A guest is a player who has a cookie but no account.
"""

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
from app.web.fields import Body, UserText
from app.web.services import TheServices

router = APIRouter(tags=["player"])


class Me(BaseModel):
    identity: str = Field(description="Send it as `X-Meant-For` to act as this player only")
    name: str | None
    chose_name: bool = Field(description="False while the name is an auto-generated one")
    guest: bool
    anonymous: bool
    streak: Streak
    settings: Preferences


class NewAccount(Me, RecoveryCode):
    pass


class SignedIn(Me):
    renamed: bool = Field(
        description="A moderator has renamed you. Sign in with `name` from now on"
    )


class ListingRequest(Body):
    name: UserText | None = Field(
        default=None, description="A guest's nickname, or an account's name"
    )
    password: UserText = Field(default="", description="Needed to rename an account")
    anonymous: bool | None = Field(default=None, description="Leave the name off leaderboards")


def _load_me(player: Player | None, calendar: Calendar, database: Database) -> Me:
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
    """Returns the current player. `name` is null if the visitor has no player yet."""
    return _load_me(visitor.player, visitor.calendar, services.database)


@router.patch("/me")
def change_listing(body: ListingRequest, visitor: CurrentVisitor, services: TheServices) -> Me:
    """Changes the player's name, or whether leaderboards show it."""
    player = services.accounts.change_listing(visitor, body.name, body.password, body.anonymous)
    return _load_me(player, visitor.calendar, services.database)


@router.patch("/me/settings")
def change_settings(
    body: Preferences, visitor: CurrentVisitor, services: TheServices
) -> Preferences:
    """Updates the settings given in the body, and returns all the settings."""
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
    """Returns the player's statistics for each kind of deal that they have played."""
    player_id = visitor.player_id
    with services.database.read() as conn:
        return records_of(conn, player_id)


@router.get("/me/ratings")
def get_ratings(visitor: CurrentVisitor, services: TheServices) -> dict[str, Rating]:
    """Returns the player's puzzle rating in each variant."""
    player_id = visitor.player_id
    with services.database.read() as conn:
        return {name: rating_of(conn, player_id, name) for name in VARIANTS}


@router.get("/me/insights")
def get_insights(visitor: CurrentVisitor, services: TheServices) -> dict[str, Insights]:
    """Returns, by variant, the player's causes of loss, drills due and weekly results (`form`)."""
    player_id, calendar = visitor.player_id, visitor.calendar
    with services.database.read() as conn:
        return insights_of(conn, player_id, calendar)


@router.post("/account", status_code=201)
def sign_up(body: Credentials, visitor: CurrentVisitor, services: TheServices) -> NewAccount:
    """Turns the guest into an account, and signs in."""
    code = services.accounts.sign_up(visitor, body.name, body.password)
    me = _load_me(visitor.player, visitor.calendar, services.database)
    return NewAccount(**dict(me), recovery_code=code)


@router.post("/session")
def sign_in(body: SignInRequest, visitor: CurrentVisitor, services: TheServices) -> SignedIn:
    renamed = services.accounts.sign_in(visitor, body.name, body.password, merge=body.merge)
    me = _load_me(visitor.player, visitor.calendar, services.database)
    return SignedIn(**dict(me), renamed=renamed)
