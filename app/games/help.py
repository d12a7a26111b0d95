"""The one rule for help: whatever shows a player the solver's output for a deal marks their later
wins on that deal as assisted. Earlier wins stay as they were.

Hint, rewind, review and "Try from here" call `record_help`. Everything that shows a game or ranks a
win reads `ASSISTED`.
"""

from datetime import datetime

from sqlalchemy import Connection, case, delete, exists, select, tuple_, update

from app.db.database import upsert
from app.deals.sealing import deals_alike
from app.games.game import Game
from app.games.tables import games, helps
from app.players.service import lock_player

_WAS_HELPED = exists().where(
    helps.c.player_id == games.c.player_id, helps.c.deal_id == games.c.deal_id
)
# Each change stores this in the game, so the winning one fixes it for good.
ASSISTED = games.c.assisted | (games.c.won_at.is_(None) & _WAS_HELPED)

_other = games.alias("other")
_SAME_DEAL = (_other.c.player_id == games.c.player_id) & (_other.c.deal_id == games.c.deal_id)
# The player's first game with a step on the deal, while it has had no undo and no help.
FIRST_TRY = ~ASSISTED & case(
    (games.c.version > 0, games.c.first_try),
    else_=~exists().where(_SAME_DEAL, _other.c.version > 0),
)


def record_help(conn: Connection, game: Game, now: datetime) -> None:
    """Call it before the output is sent. A line for this deal also wins its copies."""
    lock_player(conn, game.player_id)
    rows = [
        {"player_id": game.player_id, "deal_id": deal_id, "first_at": now}
        for deal_id in {game.deal_id, *deals_alike(conn, game.position.deal)}
    ]
    conn.execute(upsert(conn, helps).on_conflict_do_nothing(), rows)


def was_helped(conn: Connection, game: Game) -> bool:
    """Whether the player's next win on this game's deal would be assisted."""
    return conn.execute(
        select(_WAS_HELPED).select_from(games).where(games.c.id == game.id)
    ).scalar_one()


def merge_help(conn: Connection, guest_id: int, account_id: int) -> None:
    """Run it before the games move. Where both played a deal, the older game was the first try."""
    helped = select(helps.c.deal_id).where(helps.c.player_id == account_id).correlate(None)
    conn.execute(delete(helps).filter_by(player_id=guest_id).where(helps.c.deal_id.in_(helped)))
    conn.execute(update(helps).filter_by(player_id=guest_id).values(player_id=account_id))
    both = (guest_id, account_id)
    other_side_was_first = exists().where(
        _other.c.player_id.in_(both),
        _other.c.player_id != games.c.player_id,
        _other.c.deal_id == games.c.deal_id,
        _other.c.version > 0,
        tuple_(*_other.c["created_at", "id"]) < tuple_(*games.c["created_at", "id"]),
    )
    theirs = update(games).where(games.c.player_id.in_(both), games.c.first_try)
    conn.execute(theirs.where(other_side_was_first).values(first_try=False))
