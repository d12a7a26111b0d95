"""Moderation routes. Any player can report a name; the rest are for hosts (site moderators)."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

from fastapi import APIRouter, Depends
from pydantic import Field

from app.accounts.operator import Operator, require_host
from app.moderation.service import LONGEST_NOTE, add_report
from app.players.service import Player
from app.players.visitor import CurrentVisitor
from app.web.fields import Body, IdInPath, UserText
from app.web.rate_limits import NAME_REPORTS
from app.web.services import TheServices

router = APIRouter(tags=["player"])


class ReportRequest(Body):
    name: UserText = Field(description="The name to report, as shown on a leaderboard or in a race")
    note: str = Field(default="", max_length=LONGEST_NOTE)


class RenameRequest(Body):
    name: UserText


@router.post("/reports", status_code=204)
def report_name(body: ReportRequest, visitor: CurrentVisitor, services: TheServices) -> None:
    """Reports a player's name to the site's moderators. A report alone does not hide the player."""
    client = visitor.client
    with visitor.locked_player() as (conn, player):
        add_report(conn, player.id, body.name, body.note, services.clock())
        # `locked_player` may have just created a guest, whom `client` does not include.
        for rate, who in NAME_REPORTS.counters(client._replace(player_id=player.id)):
            services.limits.enforce_in(conn, rate, who)


def _current_host(visitor: CurrentVisitor, services: TheServices) -> Player:
    player = visitor.player
    with services.database.read() as conn:
        return require_host(conn, player)


# Raises 404 unless the visitor is a host. As a dependency, it runs before field validation,
# whose errors would reveal that the route exists.
TheHost = Annotated[Player, Depends(_current_host)]
hosts_router = APIRouter(prefix="/host/players/{player_id}", include_in_schema=False)


@contextmanager
def _moderation(host: Player, services: TheServices) -> Iterator[Operator]:
    """Opens a write transaction, and yields an `Operator` that acts in the host's name."""
    with services.database.write() as conn:
        yield Operator(conn, services.clock(), host)


@hosts_router.post("/rename", status_code=204)
def rename(player_id: IdInPath, body: RenameRequest, host: TheHost, services: TheServices) -> None:
    with _moderation(host, services) as operator:
        operator.rename(player_id, body.name)


@hosts_router.post("/dismiss", status_code=204)
def dismiss(player_id: IdInPath, host: TheHost, services: TheServices) -> None:
    with _moderation(host, services) as operator:
        operator.dismiss_reports(player_id)


@hosts_router.post("/listing/{action}", status_code=204)
def hide_or_show(
    player_id: IdInPath, action: Literal["hide", "show"], host: TheHost, services: TheServices
) -> None:
    with _moderation(host, services) as operator:
        operator.set_hidden(player_id, is_hidden=action == "hide")


@hosts_router.post("/results/{result_id}/{action}", status_code=204)
def void_or_restore(
    player_id: IdInPath,
    result_id: IdInPath,
    action: Literal["void", "restore"],
    host: TheHost,
    services: TheServices,
) -> None:
    with _moderation(host, services) as operator:
        operator.set_void(player_id, result_id, is_void=action == "void")


router.include_router(hosts_router)
