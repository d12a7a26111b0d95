"""The routes that ask the solver about a game."""

from typing import Annotated

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from app.coach.report import Reporter
from app.coach.review import Reviewer
from app.coach.schemas import BranchRequest, Hint, Progress, Report, Review, Rewound, Verdict
from app.coach.service import Coach
from app.games.schemas import GameView, view_of
from app.play.schemas import AtVersion
from app.players.visitor import CurrentVisitor
from app.web.services import TheClock, provided

router = APIRouter(prefix="/games", tags=["coach"])

TheCoach = Annotated[Coach, provided(Coach)]
TheReporter = Annotated[Reporter, provided(Reporter)]
TheReviewer = Annotated[Reviewer, provided(Reviewer)]


@router.post("/{game_id}/hint", response_model_exclude_none=True)
def hint(game_id: str, body: AtVersion, visitor: CurrentVisitor, coach: TheCoach) -> Hint:
    """The next step of a winning line. Any answer but `unknown` counts as help."""
    return coach.hint(visitor.player_id, game_id, body.version)


@router.post("/{game_id}/rewind")
def rewind(
    game_id: str, body: AtVersion, visitor: CurrentVisitor, coach: TheCoach, clock: TheClock
) -> Rewound:
    """Goes back to the last position that could be won, which may be this one. It is help."""
    game, why = coach.rewind(visitor.player_id, game_id, body.version)
    return Rewound(**dict(view_of(game, clock())), why=why)


@router.post("/{game_id}/guard")
def guard(game_id: str, body: AtVersion, visitor: CurrentVisitor, coach: TheCoach) -> Verdict:
    """Whether a practice game can still be won, and why not. Any answer but `unknown` is help."""
    return coach.guard(visitor.player_id, game_id, body.version)


@router.post(
    "/{game_id}/review",
    response_model=Review,
    responses={202: {"model": Progress, "description": "Not yet worked out: ask again"}},
)
def review(game_id: str, visitor: CurrentVisitor, reviewer: TheReviewer) -> Review | Response:
    """What each step cost against par. It is help, and marks later wins on the deal."""
    answer = reviewer.review(visitor.player_id, game_id)
    return answer if isinstance(answer, Review) else JSONResponse(answer.model_dump(), 202)


@router.post(
    "/{game_id}/report",
    response_model=Report,
    responses={202: {"model": Progress, "description": "Not yet worked out: ask again"}},
)
def report(game_id: str, visitor: CurrentVisitor, reporter: TheReporter) -> Report | Response:
    """What each step of a win cost. It shows no better step, and is not help."""
    answer = reporter.report(visitor.player_id, game_id)
    return answer if isinstance(answer, Report) else JSONResponse(answer.model_dump(), 202)


@router.post("/{game_id}/branch", status_code=201)
def branch(
    game_id: str, body: BranchRequest, visitor: CurrentVisitor, coach: TheCoach, clock: TheClock
) -> GameView:
    """Try from here: a game that starts part of the way along this one. It is help."""
    return view_of(coach.try_from(visitor.player_id, game_id, body.at, body.version), clock())
