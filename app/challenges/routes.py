"""The routes of a challenge."""

from typing import Annotated

from fastapi import APIRouter, Response

from app.challenges.challenges import Challenges
from app.challenges.view import ChallengeView
from app.games.view import GameView, view_of
from app.players.visitor import CurrentVisitor
from app.web.services import provided

router = APIRouter(tags=["challenges"])

TheChallenges = Annotated[Challenges, provided(Challenges)]


@router.post("/games/{game_id}/challenge")
def send_challenge(
    game_id: str, visitor: CurrentVisitor, challenges: TheChallenges
) -> ChallengeView:
    """The challenge to beat this won game. Asking again gives the same one."""
    return challenges.view(challenges.send(visitor.player_id, game_id), visitor.player_id)


@router.get("/challenges/{challenge_code}")
def get_challenge(
    challenge_code: str, visitor: CurrentVisitor, challenges: TheChallenges
) -> ChallengeView:
    return challenges.view(challenge_code, visitor.player_id)


@router.post(
    "/challenges/{challenge_code}/game",
    status_code=201,
    responses={200: {"model": GameView, "description": "Your last game on that deal"}},
)
def take_challenge(
    challenge_code: str, response: Response, visitor: CurrentVisitor, challenges: TheChallenges
) -> GameView:
    """A game on the challenge's deal. Your first win on it is your result."""
    # A wrong link must make no guest.
    code = challenges.view(challenge_code, visitor.player_id).code
    game, is_new = challenges.take(code, visitor.ensure_player().id)
    if not is_new:
        response.status_code = 200
    return view_of(game)
