"""Loads the game behind a leaderboard entry, for anyone to watch once the day has closed."""

from datetime import datetime

from sqlalchemy import Connection, select

from app.daily.tables import results
from app.engine.messages import Message
from app.errors import Code, Problem
from app.games.allowed import require
from app.games.game import Game
from app.games.service import GAME_WITH_DEAL, game_from_row
from app.games.tables import games


def listed_win(conn: Connection, result_id: int, now: datetime) -> Game:
    """Returns the winning game of a ranked result. Raises if the daily is still open."""
    game_id = select(results.c.game_id).filter_by(id=result_id, ranked=True).scalar_subquery()
    row = conn.execute(GAME_WITH_DEAL.where(games.c.id == game_id)).mappings().first()
    if row is None:
        raise Problem(Code.NOT_FOUND, Message("There is no such win to watch."))
    game = game_from_row(row)
    require("review", game, now)
    return game
