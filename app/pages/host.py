"""Pages for hosts (site moderators): site activity, reported names, and one player's details.

The unused `TheHost` parameter is the access check. It gives everyone else a 404.
"""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import RedirectResponse
from sqlalchemy import select

from app.accounts.operator import find, is_host, no_such_player, recent_results
from app.api.host import TheHost
from app.daily.tables import results
from app.errors import Code, Problem
from app.languages import request_language
from app.moderation.activity import Day
from app.moderation.service import logged_actions, reported_players, reports_of
from app.pages.charts import ChartBar
from app.pages.rendering import ThePage
from app.players.tables import players
from app.web.fields import IdInPath
from app.web.problems import NOTHING_HERE
from app.web.services import TheServices

router = APIRouter(prefix="/host")

_NEW_NAMES = (
    select(*players.c["id", "name", "hidden"])
    .where(players.c.named_at.is_not(None))
    .order_by(players.c.named_at.desc())
    .limit(30)
)


@router.get("")
def overview(
    _: TheHost,
    page: ThePage,
    services: TheServices,
    name: Annotated[str, Query(max_length=100)] = "",
) -> Response:
    activity = services.activity.recent()
    dates = [request_language().date(day, "short") for day in activity]
    # Transpose {date: Day} into one chart for each field of `Day`.
    columns = zip(*activity.values(), strict=True)
    charts = {
        metric: [ChartBar(*bar) for bar in zip(dates, values, strict=True)]
        for metric, values in zip(Day._fields, columns, strict=True)
    }
    with services.database.read() as conn:
        return page.render(
            "host/overview.html",
            charts=charts,
            reported=reported_players(conn),
            search_text=name,
            names=find(conn, name, by_email=False) if name else conn.execute(_NEW_NAMES).all(),
            actions=logged_actions(conn),
        )


@router.get("/players/{player_id}")
def one_player(player_id: IdInPath, _: TheHost, page: ThePage, services: TheServices) -> Response:
    with services.database.read() as conn:
        subject = conn.execute(select(players).filter_by(id=player_id)).first()
        if subject is None:
            raise no_such_player(player_id)
        return page.render(
            "host/player.html",
            subject=subject,
            can_act=not is_host(conn, player_id),
            reports=reports_of(conn, player_id),
            results=recent_results(conn, player_id),
            actions=logged_actions(conn, player_id),
            now=services.clock(),
        )


@router.get("/results/{result_id}")
def owner_of_result(result_id: IdInPath, _: TheHost, services: TheServices) -> Response:
    """Redirects from a leaderboard entry, which may be anonymous, to the page of its player."""
    with services.database.read() as conn:
        player_id = conn.scalar(select(results.c.player_id).filter_by(id=result_id))
    if player_id is None:
        raise Problem(Code.NOT_FOUND, NOTHING_HERE)
    return RedirectResponse(f"/host/players/{player_id}")
