"""Mounts every feature's JSON routes under `/api/v1`, and adds the health check."""

from typing import Any

from fastapi import FastAPI
from sqlalchemy import select

from app.accounts import routes as accounts
from app.api import host, me, table, variants
from app.challenges import routes as challenges
from app.coach import routes as coach
from app.daily import routes as daily
from app.leagues import routes as leagues
from app.play import routes as play
from app.players.tables import players
from app.races import routes as races
from app.web.problems import API_PREFIX, MEDIA_TYPE, ProblemView
from app.web.services import TheServices

_PROBLEM = {
    "description": "An error, with a stable `code` and a `detail` that a player can read",
    "content": {MEDIA_TYPE: {"schema": ProblemView.model_json_schema()}},
}

_ERROR_RESPONSES: dict[int | str, dict[str, Any]] = {"4XX": _PROBLEM, "5XX": _PROBLEM}
_FEATURES = (variants, play, table, coach, daily, races, challenges, leagues, me, accounts, host)


def add_api(app: FastAPI) -> None:
    for feature in _FEATURES:
        app.include_router(feature.router, prefix=API_PREFIX, responses=_ERROR_RESPONSES)
    app.get("/healthz", responses=_ERROR_RESPONSES, tags=["health"])(health)


def health(services: TheServices) -> dict[str, str]:
    """Returns 200 if the database can be queried, or else 503."""
    with services.database.read() as conn:
        conn.execute(select(players.c.id).limit(1))
    return {"status": "ok"}
