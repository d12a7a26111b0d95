"""Records the help that players get, and defines "assisted", "first try" and "at par" in SQL.

Help is a hint, a rewind, a review, "Try from here", a drill, or the guard (a warning after a losing
move). It marks the player's later wins on that deal as assisted, but not earlier ones.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from sqlalchemy import Connection, case, delete, exists, select, tuple_, update

from app.db.database import Database, upsert
from app.deals.copies import near_copies, same_layout
from app.deals.tables import deals
from app.games.game import Game
from app.games.tables import games, helps
from app.players.service import lock_player

WAS_HELPED = exists().where(
    helps.c.player_id == games.c.player_id, helps.c.deal_id == games.c.deal_id
)
# Every change saves this value to `games.assisted`. After the win, only the saved value counts.
ASSISTED = games.c.assisted | (games.c.won_at.is_(None) & WAS_HELPED)

# A deal that the player typed in may have been solved elsewhere, so it is treated like help.
_IS_UNAIDED = ~ASSISTED & ~games.c.typed
AT_PAR = _IS_UNAIDED & games.c.won_at.is_not(None) & (games.c.moves == deals.c.par)

_other = games.alias("other")
_SAME_DEAL = (_other.c.player_id == games.c.player_id) & (_other.c.deal_id == games.c.deal_id)
# The player's first game with a step on the deal, while it has had no undo and no help.
FIRST_TRY = _IS_UNAIDED & case(
    (games.c.version > 0, games.c.first_try),
    else_=~exists().where(_SAME_DEAL, _other.c.version > 0),
)


@contextmanager
def helping(database: Database, game: Game, now: datetime) -> Iterator[Connection]:
    """Opens a write transaction, locks the player, and records help on the deal and its copies.

    Send the help to the player only after this commits.
    """
    earlier = select(helps.c.first_at).filter_by(player_id=game.player_id, deal_id=game.deal_id)
    with database.read() as conn:
        # Games played before the first help on this deal were already compared then.
        since = conn.scalar(earlier) if game.typed else None
        deal_ids = {game.deal_id, *copies_of(conn, game, since)}
    rows = [{"player_id": game.player_id, "deal_id": each, "first_at": now} for each in deal_ids]
    with database.write() as conn:
        lock_player(conn, game.player_id)
        conn.execute(upsert(conn, helps).on_conflict_do_nothing(), rows)
        yield conn


def was_helped(conn: Connection, game: Game) -> bool:
    """Whether the player's next win on this game's deal would be assisted."""
    return conn.execute(
        select(WAS_HELPED).select_from(games).where(games.c.id == game.id)
    ).scalar_one()


def inherits_typed_flag(conn: Connection, game_id: int) -> bool:
    """Whether a game started from this one should have the `typed` flag.

    Old rows can lack the flag, so the deal is checked too: the site's practice deals have a
    `shelf`, and its dailies and races a `sealed_until`.
    """
    is_foreign = deals.c.shelf.is_(None) & deals.c.sealed_until.is_(None)
    query = select(games.c.typed | is_foreign).join_from(games, deals)
    return bool(conn.scalar(query.where(games.c.id == game_id)))


def merge_assistance(conn: Connection, guest_id: int, account_id: int) -> None:
    """Moves a guest's help records to an account. Call it before moving the guest's games.

    Where both have played a deal, only the older game can remain a first try.
    """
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
    guests_deals = select(games.c.deal_id).filter_by(player_id=guest_id).correlate(None)
    first_tries = update(games).where(
        games.c.player_id.in_(both), games.c.deal_id.in_(guests_deals), games.c.first_try
    )
    conn.execute(first_tries.where(other_side_was_first).values(first_try=False))


def copies_of(conn: Connection, game: Game, played_since: datetime | None = None) -> list[int]:
    """Returns the ids of stored deals that are this game's deal in disguise, such as mirrored.

    A typed-in deal is also compared with every deal that its player has played (since
    `played_since`, if given), to find near copies with a different layout.
    """
    deal = game.position.deal
    copies = near_copies(conn, deal, same_layout(deal) & (deals.c.id != game.deal_id))
    if game.typed:
        own = select(games.c.deal_id).filter_by(player_id=game.player_id)
        if played_since:
            own = own.where(games.c.updated_at >= played_since)
        copies += near_copies(conn, deal, deals.c.id.in_(own))
    return copies
