"""Help, and the honours that a win without it can earn: "first try" and "at par".

Help is what the player asked for: a hint, a rewind, a review, "Try from here", a drill, or the
guard. It marks their later wins on that deal as assisted. Earlier wins stay as they were.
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
# Each change stores this in the game, so the winning one fixes it for good.
ASSISTED = games.c.assisted | (games.c.won_at.is_(None) & WAS_HELPED)

# A typed deal may have been solved anywhere.
_EARNS_HONOURS = ~ASSISTED & ~games.c.typed
AT_PAR = _EARNS_HONOURS & games.c.won_at.is_not(None) & (games.c.moves == deals.c.par)

_other = games.alias("other")
_SAME_DEAL = (_other.c.player_id == games.c.player_id) & (_other.c.deal_id == games.c.deal_id)
# The player's first game with a step on the deal, while it has had no undo and no help.
FIRST_TRY = _EARNS_HONOURS & case(
    (games.c.version > 0, games.c.first_try),
    else_=~exists().where(_SAME_DEAL, _other.c.version > 0),
)


@contextmanager
def helping(database: Database, game: Game, now: datetime) -> Iterator[Connection]:
    """A transaction that locks the player and records help on the game. Send the help after it."""
    earlier = select(helps.c.first_at).filter_by(player_id=game.player_id, deal_id=game.deal_id)
    with database.read() as conn:
        # The first help has compared the games that were played before it.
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


def passes_on_typed(conn: Connection, game_id: int) -> bool:
    """Whether a game that is started from this one is flagged as typed.

    Wins from before the flag existed lack it, so the deal is asked too: the site's own deals have
    a shelf or a seal.
    """
    is_foreign = deals.c.shelf.is_(None) & deals.c.sealed_until.is_(None)
    query = select(games.c.typed | is_foreign).join_from(games, deals)
    return bool(conn.scalar(query.where(games.c.id == game_id)))


def merge_help(conn: Connection, guest_id: int, account_id: int) -> None:
    """Merges help and first tries, before the games move. The older game was the first try."""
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
    theirs = update(games).where(
        games.c.player_id.in_(both), games.c.deal_id.in_(guests_deals), games.c.first_try
    )
    conn.execute(theirs.where(other_side_was_first).values(first_try=False))


def copies_of(conn: Connection, game: Game, played_since: datetime | None = None) -> list[int]:
    """The stored copies of the game's deal. A typed deal is compared with all of its player's."""
    deal = game.position.deal
    copies = near_copies(conn, deal, same_layout(deal) & (deals.c.id != game.deal_id))
    if game.typed:
        own = select(games.c.deal_id).filter_by(player_id=game.player_id)
        if played_since:
            own = own.where(games.c.updated_at >= played_since)
        copies += near_copies(conn, deal, deals.c.id.in_(own))
    return copies
