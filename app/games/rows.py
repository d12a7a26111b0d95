"""Reads and adds rows of `games`."""

import re
import secrets
from datetime import date, datetime

from sqlalchemy import (
    ColumnElement,
    Connection,
    RowMapping,
    bindparam,
    exists,
    insert,
    select,
    update,
)

from app.deals.stored import deal_in
from app.deals.tables import deals
from app.engine.rules import Status, replay
from app.engine.steps import parse_line
from app.errors import Code, Problem
from app.games.game import Game, Mode
from app.games.tables import games, helps
from app.players.sessions import RECENT_PLAYER, recent_player_parameters

_PUBLIC_ID = re.compile(r"[0-9a-f]{20}")
_WITH_DEAL = select(
    *games.c["id", "public_id", "player_id", "deal_id", "mode", "day", "line", "status", "version"],
    *games.c["assisted", "played_ms", "updated_at", "start_steps", "replaced_by", "closes_at"],
    *deals.c["variant", "passes", "level", "cards", "par", "sealed_until"],
).join_from(games, deals)
_OWN_GAME = _WITH_DEAL.where(
    games.c.public_id == bindparam("public_id"), games.c.player_id == bindparam("player_id")
)
_OWN_GAME_LOCKED = _OWN_GAME.with_for_update(of=games, key_share=True)
_COOKIES_GAME_LOCKED = _WITH_DEAL.where(
    games.c.public_id == bindparam("public_id"), games.c.player_id == RECENT_PLAYER
).with_for_update(of=games, key_share=True, skip_locked=True)


def load_game(
    conn: Connection, player_id: int | None, public_id: str, *, lock: bool = False
) -> Game:
    """The player's game. Another player's is not told apart from one that does not exist."""
    row = None
    if player_id is not None and _PUBLIC_ID.fullmatch(public_id):
        query = _OWN_GAME_LOCKED if lock else _OWN_GAME
        row = (
            conn.execute(query, {"public_id": public_id, "player_id": player_id}).mappings().first()
        )
    if row is None:
        raise Problem(Code.NOT_FOUND, "There is no such game, or it belongs to another player.")
    return _as_game(row)


def lock_game_by_cookie(conn: Connection, token: str, public_id: str, now: datetime) -> Game | None:
    """In one query, and without waiting for a lock. None is no answer: ask in the usual way."""
    if not _PUBLIC_ID.fullmatch(public_id):
        return None
    parameters = {"public_id": public_id, **recent_player_parameters(token, now)}
    row = conn.execute(_COOKIES_GAME_LOCKED, parameters).mappings().first()
    return _as_game(row) if row else None


def last_played(
    conn: Connection,
    player_id: int | None,
    *conditions: ColumnElement[bool],
    limit: int | None = 1,
    offset: int = 0,
) -> list[Game]:
    query = (
        _WITH_DEAL.where(games.c.player_id == player_id, *conditions)
        .order_by(games.c.updated_at.desc(), games.c.id.desc())
        .limit(limit)
        .offset(offset)
    )
    return [_as_game(row) for row in conn.execute(query).mappings()]


def game_to_continue(
    conn: Connection, player_id: int | None, *conditions: ColumnElement[bool], or_untouched: bool
) -> Game | None:
    """Of these games, the one with progress that was played last, or the Replay that replaced it.

    So a game that was only opened hides nothing. It is given for want of another, if allowed.
    """
    has_progress = (games.c.version > 0) & (games.c.line != "")
    found = last_played(conn, player_id, *conditions, has_progress)
    if not found and or_untouched:
        found = last_played(conn, player_id, *conditions)
    game = None
    while found:
        [game] = found
        found = (
            last_played(conn, player_id, games.c.id == game.replaced_by) if game.replaced_by else []
        )
    return game


def mark_replaced(conn: Connection, game: Game, replay: Game) -> None:
    conn.execute(update(games).filter_by(id=game.id).values(replaced_by=replay.id))


def add_game(
    conn: Connection,
    player_id: int,
    deal_id: int,
    now: datetime,
    mode: Mode = "practice",
    day: date | None = None,
    closes_at: datetime | None = None,
) -> Game:
    """Call it with the player locked, so that help taken at the same moment is not missed."""
    public_id = secrets.token_hex(10)
    conn.execute(
        insert(games).values(
            public_id=public_id,
            player_id=player_id,
            deal_id=deal_id,
            mode=mode,
            day=day,
            line="",
            moves=0,
            version=0,
            status=Status.PLAYING.value,
            assisted=exists().where(helps.c.player_id == player_id, helps.c.deal_id == deal_id),
            played_ms=0,
            closes_at=closes_at,
            created_at=now,
            updated_at=now,
        )
    )
    return load_game(conn, player_id, public_id)


def _as_game(row: RowMapping) -> Game:
    line = parse_line(row["line"])
    return Game(
        id=row["id"],
        public_id=row["public_id"],
        player_id=row["player_id"],
        deal_id=row["deal_id"],
        mode=row["mode"],
        day=row["day"],
        level=row["level"],
        par=row["par"],
        line=line,
        position=replay(deal_in(row), line),
        status=Status(row["status"]),
        version=row["version"],
        assisted=row["assisted"],
        played_ms=row["played_ms"],
        updated_at=row["updated_at"],
        start_steps=row["start_steps"],
        replaced_by=row["replaced_by"],
        sealed_until=row["sealed_until"],
        closes_at=row["closes_at"],
    )
