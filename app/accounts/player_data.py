"""Everything that a player has, across the features: merged, downloaded or erased as one.

A feature with a foreign key to `players` must be in `FEATURES`; a test checks that.
"""

from datetime import datetime

from sqlalchemy import Connection, delete, select

from app.accounts.tables import accounts, link_tokens
from app.challenges import service as challenges
from app.daily import results as daily
from app.games import service as games
from app.leagues import service as leagues
from app.players.service import adopt_zone, load_player
from app.players.sessions import sign_ins_of
from app.players.tables import name_shapes, players, sessions
from app.puzzles import service as puzzles
from app.races import player_data as races

FEATURES = (daily, games, races, challenges, leagues, puzzles)  # in the order in which they merge
# These identify a player, so a guest's are not carried into the account.
IDENTITY_TABLES = (accounts, link_tokens, name_shapes, sessions)


def merge(conn: Connection, guest_id: int, account_id: int, now: datetime) -> None:
    """Moves all that the guest has into the account. Both players must be locked."""
    games.lock_games(conn, guest_id, account_id)
    races.keep_one_seat(conn, guest_id, account_id, now)
    for feature in FEATURES:
        feature.merge_players(conn, guest_id, account_id)
    adopt_zone(conn, guest_id, account_id)
    conn.execute(delete(players).filter_by(id=guest_id))


def export(conn: Connection, player_id: int, now: datetime) -> dict[str, object]:
    profile = (
        select(*players.c["name", "anonymous", "created_at", "signed_up_at"], accounts.c.email)
        .outerjoin(accounts)
        .where(players.c.id == player_id)
    )
    data: dict[str, object] = {
        "player": dict(conn.execute(profile).mappings().first() or {}),
        "sign_ins": [each.model_dump(exclude={"current"}) for each in sign_ins_of(conn, player_id)],
    }
    for feature in FEATURES:
        data |= feature.export_player(conn, player_id, now)
    # Read last, as it refuses a player who has been erased meanwhile: no file is ever half empty.
    return data | {"settings": load_player(conn, player_id).preferences}


def erase(conn: Connection, player_id: int, now: datetime) -> None:
    """Erases a locked player. The foreign keys leave results, nameless, and take all else."""
    games.lock_games(conn, player_id)
    races.withdraw_everywhere(conn, player_id, now)
    conn.execute(delete(players).filter_by(id=player_id))
