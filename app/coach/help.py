"""When the solver may help a player, and the record that it did."""

from datetime import datetime

from sqlalchemy import Connection, update

from app.db.database import upsert
from app.errors import Code, Problem
from app.games.game import Game
from app.games.play import require_open
from app.games.rows import load_game
from app.games.tables import games, helps
from app.players.players import lock_player


def require_helpable(game: Game, version: int, now: datetime) -> None:
    require_open(game, version, now)
    if game.mode == "race":
        raise Problem(Code.HELP_REFUSED, "There is no help in a race. The review opens after it.")


def count_help_at(conn: Connection, game: Game, now: datetime) -> None:
    """Locks the game and counts the help, unless the game moved on during the search."""
    lock_player(conn, game.player_id)
    require_open(load_game(conn, game.player_id, game.public_id, lock=True), game.version, now)
    count_help(conn, game, now)


def count_help(conn: Connection, game: Game, now: datetime) -> None:
    """Help belongs to the deal, so it marks every attempt not yet won. Lock the player first."""
    on_this_deal = {"player_id": game.player_id, "deal_id": game.deal_id}
    conn.execute(upsert(conn, helps).values(**on_this_deal, first_at=now).on_conflict_do_nothing())
    conn.execute(update(games).filter_by(**on_this_deal, won_at=None).values(assisted=True))
