"""The routes that ask the solver about a game."""

from typing import Annotated

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from pydantic import Field

from app.coach.hints import Hint, Hints
from app.coach.review import Progress, Review
from app.coach.reviewer import Reviewer
from app.coach.rewind import Rewinder
from app.games.routes import AtVersion
from app.games.view import GameView, view_of
from app.players.visitor import CurrentVisitor
from app.web.fields import Body, Count
from app.web.services import provided

router = APIRouter(prefix="/games", tags=["coach"])

TheHints = Annotated[Hints, provided(Hints)]
TheReviewer = Annotated[Reviewer, provided(Reviewer)]
TheRewinder = Annotated[Rewinder, provided(Rewinder)]


class BranchRequest(Body):
    at: Count = Field(description="How many of the game's steps the new one starts with")


@router.post("/{game_id}/hint", response_model_exclude_none=True)
def hint(game_id: str, body: AtVersion, visitor: CurrentVisitor, hints: TheHints) -> Hint:
    """The next step of a winning line. Any answer but `unknown` counts as help."""
    return hints.give(visitor.player_id, game_id, body.version)


@router.post("/{game_id}/rewind")
def rewind(
    game_id: str, body: AtVersion, visitor: CurrentVisitor, rewinder: TheRewinder
) -> GameView:
    """Goes back to the last position that could be won, which may be this one. It is help."""
    return view_of(rewinder.rewind(visitor.player_id, game_id, body.version))


@router.post(
    "/{game_id}/review",
    response_model=Review,
    responses={202: {"model": Progress, "description": "Not yet worked out: ask again"}},
)
def review(game_id: str, visitor: CurrentVisitor, reviewer: TheReviewer) -> Review | Response:
    """What each step cost against par. The review of a game that is not won is help."""
    answer = reviewer.review(visitor.player_id, game_id)
    return answer if isinstance(answer, Review) else JSONResponse(answer.model_dump(), 202)


@router.post("/{game_id}/branch", status_code=201)
def branch(
    game_id: str, body: BranchRequest, visitor: CurrentVisitor, reviewer: TheReviewer
) -> GameView:
    """Try from here: a practice game that starts part of the way along this one."""
    return view_of(reviewer.try_from(visitor.player_id, game_id, body.at))
