"""A player's games and help, for a merge and for the download of their data."""

from sqlalchemy import Connection, delete, select, update

from app.games.rows import last_played
from app.games.tables import games, helps
from app.games.view import view_of

TABLES = (games, helps)


def hold_still(conn: Connection, *player_ids: int) -> None:
    """Waits for the players' steps under way, and keeps new ones out until the commit."""
    unwon = select(games.c.id).where(games.c.player_id.in_(player_ids), games.c.won_at.is_(None))
    conn.execute(unwon.order_by(games.c.id).with_for_update(key_share=True))


def merge(conn: Connection, guest_id: int, account_id: int) -> None:
    conn.execute(update(games).filter_by(player_id=guest_id).values(player_id=account_id))
    helped = select(helps.c.deal_id).where(helps.c.player_id == account_id).correlate(None)
    conn.execute(delete(helps).filter_by(player_id=guest_id).where(helps.c.deal_id.in_(helped)))
    conn.execute(update(helps).filter_by(player_id=guest_id).values(player_id=account_id))
    unwon = update(games).filter_by(player_id=account_id, won_at=None)
    conn.execute(unwon.where(games.c.deal_id.in_(helped)).values(assisted=True))


def export(conn: Connection, player_id: int) -> dict[str, object]:
    """Games go out as views, so that a download shows no card that play has not."""
    first_helps = select(helps.c.deal_id, helps.c.first_at).filter_by(player_id=player_id)
    helped_at = {row.deal_id: row.first_at for row in conn.execute(first_helps)}
    return {
        "games": [
            view_of(game).model_dump()
            | {"last_played_at": game.updated_at, "first_help_at": helped_at.get(game.deal_id)}
            for game in last_played(conn, player_id, limit=None)
        ]
    }
