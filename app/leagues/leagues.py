"""Founding a league, and changing who is in it."""

from sqlalchemy import Connection, delete, exists, insert, update

from app.clock import Clock
from app.db.database import Database
from app.errors import Code, Problem
from app.leagues.league import League, find_leagues, leagues_of, load_invited, load_league
from app.leagues.tables import league_members, leagues
from app.players.players import lock_player
from app.web.codes import LONG, new_code
from app.web.rate_limits import INVITATIONS, RateLimits

LONGEST_NAME = 40
MOST_MEMBERS = 100
MOST_LEAGUES = 20  # for one player


class Leagues:
    def __init__(self, database: Database, clock: Clock, limits: RateLimits) -> None:
        self._database = database
        self._clock = clock
        self._limits = limits

    def get(self, player_id: int | None, public_id: str) -> League:
        with self._database.read() as conn:
            return load_league(conn, player_id, public_id)

    def of(self, player_id: int | None) -> list[League]:
        with self._database.read() as conn:
            return leagues_of(conn, player_id)

    def invited_to(self, invite: str) -> League:
        with self._database.read() as conn:
            return load_invited(conn, invite)

    def found(self, player_id: int, name: str, request_key: str | None) -> League:
        self._limits.enforce(INVITATIONS, player_id)
        public_id = new_code(LONG)
        with self._database.write() as conn:
            lock_player(conn, player_id)
            for league in find_leagues(conn, league_members.made_by(player_id, request_key)):
                return league
            row = insert(leagues).values(
                request_key=request_key,
                public_id=public_id,
                name=name,
                invite=new_code(LONG),
                created_at=self._clock(),
            )
            self._add(conn, conn.execute(row.returning(leagues.c.id)).scalar_one(), player_id)
            return load_league(conn, player_id, public_id)

    def join(self, player_id: int, invite: str) -> League:
        with self._database.write() as conn:
            lock_player(conn, player_id)
            league = load_invited(conn, invite, lock=True)
            if league.has(player_id):
                return league
            if len(league.members) >= MOST_MEMBERS:
                raise Problem(Code.FULL, f"This league is full: it holds {MOST_MEMBERS} players.")
            self._add(conn, league.id, player_id)
            return load_league(conn, player_id, league.public_id)

    def remove(self, player_id: int | None, public_id: str, member_id: int) -> None:
        """Anyone may remove themselves, and the owner anyone."""
        with self._database.write() as conn:
            league = load_league(conn, player_id, public_id, lock=True)
            member = next((each for each in league.members if each.id == member_id), None)
            if member is None:
                raise Problem(Code.NOT_FOUND, "That player is no longer in the league.")
            if member.player_id != player_id:
                _require_owner(league, player_id, "remove a member")
            league_members.remove(conn, league.id, member.player_id)

    def renew_invite(self, player_id: int | None, public_id: str) -> League:
        invite = new_code(LONG)
        with self._database.write() as conn:
            league = load_league(conn, player_id, public_id, lock=True)
            _require_owner(league, player_id, "renew the link")
            conn.execute(update(leagues).filter_by(id=league.id).values(invite=invite))
        return league._replace(invite=invite)

    def forget_empty_leagues(self) -> None:
        has_members = exists().where(league_members.table.c.group_id == leagues.c.id)
        with self._database.write() as conn:
            conn.execute(delete(leagues).where(~has_members))

    def _add(self, conn: Connection, league_id: int, player_id: int) -> None:
        if len(conn.execute(league_members.groups_of(player_id)).all()) >= MOST_LEAGUES:
            raise Problem(Code.FULL, f"You are in {MOST_LEAGUES} leagues already. Leave one first.")
        league_members.add(conn, league_id, player_id, self._clock())


def _require_owner(league: League, player_id: int | None, action: str) -> None:
    if not league.is_owned_by(player_id):
        raise Problem(Code.NOT_ALLOWED, f"Only the league's owner can {action}.")
