"""The routes of a game in progress."""

from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import Field

from app.engine.steps import parse_step
from app.games.play import Games
from app.games.view import GameView, view_of
from app.players.visitor import CurrentVisitor, Visitor
from app.web.fields import Body, Count, Limit, Offset
from app.web.services import provided, service_of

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


async def take_step(game_id: str, body: StepRequest, request: Request) -> Response:
    # Dependencies, and FastAPI's own check of the answer, would cost as much as the step.
    games = service_of(request, Games)
    step = parse_step(body.step)
    game = await games.take_step(Visitor(request), game_id, step, body.version)
    return Response(view_of(game).model_dump_json(), media_type="application/json")


@router.post("/{game_id}/undo")
def undo(game_id: str, body: UndoRequest, visitor: CurrentVisitor, games: TheGames) -> GameView:
    return view_of(games.undo(visitor.player_id, game_id, body.to, body.version))
