"""The routes about the player."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel

from app.daily.routes import TheCalendar
from app.daily.streak import Streak, days_won, streak_of
from app.players.players import Players
from app.players.preferences import Preferences
from app.players.visitor import CurrentVisitor
from app.web.services import TheDatabase, provided

router = APIRouter(prefix="/me", tags=["player"])

ThePlayers = Annotated[Players, provided(Players)]


class Me(BaseModel):
    name: str | None
    guest: bool
    streak: Streak
    settings: Preferences


@router.get("")
def get_me(visitor: CurrentVisitor, calendar: TheCalendar, database: TheDatabase) -> Me:
    """The player. `name` is null before there is one."""
    player = visitor.player
    with database.read() as conn:
        days = days_won(conn, visitor.player_id)
    return Me(
        name=player.name if player else None,
        guest=player is None or player.is_guest,
        streak=streak_of(days, calendar.today()),
        settings=visitor.preferences,
    )


@router.patch("/settings")
def change_settings(body: Preferences, visitor: CurrentVisitor, players: ThePlayers) -> Preferences:
    """Changes the settings that the body names, and answers with all of them."""
    return players.change_preferences(visitor.ensure_player().id, body)
