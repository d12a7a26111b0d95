"""Chooses the game that the "Continue" button opens."""

from sqlalchemy import ColumnElement, Connection

from app.games.game import Game
from app.games.service import last_played
from app.games.tables import games


def game_to_continue(
    conn: Connection, player_id: int | None, *conditions: ColumnElement[bool]
) -> Game | None:
    """Returns the last played game with progress that matches, or else the last opened one.

    If that game was restarted with Replay, returns an unfinished game with progress on the same
    deal, or failing that, the game that replaced it.
    """
    has_progress = (games.c.version > 0) & (games.c.line != "")
    latest = last_played(conn, player_id, *conditions, has_progress)
    if not latest:
        latest = last_played(conn, player_id, *conditions)
    if not latest:
        return None
    [game] = latest
    if game.replaced_by:
        is_open = games.c.replaced_by.is_(None) & games.c.won_at.is_(None)
        same_deal = (games.c.deal_id == game.deal_id, has_progress, is_open)
        [game] = last_played(conn, player_id, *conditions, *same_deal) or [game]
    while game.replaced_by:
        [game] = last_played(conn, player_id, games.c.id == game.replaced_by)
    return game
