"""The routes of the host's page, and the one by which any player reports a name."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

from fastapi import APIRouter, Depends
from pydantic import Field

from app.accounts.operator import Operator, require_host
from app.moderation.service import LONGEST_NOTE, add_report
from app.players.service import Player
from app.players.visitor import CurrentVisitor
from app.web.fields import Body, IdInPath, Typed
from app.web.rate_limits import NAME_REPORTS
from app.web.services import TheServices

router = APIRouter(tags=["player"])


class ReportRequest(Body):
    name: Typed = Field(description="As a leaderboard or a race shows it")
    note: str = Field(default="", max_length=LONGEST_NOTE)


class RenameRequest(Body):
    name: Typed


@router.post("/reports", status_code=204)
def report_name(body: ReportRequest, visitor: CurrentVisitor, services: TheServices) -> None:
    """Asks those who run the site to look at a player's name. It hides nobody by itself."""
    client = visitor.client
    with visitor.locked_player() as (conn, player):
        add_report(conn, player.id, body.name, body.note, services.clock())
        for rate, who in NAME_REPORTS.counters(client._replace(player_id=player.id)):
            services.limits.enforce_in(conn, rate, who)


def _host(visitor: CurrentVisitor, services: TheServices) -> Player:
    player = visitor.player
    with services.database.read() as conn:
        return require_host(conn, player)


# As a dependency it refuses a stranger before the request's fields are checked.
TheHost = Annotated[Player, Depends(_host)]
hosts_router = APIRouter(prefix="/host/players/{player_id}", include_in_schema=False)


@contextmanager
def _acting(host: Player, services: TheServices) -> Iterator[Operator]:
    with services.database.write() as conn:
        yield Operator(conn, services.clock(), host)


@hosts_router.post("/rename", status_code=204)
def rename(player_id: IdInPath, body: RenameRequest, host: TheHost, services: TheServices) -> None:
    with _acting(host, services) as operator:
        operator.rename(player_id, body.name)


@hosts_router.post("/dismiss", status_code=204)
def dismiss(player_id: IdInPath, host: TheHost, services: TheServices) -> None:
    with _acting(host, services) as operator:
        operator.dismiss_reports(player_id)


@hosts_router.post("/listing/{action}", status_code=204)
def hide_or_show(
    player_id: IdInPath, action: Literal["hide", "show"], host: TheHost, services: TheServices
) -> None:
    with _acting(host, services) as operator:
        operator.set_hidden(player_id, is_hidden=action == "hide")


@hosts_router.post("/results/{result_id}/{action}", status_code=204)
def void_or_restore(
    player_id: IdInPath,
    result_id: IdInPath,
    action: Literal["void", "restore"],
    host: TheHost,
    services: TheServices,
) -> None:
    with _acting(host, services) as operator:
        operator.set_void(player_id, result_id, is_void=action == "void")


router.include_router(hosts_router)
