"""Creates and finds leagues, changes their members, and opens their race rooms.

A league is a private group of players with its own leaderboards for the daily deals.
"""

from contextlib import suppress
from datetime import timedelta

from sqlalchemy import ColumnElement, Connection, delete, exists, insert, select, update

from app.calendar import Calendar
from app.db.database import Database, lock
from app.deals.recipes import Recipe
from app.engine.messages import Message
from app.errors import Code, Problem
from app.leagues.schemas import LeagueMember, LeagueView
from app.leagues.standings import first_open_week, store_winners
from app.leagues.tables import League, league_members, leagues, week_winners
from app.players.rosters import hashed_request_key
from app.players.service import lock_player, try_lock_player
from app.races.room import Room
from app.races.service import Rooms
from app.web.codes import LONG_CODE_LENGTH, new_code, normalise_code
from app.web.rate_limits import INVITATIONS, RateLimits

PLAYER_TABLES = (league_members.table, week_winners)

LONGEST_NAME = 40
MOST_MEMBERS = 100
MOST_LEAGUES = 20  # for one player
# Generous, because a room's host may have switched to another app to invite the others.
_ROOM_IDLE_LIMIT = timedelta(minutes=10)
_TOO_MANY = Message("You are in {most} leagues already. Leave one first.", most=MOST_LEAGUES)
_GONE = Message("That player is no longer in the league.")


class Leagues:
    def __init__(
        self, database: Database, calendar: Calendar, limits: RateLimits, rooms: Rooms
    ) -> None:
        self._database = database
        self._calendar = calendar
        self._clock = calendar.now
        self._rooms = rooms
        self._limits = limits

    def get(self, player_id: int | None, public_id: str) -> League:
        with self._database.read() as conn:
            return load_league(conn, player_id, public_id)

    def list_for_player(self, player_id: int | None) -> list[League]:
        with self._database.read() as conn:
            return leagues_of(conn, player_id)

    def get_by_invite(self, invite: str) -> League:
        with self._database.read() as conn:
            return load_invited(conn, invite)

    def create(self, player_id: int, name: str, request_key: str | None) -> League:
        """Creates a league. A retry with the same idempotency key returns the same league."""
        self._limits.enforce(INVITATIONS, player_id)
        public_id = new_code(LONG_CODE_LENGTH)
        with self._database.write() as conn:
            lock_player(conn, player_id)
            for league in find_leagues(
                conn, league_members.created_with_key(player_id, request_key)
            ):
                return league
            row = insert(leagues).values(
                request_key=hashed_request_key(player_id, request_key),
                public_id=public_id,
                name=name,
                invite=new_code(LONG_CODE_LENGTH),
                created_at=self._clock(),
            )
            self._add_member(
                conn, conn.execute(row.returning(leagues.c.id)).scalar_one(), player_id
            )
            return load_league(conn, player_id, public_id)

    def join(self, player_id: int, invite: str) -> League:
        with self._database.write() as conn:
            lock_player(conn, player_id)
            league = load_invited(conn, invite, for_update=True)
            if league.has(player_id):
                return league
            if len(league.members) >= MOST_MEMBERS:
                detail = Message("This league is full: it holds {most} players.", most=MOST_MEMBERS)
                raise Problem(Code.FULL, detail)
            if league.room_code:
                self._rooms.unban(conn, league.room_code, player_id)
            # Finished weeks are recorded before the membership changes.
            store_winners(conn, league, self._calendar)
            self._add_member(conn, league.id, player_id)
            return load_league(conn, player_id, league.public_id)

    def remove(self, player_id: int | None, public_id: str, member_id: int) -> None:
        """Removes a member from the league and its room. Only the owner may remove someone else."""
        with self._database.write() as conn:
            # Players are locked before leagues, so the member is looked up twice.
            leaver = _require_removable(
                load_league(conn, player_id, public_id), player_id, member_id
            )
            try_lock_player(conn, leaver)
            league = load_league(conn, player_id, public_id, for_update=True)
            if _require_removable(league, player_id, member_id) != leaver:
                raise Problem(Code.NOT_FOUND, _GONE)
            # Lock the room before storing winners. Otherwise this could deadlock with the
            # deletion of a winner's account.
            if league.room_code:
                ban = leaver != player_id
                self._rooms.remove_for_league(conn, league.room_code, leaver, ban=ban)
            store_winners(conn, league, self._calendar)
            league_members.remove(conn, league.id, leaver)

    def renew_invite(self, player_id: int | None, public_id: str) -> League:
        invite = new_code(LONG_CODE_LENGTH)
        with self._database.write() as conn:
            league = load_league(conn, player_id, public_id, for_update=True)
            _require_owner(
                league, player_id, Message("Only the league's owner can renew the link.")
            )
            conn.execute(update(leagues).filter_by(id=league.id).values(invite=invite))
        return league._replace(invite=invite)

    def room_in_use(self, league: League) -> Room | None:
        """Returns the league's latest race room, if it is open and was recently active."""
        with suppress(Problem):
            room = self._rooms.read(league.room_code or "")
            if room.was_in_use_within(_ROOM_IDLE_LIMIT):
                return room
        return None

    def join_or_open_room(self, player_id: int, public_id: str, recipe: Recipe, rounds: int) -> str:
        """Joins the league's race room if others are in it or its rules match, or else opens one.

        Returns the room's code.
        """
        league = self.get(player_id, public_id)
        in_use = self.room_in_use(league)
        if in_use and (in_use.has_others_here(player_id) or _has_rules(in_use, recipe, rounds)):
            self._rooms.join(in_use.code, player_id)
            return in_use.code
        code = self._rooms.open(player_id, recipe, rounds, None)
        with self._database.write() as conn:
            unchanged = update(leagues).filter_by(id=league.id, room_code=league.room_code)
            if conn.execute(unchanged.values(room_code=code)).rowcount:
                return code
        # Another member opened a room at the same time, so join that one.
        self._rooms.delete(code)
        return self.join_or_open_room(player_id, public_id, recipe, rounds)

    def store_winners(self) -> None:
        """Stores the winners of newly finished weeks in every league. A background job."""
        until = leagues.c.settled_until
        is_due = until.is_(None) | (until < first_open_week(self._calendar))
        with self._database.read() as conn:
            due = list(conn.scalars(select(leagues.c.id).where(is_due)))
        for league_id in due:
            with self._database.write() as conn:
                for league in find_leagues(conn, leagues.c.id == league_id, for_update=True):
                    store_winners(conn, league, self._calendar)

    def delete_empty_leagues(self) -> None:
        has_members = exists().where(league_members.table.c.group_id == leagues.c.id)
        with self._database.write() as conn:
            conn.execute(delete(leagues).where(~has_members))

    def _add_member(self, conn: Connection, league_id: int, player_id: int) -> None:
        if len(conn.execute(league_members.groups_of(player_id)).all()) >= MOST_LEAGUES:
            raise Problem(Code.FULL, _TOO_MANY)
        league_members.add(conn, league_id, player_id, self._clock())


def _has_rules(room: Room, recipe: Recipe, rounds: int) -> bool:
    wanted = recipe.rules | {"rounds": rounds}
    return all(getattr(room, name) == value for name, value in wanted.items())


def _require_removable(league: League, player_id: int | None, member_id: int) -> int:
    """Returns the member's player id. Raises unless `player_id` may remove that member."""
    member = next((each for each in league.members if each.id == member_id), None)
    if member is None:
        raise Problem(Code.NOT_FOUND, _GONE)
    if member.player_id != player_id:
        _require_owner(league, player_id, Message("Only the league's owner can remove a member."))
    return member.player_id


def _require_owner(league: League, player_id: int | None, refusal: Message) -> None:
    if not league.is_owned_by(player_id):
        raise Problem(Code.NOT_ALLOWED, refusal)


def view_of_league(league: League, player_id: int | None) -> LeagueView:
    members = [
        LeagueMember(
            id=member.id,
            name=member.name,
            is_you=member.player_id == player_id,
            is_owner=league.is_owned_by(member.player_id),
        )
        for member in league.members
    ]
    return LeagueView(id=league.public_id, name=league.name, invite=league.invite, members=members)


def load_league(
    conn: Connection, player_id: int | None, public_id: str, *, for_update: bool = False
) -> League:
    """Returns the league. Raises the same 404 whether it is missing or the player is not in it."""
    which = leagues.c.public_id == normalise_code(public_id)
    for league in find_leagues(conn, which, for_update=for_update):
        if league.has(player_id):
            return league
    raise Problem(Code.NOT_FOUND, Message("There is no such league, or you are not in it."))


def load_invited(conn: Connection, invite: str, *, for_update: bool = False) -> League:
    """Returns the league with this invitation code. Raises 404 if there is none, or it is empty."""
    for league in find_leagues(
        conn, leagues.c.invite == normalise_code(invite), for_update=for_update
    ):
        if league.members:
            return league
    detail = Message(
        "This invitation does not work. It may have been renewed: ask for the new link."
    )
    raise Problem(Code.NOT_FOUND, detail)


def leagues_of(conn: Connection, player_id: int | None) -> list[League]:
    return find_leagues(conn, leagues.c.id.in_(league_members.groups_of(player_id)))


def find_leagues(
    conn: Connection, which: ColumnElement[bool], *, for_update: bool = False
) -> list[League]:
    query = select(*leagues.c[League._fields[:-1]]).where(which)
    if for_update:
        rows = lock(conn, leagues, query)
    else:
        rows = conn.execute(query.order_by("id")).mappings().all()
    return [League(**row, members=league_members.members(conn, row["id"])) for row in rows]


def merge_players(conn: Connection, guest_id: int, account_id: int) -> None:
    league_members.merge(conn, guest_id, account_id)
    conn.execute(update(week_winners).filter_by(player_id=guest_id).values(player_id=account_id))


def export_player(conn: Connection, player_id: int) -> dict[str, object]:
    won = select(leagues.c.public_id.label("league"), week_winners.c.first_day).join(week_winners)
    weeks = conn.execute(won.filter_by(player_id=player_id).order_by(week_winners.c.id))
    return {
        "weeks_won": [dict(row) for row in weeks.mappings()],
        "leagues": [
            {"id": league.public_id, "name": league.name, "owner": league.is_owned_by(player_id)}
            for league in leagues_of(conn, player_id)
        ],
    }
