"""What the pages that draw a board know of its game."""

from app.api.variants import describe
from app.challenges.rows import Challenge
from app.games.game import Game
from app.games.view import view_of
from app.players.preferences import Preferences

_DAILY_HELP = (
    "Your result on this daily deal will be marked as assisted, and ranked after every win "
    "without help. It still keeps your streak."
)
_CHALLENGE_HELP = "Your result in this challenge will be marked as assisted."


def board_data(game: Game, preferences: Preferences) -> dict[str, object]:
    return {
        "game": view_of(game).model_dump(mode="json"),
        "variant": describe(game.position.deal.variant).model_dump(mode="json"),
        "settings": preferences.model_dump(mode="json"),
    }


def cost_of_help(*, can_give_result: bool, challenge: Challenge | None) -> str | None:
    """What the player must agree to before their first help, if it would mark a result."""
    if can_give_result:
        return _DAILY_HELP
    return _CHALLENGE_HELP if challenge else None
