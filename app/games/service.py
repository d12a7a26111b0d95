"""Loads, locks, creates and saves rows of `games`.

A game *in hand* was prefetched for offline play, and is left out of lists until its first step. A
*locked* player or game is one whose row the caller has locked in this transaction.
"""

import re
import secrets
from collections.abc import Sequence
from datetime import date, datetime
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    RowMapping,
    bindparam,
    insert,
    select,
    update,
)

from app.db.database import lock
from app.deals.service import deal_from_row
from app.deals.tables import deals
from app.engine.messages import Message
from app.engine.rules import Status, replay, status
from app.engine.steps import Line, count_moves, format_line, parse_line
from app.errors import Code, Problem
from app.games.game import Game, Mode, position_after
from app.games.help import ASSISTED, FIRST_TRY
from app.games.schemas import PuzzleView, view_of
from app.games.tables import games, helps
from app.losses.schemas import loss_to_json
from app.players.service import load_player, lock_player
from app.players.sessions import RENEW_AFTER, hash_token
from app.players.tables import players, sessions
from app.solver.why import Loss

_PUBLIC_ID = re.compile(r"[0-9a-f]{20}")

PLAYER_TABLES = (games, helps)

GAME_WITH_DEAL = select(
    *games.c["id", "public_id", "player_id", "deal_id", "mode", "day", "line", "status", "version"],
    *games.c["played_ms", "updated_at", "start_steps", "replaced_by", "in_hand", "closes_at"],
    *games.c["puzzle", "typed", "lost_line"],
    ASSISTED.label("assisted"),
    FIRST_TRY.label("first_try"),
    *deals.c["variant", "passes", "level", "cards", "par", "sealed_until"],
).join_from(games, deals)
# These are built once, as building one takes longer than running it.
_OWN_GAME = GAME_WITH_DEAL.where(
    games.c.public_id == bindparam("public_id"), games.c.player_id == bindparam("player_id")
)
# SKIP LOCKED never waits, so this cannot deadlock and need not follow `LOCK_ORDER`.
_LOCK_BY_COOKIE = (
    GAME_WITH_DEAL.join(players, players.c.id == games.c.player_id)
    .join(sessions)
    .where(
        games.c.public_id == bindparam("public_id"),
        sessions.c.token_hash == bindparam("token_hash"),
        sessions.c.last_used_at > bindparam("used_after"),
        ~games.c.in_hand,
        games.c.mode != "puzzle",
    )
    .with_for_update(of=[players, games], key_share=True, skip_locked=True)
)
_ADD = insert(games)
_SAVE = update(games).where(games.c.id == bindparam("game_id"))


def load_game(conn: Connection, player_id: int | None, public_id: str) -> Game:
    """Returns the player's game. Raises 404 if it does not exist or belongs to someone else."""
    parameters = {"public_id": id_or_empty(public_id), "player_id": player_id}
    return _game_or_404(conn, player_id, conn.execute(_OWN_GAME, parameters).mappings().all())


def lock_game(conn: Connection, player_id: int | None, public_id: str) -> Game:
    """Locks the player and then their game, as every change to a game does."""
    if player_id:
        lock_player(conn, player_id)
    rows = lock(conn, games, _OWN_GAME, public_id=id_or_empty(public_id), player_id=player_id)
    return _game_or_404(conn, player_id, rows)


def try_lock_game(conn: Connection, token: str, public_id: str, now: datetime) -> Game | None:
    """Checks a session token and locks its player and game, all in one query that never waits.

    Returns None if the caller must use `lock_game` instead: the game is missing, already locked, in
    hand or a puzzle, or the session is due for renewal.
    """
    session = {"token_hash": hash_token(token), "used_after": now - RENEW_AFTER}
    rows = conn.execute(_LOCK_BY_COOKIE, {"public_id": id_or_empty(public_id), **session})
    return next(map(game_from_row, rows.mappings().all()), None)


def save_game(conn: Connection, game: Game) -> None:
    """Writes a locked game's state after a change."""
    stored = ("version", "played_ms", "assisted", "first_try", "updated_at", "replaced_by")
    conn.execute(
        _SAVE,
        {
            "game_id": game.id,
            **_line_columns(game.line, game.status),
            **{name: getattr(game, name) for name in stored},
            "lost_line": format_line(game.lost_line) or None,
            "analyse_at": game.analyse_at,
            "won_at": game.updated_at if game.position.is_won else None,
        },
    )


def last_played(
    conn: Connection,
    player_id: int | None,
    *conditions: ColumnElement[bool],
    limit: int | None = 1,
    offset: int = 0,
    in_hand: bool = False,
) -> list[Game]:
    """Returns the player's matching games, latest first. `in_hand` selects prefetched games."""
    query = (
        GAME_WITH_DEAL.where(
            games.c.player_id == player_id, games.c.in_hand == in_hand, *conditions
        )
        .order_by(games.c.updated_at.desc(), games.c.id.desc())
        .limit(limit)
        .offset(offset)
    )
    return [game_from_row(row) for row in conn.execute(query).mappings()]


def add_game(
    conn: Connection,
    player_id: int,
    deal_id: int,
    now: datetime,
    mode: Mode = "practice",
    day: date | None = None,
    closes_at: datetime | None = None,
    *,
    in_hand: bool = False,
    public_id: str | None = None,
    begun_in_time: bool | None = None,
    typed: bool = False,
) -> Game:
    """Adds a game for a locked player."""
    row = new_game_row(player_id, deal_id, now, mode, day, in_hand=in_hand)
    row |= {"begun_in_time": begun_in_time, "typed": typed, "closes_at": closes_at}
    row["public_id"] = public_id or row["public_id"]
    conn.execute(_ADD, row)
    return load_game(conn, player_id, row["public_id"])


def new_game_row(
    player_id: int, deal_id: int, now: datetime, mode: Mode, day: date | None, *, in_hand: bool
) -> dict[str, Any]:
    return {
        "public_id": secrets.token_hex(10),
        "player_id": player_id,
        "deal_id": deal_id,
        "mode": mode,
        "day": day,
        **_line_columns((), Status.PLAYING),
        "version": 0,
        "assisted": False,
        "in_hand": in_hand,
        "played_ms": 0,
        "created_at": now,
        "updated_at": now,
    }


def id_exists(conn: Connection, public_id: str) -> bool:
    return conn.scalar(select(games.c.id).filter_by(public_id=public_id)) is not None


def id_for_request(game: Game, request_key: str) -> str:
    """Derives a new game's public id from an idempotency key, so a retry gets the same id."""
    return hash_token(f"{game.public_id} {request_key}")[:20]


def start_prefetched(
    conn: Connection, game: Game, now: datetime, *, begun_in_time: bool | None
) -> Game:
    """Turns a prefetched game into an ordinary one that starts now."""
    begun = {"created_at": now, "updated_at": now, "begun_in_time": begun_in_time}
    conn.execute(_SAVE, {"game_id": game.id, "in_hand": False, "mode": game.mode, **begun})
    return game._replace(in_hand=False, updated_at=now)


def start_from_line(conn: Connection, game: Game, line: Line) -> Game:
    """Sets up a new game to begin mid-way, with these steps already played."""
    columns = _line_columns(line, status(replay(game.position.deal, line)))
    conn.execute(_SAVE, {"game_id": game.id, "start_steps": len(line), **columns})
    return load_game(conn, game.player_id, game.public_id)


def save_puzzle(conn: Connection, game: Game, puzzle: PuzzleView, loss: Loss | None = None) -> Game:
    """Stores a puzzle's state. A loss is stored without text, to be translated when it is read."""
    stored = puzzle.model_dump(exclude={"why"})
    if loss:
        stored["loss"] = loss_to_json(loss, game.line)
    conn.execute(_SAVE, {"game_id": game.id, "puzzle": stored})
    return game._replace(puzzle=stored)


def mark_replaced(conn: Connection, game: Game, replay: Game) -> None:
    """Records that Replay restarted this game as `replay`, unless the game is still in hand."""
    if not game.in_hand:
        conn.execute(_SAVE, {"game_id": game.id, "replaced_by": replay.id})


def merge_players(conn: Connection, guest_id: int, account_id: int) -> None:
    conn.execute(update(games).filter_by(player_id=guest_id).values(player_id=account_id))


def game_ids_of(conn: Connection, player_id: int) -> Sequence[int]:
    """Returns the ids of the player's games, last played first, without those in hand."""
    query = select(games.c.id).filter_by(player_id=player_id, in_hand=False)
    return conn.scalars(query.order_by(games.c.updated_at.desc(), games.c.id.desc())).all()


def export_games(
    conn: Connection, game_ids: Sequence[int], now: datetime
) -> list[dict[str, object]]:
    """Returns games for the player's data download, as API views so unseen cards stay hidden."""
    is_for_this_game = (helps.c.player_id == games.c.player_id) & (
        helps.c.deal_id == games.c.deal_id
    )
    helped_at = (
        select(helps.c.first_at).where(is_for_this_game).scalar_subquery().label("helped_at")
    )
    query = GAME_WITH_DEAL.add_columns(helped_at).where(games.c.id.in_(game_ids))
    rows = {row["id"]: row for row in conn.execute(query).mappings()}
    in_order = [rows[each] for each in game_ids if each in rows]
    return [
        view_of(game_from_row(row), now).model_dump()
        | {"last_played_at": row["updated_at"], "first_help_at": row["helped_at"]}
        for row in in_order
    ]


def id_or_empty(public_id: str) -> str:
    """Returns a well-formed id unchanged, or else "", as the database may reject arbitrary text."""
    return public_id if _PUBLIC_ID.fullmatch(public_id) else ""


def _game_or_404(conn: Connection, player_id: int | None, rows: Sequence[RowMapping]) -> Game:
    if rows:
        return game_from_row(rows[0])
    if player_id:
        # Raises a more specific error if the player was just merged into an account or deleted.
        load_player(conn, player_id)
    raise Problem(
        Code.NOT_FOUND, Message("There is no such game, or it belongs to another player.")
    )


def _line_columns(line: Line, state: Status) -> dict[str, object]:
    return {"line": format_line(line), "moves": count_moves(line), "status": state.value}


def _race_deadline(row: RowMapping) -> datetime | None:
    """Returns a race game's deadline. For an unwon game, that is no later than the race's end.

    A rival's win or the host can end a race early, which moves the deal's `sealed_until`.
    """
    closes_at: datetime | None = row["closes_at"]
    if closes_at and row["status"] != Status.WON:
        return min(closes_at, row["sealed_until"] or closes_at)
    return closes_at


def game_from_row(row: RowMapping) -> Game:
    """Builds a `Game` from a row of `GAME_WITH_DEAL`."""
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
        position=position_after(row["id"], deal_from_row(row), line),
        status=Status(row["status"]),
        version=row["version"],
        assisted=row["assisted"],
        first_try=row["first_try"],
        typed=row["typed"],
        in_hand=row["in_hand"],
        played_ms=row["played_ms"],
        updated_at=row["updated_at"],
        start_steps=row["start_steps"],
        replaced_by=row["replaced_by"],
        sealed_until=row["sealed_until"],
        closes_at=_race_deadline(row),
        puzzle=row["puzzle"],
        lost_line=parse_line(row["lost_line"] or ""),
    )
