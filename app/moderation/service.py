"""Stores players' reports of offensive names, and reads the audit log of moderators' actions."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

import regex
from sqlalchemy import Connection, Row, delete, func, select, true, update

from app.db.database import upsert
from app.engine.messages import Message
from app.errors import Code, Problem
from app.moderation.tables import actions, name_reports
from app.players.names import name_key
from app.players.tables import players

PLAYER_TABLES = (name_reports, actions)

LONGEST_NOTE = 200
_MAX_ROWS = 50
_MAX_REPORTS_SHOWN = 10
_CONTROL_OR_SURROGATE = regex.compile(r"[\p{Cc}\p{Cs}]")

Rows = Sequence[Row[*tuple[Any, ...]]]


class Reported(NamedTuple):
    player_id: int
    name: str
    reports: int


def add_report(conn: Connection, reporter_id: int, name: str, note: str, now: datetime) -> None:
    """Stores a report of the player called `name`, replacing this reporter's earlier one."""
    if _CONTROL_OR_SURROGATE.search(note):
        raise Problem(
            Code.BAD_REQUEST, Message("A note cannot hold control characters."), field="note"
        )
    found = select(*players.c["id", "name"]).filter_by(name_key=name_key(name) or "")
    player = conn.execute(found).first()
    if player is None:
        detail = Message("No player has chosen that name. It was made up by the site, or changed.")
        raise Problem(Code.NOT_FOUND, detail, field="name")
    report = {"name": player.name, "note": note.strip(), "created_at": now}
    row = upsert(conn, name_reports).values(player_id=player.id, reporter_id=reporter_id, **report)
    conn.execute(
        row.on_conflict_do_update(index_elements=list(name_reports.primary_key), set_=report)
    )


def reported_players(conn: Connection) -> list[Reported]:
    """Returns the players who have been reported, most reported first."""
    query = (
        select(*players.c["id", "name"], func.count())
        .join_from(name_reports, players, players.c.id == name_reports.c.player_id)
        .group_by(players.c.id)
        .order_by(func.count().desc(), func.max(name_reports.c.created_at).desc())
    )
    return [Reported._make(row) for row in conn.execute(query.limit(_MAX_ROWS))]


def reports_of(conn: Connection, player_id: int) -> Rows:
    """Returns the latest reports of a player, those with a note first. Reporters are omitted."""
    query = select(*name_reports.c["name", "note", "created_at"]).filter_by(player_id=player_id)
    order = (name_reports.c.note == "", name_reports.c.created_at.desc())
    return conn.execute(query.order_by(*order).limit(_MAX_REPORTS_SHOWN)).all()


def delete_reports(conn: Connection, player_id: int) -> None:
    conn.execute(delete(name_reports).filter_by(player_id=player_id))


def logged_actions(conn: Connection, player_id: int | None = None) -> Rows:
    """Returns the latest audit log entries, about one player or about everyone."""
    host = players.alias("host")
    query = (
        select(actions, players.c.name, host.c.name.label("host"))
        .select_from(actions.join(players).outerjoin(host, host.c.id == actions.c.taken_by))
        .order_by(actions.c.id.desc())
    )
    which = actions.c.player_id == player_id if player_id else true()
    return conn.execute(query.where(which).limit(_MAX_ROWS)).all()


def merge_players(conn: Connection, guest_id: int, account_id: int) -> None:
    """Moves the reports that the guest made, and the guest's log entries, to the account.

    Reports about the guest are deleted with the guest, whose name is no longer used.
    """
    reported = select(name_reports.c.player_id).filter_by(reporter_id=account_id).correlate(None)
    conn.execute(
        update(name_reports)
        .where(name_reports.c.reporter_id == guest_id, name_reports.c.player_id.not_in(reported))
        .values(reporter_id=account_id)
    )
    conn.execute(update(actions).filter_by(player_id=guest_id).values(player_id=account_id))


def export_player(conn: Connection, player_id: int) -> dict[str, object]:
    made = select(*name_reports.c["name", "note", "created_at"]).filter_by(reporter_id=player_id)
    taken = select(*actions.c["action", "detail", "taken_at"]).filter_by(player_id=player_id)
    return {
        "reports_made": [dict(row) for row in conn.execute(made).mappings()],
        "hosts_actions": [
            dict(row) for row in conn.execute(taken.order_by(actions.c.id)).mappings()
        ],
    }
