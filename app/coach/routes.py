"""The routes that ask the solver about a game."""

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
    """The next step of a winning line. Any answer but `unknown` counts as help."""
    return services.coach.hint(visitor.player_id, game_id, body.version)


@router.post("/{game_id}/rewind")
def rewind(
    game_id: str, body: AtVersion, visitor: CurrentVisitor, services: TheServices
) -> Rewound:
    """Goes back to the last position that could be won, which may be this one. It is help."""
    game, why = services.coach.rewind(visitor.player_id, game_id, body.version)
    return Rewound(**dict(view_of(game, services.clock())), why=why)


@router.post("/{game_id}/guard")
def guard(game_id: str, body: AtVersion, visitor: CurrentVisitor, services: TheServices) -> Verdict:
    """Whether a practice game can still be won, and why not. Any answer but `unknown` is help."""
    return services.coach.guard(visitor.player_id, game_id, body.version)


@router.post(
    "/{game_id}/review",
    response_model=Review,
    responses={202: {"model": Progress, "description": "Not yet worked out: ask again"}},
)
def review(game_id: str, visitor: CurrentVisitor, services: TheServices) -> Review | Response:
    """What each step cost against par. It is help, and marks later wins on the deal."""
    answer = services.reviewer.review(visitor.player_id, game_id)
    return answer if isinstance(answer, Review) else JSONResponse(answer.model_dump(), 202)


@router.post(
    "/{game_id}/report",
    response_model=Report,
    responses={202: {"model": Progress, "description": "Not yet worked out: ask again"}},
)
def report(game_id: str, visitor: CurrentVisitor, services: TheServices) -> Report | Response:
    """What each step of a win cost. It shows no better step, and is not help."""
    answer = services.reporter.report(visitor.player_id, game_id)
    return answer if isinstance(answer, Report) else JSONResponse(answer.model_dump(), 202)


@router.post("/{game_id}/branch", status_code=201)
def branch(
    game_id: str, body: BranchRequest, visitor: CurrentVisitor, services: TheServices
) -> GameView:
    """Try from here: a game that starts part of the way along this one. It is help."""
    return view_of(
        services.coach.try_from(visitor.player_id, game_id, body.at, body.version), services.clock()
    )
