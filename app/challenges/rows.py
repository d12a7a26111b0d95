"""Reads challenges."""

from datetime import date
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, select

from app.challenges.tables import challenges, takers
from app.deals.tables import deals
from app.errors import Code, Problem
from app.games.game import Game
from app.games.tables import games
from app.players.tables import players
from app.solver.levels import Level
from app.web.codes import read_code


class Challenge(NamedTuple):
    id: int
    code: str
    game_id: int
    sender_id: int
    deal_id: int
    day: date | None
    moves: int
    sender: str
    variant: str
    passes: int
    level: Level | None
    par: int | None


def find_challenges(
    conn: Connection, which: ColumnElement[bool], limit: int | None
) -> list[Challenge]:
    """Newest first."""
    query = select(
        *challenges.c["id", "code", "game_id"],
        *games.c["player_id", "deal_id", "day", "moves"],
        players.c.name,
        *deals.c["variant", "passes", "level", "par"],
    ).select_from(challenges.join(games).join(players).join(deals))
    rows = conn.execute(query.where(which).order_by(challenges.c.id.desc()).limit(limit))
    return [Challenge._make(row) for row in rows]


def load_challenge(conn: Connection, typed: str) -> Challenge:
    for challenge in find_challenges(conn, challenges.c.code == read_code(typed), 1):
        return challenge
    detail = "There is no such challenge. The link may be cut short, or its sender has left."
    raise Problem(Code.NOT_FOUND, detail)


def challenges_of(conn: Connection, player_id: int | None, limit: int | None) -> list[Challenge]:
    """Those that the player has sent or taken."""
    sent = select(challenges.c.id).join(games).where(games.c.player_id == player_id)
    return find_challenges(
        conn, challenges.c.id.in_(sent.union(takers.groups_of(player_id))), limit
    )


def challenge_behind(conn: Connection, game: Game) -> Challenge | None:
    """The latest that the game's player has taken on its deal."""
    taken = challenges.c.id.in_(takers.groups_of(game.player_id))
    by_another = games.c.player_id != game.player_id
    found = find_challenges(conn, taken & by_another & (games.c.deal_id == game.deal_id), 1)
    return found[0] if found else None
