"""The API routes for challenges, in which friends try to beat a won game on the same deal."""

from fastapi import APIRouter, Response

from app.challenges.schemas import ChallengeView
from app.games.schemas import GameView, view_of
from app.players.visitor import CurrentVisitor
from app.web.services import TheServices

router = APIRouter(tags=["challenges"])


@router.post("/games/{game_id}/challenge")
def send_challenge(game_id: str, visitor: CurrentVisitor, services: TheServices) -> ChallengeView:
    """Creates a challenge to beat this won game. Repeating the request returns the same one."""
    code = services.challenges.send(visitor.player_id, game_id)
    return services.challenges.view(code, visitor.player_id)


@router.get("/challenges/{challenge_code}")
def get_challenge(
    challenge_code: str, visitor: CurrentVisitor, services: TheServices
) -> ChallengeView:
    return services.challenges.view(challenge_code, visitor.player_id)


@router.post(
    "/challenges/{challenge_code}/game",
    status_code=201,
    responses={200: {"model": GameView, "description": "The game that you have already"}},
)
def take_challenge(
    challenge_code: str, response: Response, visitor: CurrentVisitor, services: TheServices
) -> GameView:
    """Starts or resumes your game. Your first win in it, or in a replay of it, is your result."""
    services.challenges.view(challenge_code, None)  # refuses a wrong link before a guest is created
    game, is_new = services.challenges.take(
        challenge_code, visitor.ensure_player().id, visitor.calendar.today()
    )
    response.status_code = 201 if is_new else 200
    return view_of(game, visitor.calendar.now())
