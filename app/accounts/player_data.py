"""Merges, exports or erases all of a player's data, across the features.

A feature with a foreign key to `players` must be in `FEATURES`; a test checks that.
"""

import json
from collections.abc import Iterator
from datetime import datetime
from itertools import chain

from fastapi.encoders import jsonable_encoder
from sqlalchemy import Connection, delete, select

from app.accounts.tables import accounts
from app.challenges import service as challenges
from app.daily import medals
from app.daily import results as daily
from app.db.database import Database
from app.drills import service as drills
from app.games import service as games
from app.games.help import merge_assistance
from app.leagues import service as leagues
from app.moderation import service as moderation
from app.players.service import copy_timezone_and_language, load_player
from app.players.sessions import sign_ins_of
from app.players.tables import players
from app.puzzles import service as puzzles
from app.races import player_data as races

# Listed in the order in which `merge` calls them.
FEATURES = (daily, medals, games, races, challenges, leagues, puzzles, drills, moderation)
_GAMES_PER_CHUNK = 100


def merge(conn: Connection, guest_id: int, account_id: int, now: datetime) -> None:
    """Moves the guest's data into the account and deletes the guest. Lock both players first."""
    races.drop_duplicate_racers(conn, guest_id, account_id, now)
    merge_assistance(conn, guest_id, account_id)
    for feature in FEATURES:
        feature.merge_players(conn, guest_id, account_id)
    copy_timezone_and_language(conn, guest_id, account_id)
    conn.execute(delete(players).filter_by(id=guest_id))


def export(database: Database, player_id: int, now: datetime) -> Iterator[str]:
    """Streams the player's data as JSON. The games, which can be many, are read in chunks.

    If the player is erased meanwhile, the stream fails rather than yield valid but partial JSON.
    """
    with database.read() as conn:
        game_ids = games.game_ids_of(conn, player_id)
        # The closing brace is cut off so that the games can be appended.
        head = _as_json(_all_but_games(conn, player_id), indent=1).removesuffix("\n}")

    def chunk(first: int) -> str:
        with database.read() as conn:
            exported = games.export_games(conn, game_ids[first : first + _GAMES_PER_CHUNK], now)
            load_player(conn, player_id)  # raises if the player has been erased
        separator = "," if first else ""
        return separator + ",".join(f"\n  {_as_json(game)}" for game in exported)

    # The first chunk is read before the response begins, so most failures get a proper error.
    opening = f'{head},\n "games": [{chunk(0)}'
    rest = map(chunk, range(_GAMES_PER_CHUNK, len(game_ids), _GAMES_PER_CHUNK))
    return chain([opening], rest, ["\n ]\n}"])


def _all_but_games(conn: Connection, player_id: int) -> dict[str, object]:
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
        if feature is not games:
            data |= feature.export_player(conn, player_id)
    # Read last, because `load_player` raises if the player was erased during the reads above.
    return data | {"settings": load_player(conn, player_id).preferences}


def _as_json(data: object, indent: int | None = None) -> str:
    return json.dumps(data, default=jsonable_encoder, ensure_ascii=False, indent=indent)


def erase(conn: Connection, player_id: int, now: datetime) -> None:
    """Deletes a player, who must be locked.

    Foreign keys delete their other rows, or clear the player's id in rows that must stay, such as
    daily results.
    """
    races.withdraw_everywhere(conn, player_id, now)
    conn.execute(delete(players).filter_by(id=player_id))
