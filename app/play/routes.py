"""The routes that start, show and change a game."""

from fastapi import APIRouter, Request, Response

from app.deals.recipes import Recipe
from app.drills.service import Drills
from app.engine.deal_text import read_deal
from app.engine.messages import Message
from app.engine.steps import parse_step
from app.engine.variants import VARIANTS
from app.errors import Code, Problem
from app.games.game import Change, Game, Move, Undo
from app.games.schemas import GameView, view_of
from app.games.service import last_played
from app.games.usual import settings_for, usual_level, usual_passes
from app.play.practice import Practice
from app.play.schemas import (
    ChangesRequest,
    DealCards,
    NewGameRequest,
    StepRequest,
    UndoRequest,
    read_changes,
)
from app.players.schemas import Preferences
from app.players.visitor import CurrentVisitor, Visitor
from app.puzzles.lessons import find_lesson
from app.puzzles.service import Puzzles
from app.web.fields import Limit, Offset, RequestKey
from app.web.services import TheServices, services_of

router = APIRouter(prefix="/games", tags=["games"])


@router.post(
    "",
    status_code=201,
    responses={200: {"model": GameView, "description": "An existing daily or puzzle to continue"}},
)
def start_game(
    body: NewGameRequest, response: Response, visitor: CurrentVisitor, services: TheServices
) -> GameView:
    """Starts a game. A daily is the same for everyone, whatever `passes` and `level` say."""
    calendar = visitor.calendar
    if body.cause and not body.source:
        raise Problem(
            Code.BAD_REQUEST, Message("Only a drill has a cause: set source to mistakes.")
        )
    if body.mode == "puzzle":
        game, is_new = _start_puzzle(body, visitor, services.puzzles, services.drills)
        response.status_code = 201 if is_new else 200
        return view_of(game, calendar.now())
    if body.lesson is not None:
        raise Problem(Code.BAD_REQUEST, Message("A lesson is a puzzle: set mode to puzzle."))
    if body.source:
        raise Problem(Code.BAD_REQUEST, Message("A drill is a puzzle: set mode to puzzle."))
    if body.mode == "practice":
        recipe = _recipe_for(body, visitor.preferences)
        game = _start_practice(body, recipe, visitor, services.practice)
        if body.remember:
            services.players.change_preferences(game.player_id, settings_for(recipe))
        return view_of(game, calendar.now())
    if body.deal is not None:
        raise Problem(Code.BAD_REQUEST, Message("A daily has its own deal, so leave deal out."))
    day = calendar.read_day("today" if body.date is None else body.date)
    variant, today = VARIANTS[body.variant], calendar.today()
    if day < today and calendar.is_in_archive(day) and not services.dailies.find(variant, day):
        services.dailies.make(variant, day, visitor.ensure_player().id)
    daily = services.dailies.get(variant, day, today, visitor.player_id)
    with visitor.locked_player() as (conn, player):
        game, is_new = services.attempts.open(conn, player.id, daily, today, in_hand=body.in_hand)
    response.status_code = 201 if is_new else 200
    return view_of(game, calendar.now())


@router.get("")
def list_games(
    visitor: CurrentVisitor, services: TheServices, limit: Limit = 100, offset: Offset = 0
) -> list[GameView]:
    """Lists the player's games, last played first."""
    player_id = visitor.player_id
    with services.database.read() as conn:
        found = last_played(conn, player_id, limit=limit, offset=offset)
    return [view_of(game, services.clock()) for game in found]


@router.get("/{game_id}")
def get_game(game_id: str, visitor: CurrentVisitor, services: TheServices) -> GameView:
    return view_of(services.play.game(visitor.player_id, game_id), services.clock())


@router.get("/{game_id}/cards")
def get_cards(game_id: str, visitor: CurrentVisitor, services: TheServices) -> DealCards:
    """Returns the whole deal, for offline play. Turning and undoing would reveal it anyway."""
    game = services.play.game(visitor.player_id, game_id)
    return DealCards(cards=[str(card) for card in game.position.deal.cards])


@router.post(
    "/{game_id}/replay",
    status_code=201,
    responses={
        200: {
            "model": GameView,
            "description": "A race's game undone to its start, or the result of an earlier try",
        }
    },
)
def replay(
    game_id: str,
    response: Response,
    visitor: CurrentVisitor,
    services: TheServices,
    request_key: RequestKey = None,
) -> GameView:
    """Starts the deal again: in `daily` mode while that can give a result, else in `practice`."""
    game, is_new = services.play.replay(visitor.player_id, game_id, request_key)
    response.status_code = 201 if is_new else 200
    return view_of(game, services.clock())


@router.post("/{game_id}/steps", response_model=GameView)
async def take_step(game_id: str, body: StepRequest, request: Request) -> Response:
    return await _submit(request, game_id, body.version, [Move(parse_step(body.step))])


@router.post("/{game_id}/undo", response_model=GameView)
async def undo(game_id: str, body: UndoRequest, request: Request) -> Response:
    return await _submit(request, game_id, body.version, [Undo(body.to)])


@router.post("/{game_id}/changes", response_model=GameView)
async def make_changes(game_id: str, body: ChangesRequest, request: Request) -> Response:
    """Applies steps and undos atomically. An error has the `index` of the change that failed."""
    return await _submit(request, game_id, body.version, read_changes(body.changes))


async def _submit(request: Request, game_id: str, version: int, changes: list[Change]) -> Response:
    """Applies changes. This hot path skips FastAPI's dependencies and response validation."""
    services = services_of(request)
    game = await services.play.submit(Visitor(request), game_id, version, changes)
    view = view_of(game, services.clock())
    return Response(view.model_dump_json(), media_type="application/json")


def _start_puzzle(
    body: NewGameRequest, visitor: Visitor, puzzles: Puzzles, drills: Drills
) -> tuple[Game, bool]:
    unwanted = ["date", "passes", "level", "deal", "in_hand"]
    if body.source:
        unwanted.append("lesson")
    for field in unwanted:
        if getattr(body, field):
            raise Problem(
                Code.BAD_REQUEST,
                Message("A puzzle is chosen for you, so leave {field} out.", field=field),
            )
    variant = VARIANTS[body.variant]
    if body.source:
        return drills.next(visitor.player_id, variant, body.cause)
    if body.lesson is None:
        return puzzles.next(visitor.ensure_player().id, variant)
    lesson = find_lesson(variant, body.lesson)
    return puzzles.start_lesson(visitor.ensure_player().id, lesson), True


def _recipe_for(body: NewGameRequest, settings: Preferences) -> Recipe:
    """Returns the kind of deal requested, taking what is omitted from the player's settings."""
    variant = VARIANTS[body.variant]
    passes = body.passes or usual_passes(settings, variant)
    if variant.level_is_optional and "level" in body.model_fields_set:
        return Recipe.practice(variant, passes, body.level)
    return Recipe.practice(variant, passes, body.level or usual_level(settings, variant, passes))


def _start_practice(
    body: NewGameRequest, recipe: Recipe, visitor: Visitor, practice: Practice
) -> Game:
    if body.date is not None:
        raise Problem(Code.BAD_REQUEST, Message("Only a daily has a date: set mode to daily."))
    if body.deal is None:
        return practice.new_deal(visitor.ensure_player().id, recipe, in_hand=body.in_hand)
    if body.in_hand:
        raise Problem(
            Code.BAD_REQUEST,
            Message("An own deal cannot be kept in hand, so leave one of them out."),
        )
    deal = read_deal(body.deal, recipe.variant, recipe.passes)
    return practice.own_deal(visitor.ensure_player().id, deal)
