"""Which of a player's games "Continue" leads to."""

from sqlalchemy import ColumnElement, Connection

from app.games.game import Game
from app.games.service import last_played
from app.games.tables import games


def game_to_continue(
    conn: Connection, player_id: int | None, *conditions: ColumnElement[bool], or_untouched: bool
) -> Game | None:
    """Of these games, the one with progress that was played last.

    A game that was only opened hides no other, and is given for want of one if that is allowed. A
    Replay supersedes the game that it replays, and that alone.
    """
    has_progress = (games.c.version > 0) & (games.c.line != "")
    latest = last_played(conn, player_id, *conditions, has_progress)
    if not latest and or_untouched:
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
