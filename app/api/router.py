"""Every JSON route."""

from typing import Any

from fastapi import FastAPI

from app.accounts import routes as accounts
from app.api import health, me, new_games, variants
from app.challenges import routes as challenges
from app.coach import routes as coach
from app.daily import routes as daily
from app.games import routes as games
from app.games.view import GameView
from app.leagues import routes as leagues
from app.races import routes as races
from app.web.problems import API_PREFIX, MEDIA_TYPE, ProblemView

_PROBLEM = {
    "description": "A refusal, with a stable `code` and a `detail` that a player can read",
    "content": {MEDIA_TYPE: {"schema": ProblemView.model_json_schema()}},
}

_REFUSALS: dict[int | str, dict[str, Any]] = {"4XX": _PROBLEM, "5XX": _PROBLEM}
_FEATURES = (variants, new_games, games, coach, daily, races, challenges, leagues, me, accounts)


def add_api(app: FastAPI) -> None:
    # First, and in no router, as each router that a request passes costs it time.
    app.post(
        API_PREFIX + "/games/{game_id}/steps",
        response_model=GameView,
        responses=_REFUSALS,
        tags=["games"],
    )(games.take_step)
    for feature in _FEATURES:
        app.include_router(feature.router, prefix=API_PREFIX, responses=_REFUSALS)
    app.include_router(health.router, responses=_REFUSALS)
