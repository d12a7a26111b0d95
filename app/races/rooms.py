"""Opening, finding, joining and leaving a room."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from sqlalchemy import Connection, delete, insert, update

from app.clock import Clock
from app.db.database import Database
from app.deals.recipes import Recipe
from app.errors import Code, Problem
from app.players.players import lock_player
from app.races.room import LIFETIME, Room, find_room, latest_rooms
from app.races.tables import room_members, rooms
from app.races.view import RoomView, view_of_room
from app.web.codes import SHORT, new_code, read_code
from app.web.news import News
from app.web.rate_limits import INVITATIONS, WRONG_CODES, Client, RateLimits

MOST_MEMBERS = 8
_KEPT_WHEN_EXPIRED = timedelta(days=7)  # so that an old link says "expired" and not "unknown"

_UNKNOWN = "There is no room with that code. Check it, or ask for a new link."
_EXPIRED = "This room has closed: everyone has left, or nobody has raced here for a day."


class Rooms:
    def __init__(self, database: Database, clock: Clock, news: News, limits: RateLimits) -> None:
        self._database = database
        self._clock = clock
        self._news = news
        self._limits = limits

    def open(self, player_id: int, recipe: Recipe, request_key: str | None) -> str:
        """The new room's code, or that of the room which this request has opened already."""
        self._limits.enforce(INVITATIONS, player_id)
        code = new_code(SHORT)
        with self._database.write() as conn:
            lock_player(conn, player_id)
            opened = room_members.made_by(player_id, request_key)
            if room := find_room(conn, opened):
                return room.code
            now = self._clock()
            row = insert(rooms).values(
                request_key=request_key,
                code=code,
                variant=recipe.variant.name,
                passes=recipe.passes,
                level=recipe.level,
                version=0,
                expires_at=now + LIFETIME,
            )
            room_members.add(
                conn, conn.execute(row.returning(rooms.c.id)).scalar_one(), player_id, now
            )
        return code

    def admit(self, typed: str, client: Client) -> str:
        """The code of the room that was meant. Only those not yet in it count as guessing."""
        code = read_code(typed)
        with self._database.read() as conn:
            room = find_room(conn, rooms.c.code == code)
            is_member = room is not None and room_members.has(conn, room.id, client.player_id)
        if not is_member:
            self._limits.refuse_if_spent(WRONG_CODES, client)
        if room is None:
            self._limits.count_wrong_guess(WRONG_CODES, client, code)
        return self._require_open(room).code

    def view(self, code: str, player_id: int | None) -> RoomView:
        with self._database.read() as conn:
            room = self._require_open(find_room(conn, rooms.c.code == code))
            view = view_of_room(conn, room, player_id, self._clock())
        if not view.members:
            raise Problem(Code.EXPIRED, _EXPIRED)
        return view

    def of(self, player_id: int | None) -> list[RoomView]:
        """The open rooms that the player was in last."""
        now = self._clock()
        mine = rooms.c.id.in_(room_members.groups_of(player_id)) & (rooms.c.expires_at > now)
        with self._database.read() as conn:
            latest = latest_rooms(conn, mine, limit=3)
            return [view_of_room(conn, room, player_id, now) for room in latest]

    def join(self, code: str, player_id: int) -> None:
        """Joining again does nothing but tell the others, who then see a changed name."""
        with self._database.write() as conn:
            lock_player(conn, player_id)
            with self.changing(conn, code) as room:
                members = [member.player_id for member in room_members.members(conn, room.id)]
                if not members:
                    raise Problem(Code.EXPIRED, _EXPIRED)
                if player_id not in members and len(members) >= MOST_MEMBERS:
                    raise Problem(Code.FULL, f"This room is full: it holds {MOST_MEMBERS} players.")
                room_members.add(conn, room.id, player_id, self._clock())

    @contextmanager
    def changing(self, conn: Connection, code: str) -> Iterator[Room]:
        """Locks the room, and afterwards tells everyone in it to look again."""
        room = self._require_open(find_room(conn, rooms.c.code == code, lock=True))
        yield room
        renewal = {"version": room.version + 1, "expires_at": self._clock() + LIFETIME}
        conn.execute(update(rooms).filter_by(id=room.id), renewal)
        self._news.publish(conn, room.code)

    def forget_old_rooms(self) -> None:
        """The games that were played in them stay with their players."""
        with self._database.write() as conn:
            conn.execute(
                delete(rooms).where(rooms.c.expires_at < self._clock() - _KEPT_WHEN_EXPIRED)
            )

    def _require_open(self, room: Room | None) -> Room:
        if room is None:
            raise Problem(Code.NOT_FOUND, _UNKNOWN)
        if room.expires_at <= self._clock():
            raise Problem(Code.EXPIRED, _EXPIRED)
        return room
