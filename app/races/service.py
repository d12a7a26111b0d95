"""Opens and finds race rooms, and changes their members and settings."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from sqlalchemy import Connection, bindparam, delete, select, update

from app.clock import Clock
from app.db.database import Database, upsert
from app.deals.recipes import Recipe
from app.engine.messages import Message
from app.errors import Code, Problem
from app.players.rosters import hashed_request_key
from app.players.service import lock_player
from app.races import seating
from app.races.bots import Bot, Strength
from app.races.room import LIFETIME, MOST_MEMBERS, Room, among_recent_rooms, find_rooms, lock_rooms
from app.races.schemas import RoomView
from app.races.standings import forfeit_points
from app.races.state import Phase
from app.races.tables import room_bans, room_members, rooms
from app.races.view import view_of_room
from app.web.codes import SHORT_CODE_LENGTH, new_code, normalise_code
from app.web.pubsub import PubSub
from app.web.rate_limits import INVITATIONS, WRONG_CODES, Client, RateLimits

_KEPT_WHEN_EXPIRED = timedelta(days=7)  # so that an old link says "expired" and not "unknown"
_CHECK_IN_INTERVAL = timedelta(seconds=3)  # the minimum time between a poller's heartbeat writes

_UNKNOWN = Message("There is no room with that code. Check it, or ask for a new link.")
_EXPIRED = Message("This room has closed: everyone has left, or nobody has raced here for a day.")
_FULL = Message("This room is full: it holds {most} players.", most=MOST_MEMBERS)
# Built once, because this statement runs every few seconds for each racer.
_MARK_SEEN = update(room_members.table).filter_by(
    player_id=bindparam("player"),
    group_id=select(rooms.c.id)
    .where(rooms.c.code == bindparam("room_code"), rooms.c.expires_at > bindparam("now"))
    .scalar_subquery(),
)


class Rooms:
    def __init__(
        self, database: Database, clock: Clock, pubsub: PubSub, limits: RateLimits
    ) -> None:
        self._database = database
        self._clock = clock
        self._pubsub = pubsub
        self._limits = limits

    def open(self, player_id: int, recipe: Recipe, rounds: int, request_key: str | None) -> str:
        """Opens a private room and returns its code. A repeated request gets the same room."""
        self._limits.enforce(INVITATIONS, player_id)
        with self._database.write() as conn:
            lock_player(conn, player_id)
            now = self._clock()
            opened = select(rooms.c.code).where(
                room_members.created_with_key(player_id, request_key)
            )
            code: str | None = conn.scalar(opened)
            key = hashed_request_key(player_id, request_key)
            while code is None:
                code = add_room(conn, player_id, recipe, now, rounds=rounds, request_key=key)
            return code

    def check_code(self, typed: str, client: Client) -> str:
        """Normalises a typed room code, and raises if the room is unknown or expired.

        Wrong guesses are rate limited, but a room's own members are never locked out.
        """
        code = normalise_code(typed)
        is_member = rooms.c.id.in_(room_members.groups_of(client.player_id)).label("is_member")
        with self._database.read() as conn:
            row = conn.execute(select(rooms.c.expires_at, is_member).filter_by(code=code)).first()
        if not (row and row.is_member):
            self._limits.raise_if_exhausted(WRONG_CODES, client)
        if row is None:
            self._limits.count_wrong_guess(WRONG_CODES, client, code)
            raise Problem(Code.NOT_FOUND, _UNKNOWN)
        if row.expires_at <= self._clock():
            raise Problem(Code.EXPIRED, _EXPIRED)
        return code

    def read(self, code: str) -> Room:
        """Loads an open room, first removing players who failed to show up for a public race.

        No background timer does that removal, so a read may write.
        """
        with self._database.read() as conn:
            room = _require_open(find_rooms(conn, rooms.c.code == code, self._clock()))
        if not room.no_shows:
            return room
        with self.transaction(code) as (conn, room):
            seating.remove_no_shows(conn, room.id, room.now)
        return self.read(code)

    def view(self, code: str, player_id: int | None) -> RoomView:
        return view_of_room(self.read(code), player_id)

    def of(self, player_id: int | None) -> list[RoomView]:
        """Returns the player's three latest private rooms, followed by their latest public one."""
        now = self._clock()
        private = among_recent_rooms(player_id, now, public=False, limit=3)
        public = among_recent_rooms(player_id, now, public=True, limit=1)
        with self._database.read() as conn:
            found = find_rooms(conn, private | public, now)
        found.sort(key=lambda room: room.is_public)
        return [view_of_room(room, player_id) for room in found]

    def check_in(self, code: str, player_id: int | None) -> RoomView:
        """Records a member's heartbeat and returns the room. The heartbeat is not published."""
        room = self.read(code)
        for index, person in enumerate(room.people):
            is_recent = person.seen_at and room.now < person.seen_at + _CHECK_IN_INTERVAL
            if person.player_id == player_id and not is_recent:
                self.mark_seen(code, person.player_id)
                room.people[index] = person._replace(seen_at=room.now)
        return view_of_room(room, player_id)

    def mark_seen(self, typed: str, player_id: int) -> bool:
        """Records a heartbeat. Returns False if the player is not a member or the room expired."""
        now = self._clock()
        who = {"room_code": normalise_code(typed), "player": player_id, "now": now, "seen_at": now}
        with self._database.write() as conn:
            return bool(conn.execute(_MARK_SEEN, who).rowcount)

    def join(self, code: str, player_id: int) -> None:
        """Adds a member. Joining again only publishes the room, so that others see a new name."""
        with self.transaction(code, player_id) as (conn, room):
            add_member(conn, room, player_id)

    def leave(self, code: str, player_id: int) -> None:
        with self.transaction(code, player_id) as (conn, room):
            room.require_member(player_id)
            seating.leave(conn, room, player_id)

    def set_sits_out(self, code: str, player_id: int, sits_out: bool) -> None:
        with self.transaction(code) as (conn, room):
            room.require_member(player_id)
            room.require_private()
            member = update(room_members.table).filter_by(group_id=room.id, player_id=player_id)
            conn.execute(member.values(sits_out=sits_out))
            if sits_out:
                seating.free_unused_seat(conn, room, player_id)

    def remove(self, code: str, host_id: int, member_id: str) -> None:
        """Removes a person or a computer rival. A person is also banned, unless they are away."""
        # Players are locked before rooms, so the member is looked up before the transaction.
        person = next((each for each in self.read(code).people if str(each.id) == member_id), None)
        with self.transaction(code, person.player_id if person else None) as (conn, room):
            room.require_host(host_id, Message("Only the host can remove someone."))
            if member_id in room.bots:
                _remove_bot(conn, room, member_id)
                return
            if person is None or not room.has(person.player_id):
                raise Problem(Code.NOT_FOUND, Message("That player is no longer in the room."))
            if not room.can_remove(host_id, person):
                detail = Message("That player can be removed after two minutes away.")
                raise Problem(Code.NOT_ALLOWED, detail)
            seating.kick(conn, room, person.player_id)
            if person.player_id != host_id and not person.is_away(room.now):
                room_bans.add(conn, room.id, person.player_id, room.now)

    def remove_for_league(self, conn: Connection, code: str, player_id: int, *, ban: bool) -> None:
        """Removes a league's former member from its room. Needs that player's lock."""
        is_open = rooms.c.expires_at > self._clock()
        for room in lock_rooms(conn, (rooms.c.code == code) & is_open, self._clock):
            if ban:
                seating.kick(conn, room, player_id)
                if room.has(player_id):
                    room_bans.add(conn, room.id, player_id, room.now)
            else:
                seating.leave(conn, room, player_id)
            # Keep the old expiry, or the league's page would show an idle room as in use again.
            self.publish_change(conn, room, expires_at=room.expires_at)

    def unban(self, conn: Connection, code: str, player_id: int) -> None:
        for room in lock_rooms(conn, rooms.c.code == code, self._clock):
            room_bans.remove(conn, room.id, player_id)

    def add_bot(self, code: str, player_id: int, strength: Strength) -> None:
        with self.transaction(code) as (conn, room):
            room.require_host(player_id, Message("Only the host can add a computer rival."))
            if room.phase.is_racing:
                detail = Message("A race is on. Add the computer rival after it.")
                raise Problem(Code.NOT_ALLOWED, detail)
            if room.is_full:
                raise Problem(Code.FULL, _FULL)
            seating.set_bots(conn, room, [*room.bots, Bot.new(strength, room.bots).id])

    def set_rounds(self, code: str, player_id: int, rounds: int) -> None:
        with self.transaction(code) as (conn, room):
            room.require_host(player_id, Message("Only the host can choose the number of races."))
            if room.is_undecided:
                detail = Message("Choose the number of races when these are over.")
                raise Problem(Code.NOT_ALLOWED, detail)
            conn.execute(update(rooms).filter_by(id=room.id).values(rounds=rounds))

    @contextmanager
    def transaction(
        self, code: str, player_id: int | None = None
    ) -> Iterator[tuple[Connection, Room]]:
        """Opens a transaction that locks an open room, and publishes the change at the end.

        Pass `player_id` if that player joins, or has a game created or closed: players must be
        locked before rooms.
        """
        with self._database.write() as conn:
            if player_id:
                lock_player(conn, player_id)
            room = _require_open(lock_rooms(conn, rooms.c.code == code, self._clock))
            yield conn, room
            self.publish_change(conn, room)

    def publish_change(
        self, conn: Connection, room: Room, expires_at: datetime | None = None
    ) -> None:
        """Increments a locked room's version, extends its expiry, and notifies its WebSockets."""
        change = {"version": room.version + 1, "expires_at": expires_at or room.now + LIFETIME}
        conn.execute(update(rooms).filter_by(id=room.id), change)
        self._pubsub.publish(conn, room.code)

    def delete(self, code: str) -> None:
        with self._database.write() as conn:
            conn.execute(delete(rooms).filter_by(code=code))

    def delete_old_rooms(self) -> None:
        """Deletes rooms that expired a while ago. Players keep the games that they played there."""
        is_old = rooms.c.expires_at < self._clock() - _KEPT_WHEN_EXPIRED
        with self._database.write() as conn:
            conn.execute(delete(rooms).where(is_old))


def add_room(
    conn: Connection, player_id: int, recipe: Recipe, now: datetime, **columns: object
) -> str | None:
    """Inserts a room with one member and returns its code, or None on a unique-key conflict."""
    code = new_code(SHORT_CODE_LENGTH)
    row = upsert(conn, rooms).values(
        code=code, version=0, expires_at=now + LIFETIME, **recipe.rules, **columns
    )
    room_id = conn.scalar(row.on_conflict_do_nothing().returning(rooms.c.id))
    if room_id is None:
        return None
    room_members.add(conn, room_id, player_id, now)
    return code


def add_member(conn: Connection, room: Room, player_id: int) -> None:
    """Adds a player to a room, and to a public race that is still gathering players.

    The caller must hold the player's lock and the room's.
    """
    if room.has(player_id):
        return
    if player_id in room.banned:
        raise Problem(Code.NOT_ALLOWED, Message("You have been removed from this room."))
    if room.is_full:
        raise Problem(Code.FULL, _FULL)
    room_members.add(conn, room.id, player_id, room.now)
    if room.race and room.phase is Phase.LOBBY:
        members = [person.player_id for person in room.people]
        seating.assign_seats(conn, room, room.race.id, [*members, player_id])


def _remove_bot(conn: Connection, room: Room, bot_id: str) -> None:
    if room.phase.is_racing:
        detail = Message("A race is on. Remove the computer rival after it.")
        raise Problem(Code.NOT_ALLOWED, detail)
    if room.race and room.is_undecided:
        forfeit_points(conn, room.id, room.race, bot_id)
    seating.set_bots(conn, room, [bot for bot in room.bots if bot != bot_id])


def _require_open(found: list[Room]) -> Room:
    if not found:
        raise Problem(Code.NOT_FOUND, _UNKNOWN)
    if not found[0].is_open:
        raise Problem(Code.EXPIRED, _EXPIRED)
    return found[0]
