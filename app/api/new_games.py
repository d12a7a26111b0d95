"""The routes that start a game."""

from typing import Annotated, Literal

from fastapi import APIRouter, Response
from pydantic import ConfigDict, Field

from app.daily.routes import TheAttempts, TheCalendar, TheDailies
from app.deals.recipes import Recipe, has_levels
from app.engine.deal_text import read_deal
from app.engine.variants import VARIANTS, VariantName
from app.errors import Code, Problem
from app.games.game import Game
from app.games.practice import Practice
from app.games.routes import TheGames
from app.games.view import GameView, view_of
from app.players.visitor import CurrentVisitor, Visitor
from app.solver.levels import Level
from app.web.fields import Body, Passes
from app.web.services import provided

router = APIRouter(prefix="/games", tags=["games"])

ThePractice = Annotated[Practice, provided(Practice)]


class NewGameRequest(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"variant": "pyramid"}]})

    variant: VariantName
    mode: Literal["practice", "daily"] = "practice"
    date: str | None = Field(default=None, description="For a daily: `today` or an ISO date")
    passes: Passes | None = Field(default=None, description="Default: the player's setting")
    level: Level | None = Field(default=None, description="Default: the player's setting")
    deal: str | None = Field(default=None, description="For practice: 52 cards as text")


@router.post(
    "",
    status_code=201,
    responses={200: {"model": GameView, "description": "The last attempt at that daily"}},
)
def start_game(
    body: NewGameRequest,
    response: Response,
    visitor: CurrentVisitor,
    practice: ThePractice,
    calendar: TheCalendar,
    dailies: TheDailies,
    attempts: TheAttempts,
) -> GameView:
    """Starts a game. A daily is the same for everyone, whatever `passes` and `level` say."""
    if body.mode == "practice":
        return view_of(_start_practice(body, visitor, practice))
    if body.deal is not None:
        raise Problem(Code.BAD_REQUEST, "A daily has its own deal, so leave deal out.")
    day = calendar.read_day("today" if body.date is None else body.date)
    daily = dailies.get(VARIANTS[body.variant], day)
    game, is_new = attempts.resume_or_start(visitor.ensure_player().id, daily)
    if not is_new:
        response.status_code = 200
    return view_of(game)


@router.post(
    "/{game_id}/replay",
    status_code=201,
    responses={200: {"model": GameView, "description": "A race's game, undone to its start"}},
)
def replay(
    game_id: str,
    response: Response,
    visitor: CurrentVisitor,
    games: TheGames,
    attempts: TheAttempts,
    calendar: TheCalendar,
) -> GameView:
    """A new game on the same deal: `daily` while it can still give a result, else `practice`."""
    game = games.get(visitor.player_id, game_id)
    if game.mode == "race" and game.is_sealed(calendar.now()):
        response.status_code = 200
        return view_of(games.restart(visitor.player_id, game_id))
    return view_of(attempts.replay(visitor.player_id, game_id))


def _start_practice(body: NewGameRequest, visitor: Visitor, practice: Practice) -> Game:
    if body.date is not None:
        raise Problem(Code.BAD_REQUEST, "Only a daily has a date: set mode to daily.")
    variant = VARIANTS[body.variant]
    if has_levels(variant):
        recipe = Recipe.practice(variant, body.passes, body.level or visitor.preferences.level)
    else:
        recipe = Recipe.practice(variant, body.passes or visitor.preferences.passes, body.level)
    if body.deal is None:
        return practice.new_deal(visitor.ensure_player().id, recipe)
    deal = read_deal(body.deal, variant, recipe.passes)
    return practice.own_deal(visitor.ensure_player().id, deal)
