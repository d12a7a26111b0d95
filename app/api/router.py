"""Every JSON route."""

from fastapi import APIRouter

from app.accounts import routes as accounts
from app.api import health, me, new_games, variants
from app.challenges import routes as challenges
from app.coach import routes as coach
from app.daily import routes as daily
from app.games import routes as games
from app.leagues import routes as leagues
from app.races import routes as races
from app.web.problems import MEDIA_TYPE, ProblemView

_PROBLEM = {
    "description": "A refusal, with a stable `code` and a `detail` that a player can read",
    "content": {MEDIA_TYPE: {"schema": ProblemView.model_json_schema()}},
}

router = APIRouter(responses={"4XX": _PROBLEM, "5XX": _PROBLEM})
router.include_router(health.router)
for feature in (variants, new_games, games, coach, daily, races, challenges, leagues, me, accounts):
    router.include_router(feature.router, prefix="/api/v1")
