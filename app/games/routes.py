"""The routes of a game in progress."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from app.engine.steps import parse_step
from app.games.play import Games
from app.games.view import GameView, view_of
from app.players.visitor import CurrentVisitor
from app.web.fields import Body, Count, Limit, Offset
from app.web.services import provided

router = APIRouter(prefix="/games", tags=["games"])

TheGames = Annotated[Games, provided(Games)]


class AtVersion(Body):
    version: Count


class StepRequest(AtVersion):
    step: str = Field(max_length=40, examples=["turn", "recycle", "21", "21+25", "d+w"])


class UndoRequest(AtVersion):
    to: Count | None = Field(default=None, description="The length of line to go back to")


@router.get("")
def list_games(
    visitor: CurrentVisitor, games: TheGames, limit: Limit = 100, offset: Offset = 0
) -> list[GameView]:
    """The player's games, last played first."""
    return [view_of(game) for game in games.history(visitor.player_id, limit, offset)]


@router.get("/{game_id}")
def get_game(game_id: str, visitor: CurrentVisitor, games: TheGames) -> GameView:
    return view_of(games.get(visitor.player_id, game_id))


@router.post("/{game_id}/steps")
def take_step(
    game_id: str, body: StepRequest, visitor: CurrentVisitor, games: TheGames
) -> GameView:
    step = parse_step(body.step)
    return view_of(games.take_step(visitor.player_id, game_id, step, body.version))


@router.post("/{game_id}/undo")
def undo(game_id: str, body: UndoRequest, visitor: CurrentVisitor, games: TheGames) -> GameView:
    return view_of(games.undo(visitor.player_id, game_id, body.to, body.version))
