"""The routes for solver-backed advice on a game.

Advice that *counts as help* marks the player's later wins on that deal as assisted.
"""

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse

from app.coach.schemas import BranchRequest, Hint, Progress, Report, Review, Rewound, Verdict
from app.games.schemas import GameView, view_of
from app.play.schemas import AtVersion
from app.players.visitor import CurrentVisitor
from app.web.services import TheServices

router = APIRouter(prefix="/games", tags=["coach"])


@router.post("/{game_id}/hint", response_model_exclude_none=True)
def hint(game_id: str, body: AtVersion, visitor: CurrentVisitor, services: TheServices) -> Hint:
    """Returns the next step of a winning line. Any answer but `unknown` counts as help."""
    return services.coach.hint(visitor.player_id, game_id, body.version)


@router.post("/{game_id}/rewind")
def rewind(
    game_id: str, body: AtVersion, visitor: CurrentVisitor, services: TheServices
) -> Rewound:
    """Undoes to the last winnable position, which may be the current one. Counts as help."""
    game, why = services.coach.rewind(visitor.player_id, game_id, body.version)
    return Rewound(**dict(view_of(game, services.clock())), why=why)


@router.post("/{game_id}/guard")
def guard(game_id: str, body: AtVersion, visitor: CurrentVisitor, services: TheServices) -> Verdict:
    """Says whether a practice game can still be won, and if not, why.

    Any answer but `unknown` counts as help.
    """
    return services.coach.guard(visitor.player_id, game_id, body.version)


@router.post(
    "/{game_id}/review",
    response_model=Review,
    responses={202: {"model": Progress, "description": "Not yet worked out: ask again"}},
)
def review(game_id: str, visitor: CurrentVisitor, services: TheServices) -> Review | Response:
    """Returns the extra moves that each step cost, with better steps. Counts as help."""
    answer = services.reviewer.review(visitor.player_id, game_id)
    return answer if isinstance(answer, Review) else JSONResponse(answer.model_dump(), 202)


@router.post(
    "/{game_id}/report",
    response_model=Report,
    responses={202: {"model": Progress, "description": "Not yet worked out: ask again"}},
)
def report(game_id: str, visitor: CurrentVisitor, services: TheServices) -> Report | Response:
    """Returns the extra moves that each step of a win cost. Does not count as help."""
    answer = services.reporter.report(visitor.player_id, game_id)
    return answer if isinstance(answer, Report) else JSONResponse(answer.model_dump(), 202)


@router.post("/{game_id}/branch", status_code=201)
def branch(
    game_id: str, body: BranchRequest, visitor: CurrentVisitor, services: TheServices
) -> GameView:
    """Starts a new game from a position part-way through this one. Counts as help."""
    game = services.coach.try_from(visitor.player_id, game_id, body.at, body.version)
    return view_of(game, services.clock())
