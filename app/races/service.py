"""Opening, finding, joining and arranging a room."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from sqlalchemy import Connection, bindparam, delete, select, update

from app.clock import Clock
from app.db.database import Database, upsert
from app.deals.recipes import Recipe
from app.engine.messages import Message
from app.errors import Code, Problem
from app.players.rosters import stored_key
from app.players.service import lock_player
from app.races.bots import Bot, Strength
from app.races.schemas import RoomView
from app.races.seating import drop_no_shows, leave, seat, unseat
from app.races.standings import forfeit_points
from app.races.state import (
    LIFETIME,
    MOST_MEMBERS,
    Phase,
    RacerState,
    Room,
    find_room,
    is_racing,
    latest_rooms,
    lock_rooms,
    room_by_code,
)
from app.races.tables import races, room_bans, room_members, rooms
from app.races.view import Snapshot, view_of_room
from app.web.codes import SHORT, new_code, read_code
from app.web.pubsub import PubSub
from app.web.rate_limits import INVITATIONS, WRONG_CODES, Client, RateLimits

_KEPT_WHEN_EXPIRED = timedelta(days=7)  # so that an old link says "expired" and not "unknown"
_SEEN_LATELY = timedelta(seconds=3)  # a page that asks more often than this writes nothing

_UNKNOWN = Message("There is no room with that code. Check it, or ask for a new link.")
_EXPIRED = Message("This room has closed: everyone has left, or nobody has raced here for a day.")
_FULL = Message("This room is full: it holds {most} players.", most=MOST_MEMBERS)
_HOSTLESS = Message("A public room has no host. Host your own race for that.")
_NOTE_SEEN = update(room_members.table).filter_by(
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
        """The new room's code, or that of the room which this request has opened already."""
        self._limits.enforce(INVITATIONS, player_id)
        with self._database.write() as conn:
            lock_player(conn, player_id)
            if room := find_room(conn, room_members.made_by(player_id, request_key)):
                return room.code
            key = stored_key(player_id, request_key)
            while room is None:
                room = add_room(
                    conn, player_id, recipe, self._clock(), rounds=rounds, request_key=key
                )
            return room.code

    def admit(self, typed: str, client: Client) -> str:
        """The code of the room that was meant. Only those not yet in it count as guessing."""
        code = read_code(typed)
        with self._database.read() as conn:
            room = room_by_code(conn, code)
            is_member = room is not None and room_members.has(conn, room.id, client.player_id)
        if not is_member:
            self._limits.refuse_if_spent(WRONG_CODES, client)
        if room is None:
            self._limits.count_wrong_guess(WRONG_CODES, client, code)
        return self._require_open(room).code

    def read(self, code: str) -> Snapshot:
        """The room as it is now. No timer runs, so the first look at a no-show drops them."""
        with self._database.read() as conn:
            snapshot = self.snapshot(conn, self._require_open(room_by_code(conn, code)))
        if not snapshot.has_no_shows:
            return snapshot
        with self._database.write() as conn, self.changing(conn, code) as room:
            drop_no_shows(conn, room, self._clock())
        return self.read(code)

    def snapshot(self, conn: Connection, room: Room) -> Snapshot:
        snapshot = Snapshot.of(conn, room, self._clock())
        if not snapshot.people:
            raise Problem(Code.EXPIRED, _EXPIRED)
        return snapshot

    def view(self, code: str, player_id: int | None) -> RoomView:
        return self.read(code).view(player_id)

    def of(self, player_id: int | None) -> list[RoomView]:
        """The open rooms that the player was in last."""
        now = self._clock()
        with self._database.read() as conn:
            latest = latest_rooms(conn, player_id, now, is_public=False, limit=3)
            latest += latest_rooms(conn, player_id, now, is_public=True, limit=1)
            return [view_of_room(conn, room, player_id, now) for room in latest]

    def check_in(self, code: str, player_id: int | None) -> RoomView:
        """Notes that a member is here. The others learn of it with their own next look."""
        snapshot = self.read(code)
        for at, person in enumerate(snapshot.people):
            is_known = person.seen_at and snapshot.now < person.seen_at + _SEEN_LATELY
            if person.player_id == player_id and not is_known:
                self.note_here(code, person.player_id)
                snapshot.people[at] = person._replace(seen_at=snapshot.now)
        return snapshot.view(player_id)

    def note_here(self, typed: str, player_id: int) -> bool:
        """A check-in that reads nothing. False if that is no open room of the player's."""
        now = self._clock()
        who = {"room_code": read_code(typed), "player": player_id, "now": now, "seen_at": now}
        with self._database.write() as conn:
            return bool(conn.execute(_NOTE_SEEN, who).rowcount)

    def join(self, code: str, player_id: int) -> None:
        """Joining again does nothing but tell the others, who then see a changed name."""
        with self._database.write() as conn:
            lock_player(conn, player_id)
            with self.changing(conn, code) as room:
                add_member(conn, self.snapshot(conn, room), player_id)

    def set_sits_out(self, code: str, player_id: int, sits_out: bool) -> None:
        """Sitting out also gives up a seat that has not been taken yet."""
        with self._database.write() as conn, self.changing(conn, code) as room:
            snapshot = self.snapshot(conn, room)
            require_member(conn, room, player_id)
            if room.is_public:
                raise Problem(Code.NOT_ALLOWED, _HOSTLESS)
            member = update(room_members.table).filter_by(group_id=room.id, player_id=player_id)
            conn.execute(member.values(sits_out=sits_out))
            race = snapshot.race if is_racing(snapshot.phase) else None
            racer = race.racer(player_id) if race else None
            if sits_out and race and racer and racer.state == RacerState.ABSENT:
                unseat(conn, room, race, racer, snapshot.now)

    def take_out(self, conn: Connection, code: str, player_id: int, *, shuts_out: bool) -> None:
        """For a league that loses a member, who must be locked with their games.

        This does not count as a use of the room, so an idle one is not offered again.
        """
        now = self._clock()
        for room in lock_rooms(conn, (rooms.c.code == code) & (rooms.c.expires_at > now)):
            snapshot = Snapshot.of(conn, room, now)
            if shuts_out:
                remove_member(conn, snapshot, player_id, shuts_out=snapshot.has(player_id))
            else:
                leave(conn, room, player_id, now)
            self._announce(conn, room, room.expires_at)

    def readmit(self, conn: Connection, code: str, player_id: int) -> None:
        """Lets a player who was shut out join again."""
        for room in lock_rooms(conn, rooms.c.code == code):
            room_bans.remove(conn, room.id, player_id)

    def add_bot(self, code: str, player_id: int, strength: Strength) -> None:
        with self._database.write() as conn, self.changing(conn, code) as room:
            snapshot = self.snapshot(conn, room)
            require_host(snapshot, player_id, Message("Only the host can add a computer rival."))
            if is_racing(snapshot.phase):
                raise Problem(
                    Code.NOT_ALLOWED, Message("A race is on. Add the computer rival after it.")
                )
            if snapshot.is_full:
                raise Problem(Code.FULL, _FULL)
            bots = [*room.bots, Bot.beside(room.bots, strength).id]
            conn.execute(update(rooms).filter_by(id=room.id).values(bots=bots))

    def set_rounds(self, code: str, player_id: int, rounds: int) -> None:
        with self._database.write() as conn, self.changing(conn, code) as room:
            snapshot = self.snapshot(conn, room)
            require_host(
                snapshot, player_id, Message("Only the host can choose the number of races.")
            )
            if snapshot.is_undecided:
                raise Problem(
                    Code.NOT_ALLOWED, Message("Choose the number of races when these are over.")
                )
            conn.execute(update(rooms).filter_by(id=room.id).values(rounds=rounds))

    def end_match(self, code: str, player_id: int) -> None:
        """The races so far decide it."""
        with self._database.write() as conn, self.changing(conn, code) as room:
            snapshot = self.snapshot(conn, room)
            require_host(snapshot, player_id, Message("Only the host can end a match."))
            if race := snapshot.race:
                this_race = update(races).filter_by(id=race.id)
                conn.execute(this_race.values(match_rounds=race.match_round))

    @contextmanager
    def changing(self, conn: Connection, code: str) -> Iterator[Room]:
        """Locks the room, and afterwards tells everyone in it to look again."""
        room = self._require_open(next(iter(lock_rooms(conn, rooms.c.code == code)), None))
        yield room
        self._announce(conn, room, self._clock() + LIFETIME)

    def discard(self, code: str) -> None:
        with self._database.write() as conn:
            conn.execute(delete(rooms).filter_by(code=code))

    def forget_old_rooms(self) -> None:
        """The games that were played in them stay with their players."""
        with self._database.write() as conn:
            conn.execute(
                delete(rooms).where(rooms.c.expires_at < self._clock() - _KEPT_WHEN_EXPIRED)
            )

    def _announce(self, conn: Connection, room: Room, expires_at: datetime) -> None:
        change = {"version": room.version + 1, "expires_at": expires_at}
        conn.execute(update(rooms).filter_by(id=room.id), change)
        self._pubsub.publish(conn, room.code)

    def _require_open(self, room: Room | None) -> Room:
        if room is None:
            raise Problem(Code.NOT_FOUND, _UNKNOWN)
        if room.expires_at <= self._clock():
            raise Problem(Code.EXPIRED, _EXPIRED)
        return room


def add_room(
    conn: Connection, player_id: int, recipe: Recipe, now: datetime, **columns: object
) -> Room | None:
    """A room with one member. None if another room has just taken a value that must be unique."""
    row = upsert(conn, rooms).values(
        code=new_code(SHORT), version=0, expires_at=now + LIFETIME, **recipe.rules, **columns
    )
    added = conn.execute(row.on_conflict_do_nothing().returning(*rooms.c[Room._fields])).first()
    if added is None:
        return None
    room_members.add(conn, added.id, player_id, now)
    return Room(*added)


def add_member(conn: Connection, snapshot: Snapshot, player_id: int) -> None:
    """Both the player and the room must be locked."""
    room = snapshot.room
    if snapshot.has(player_id):
        return
    if player_id in snapshot.banned:
        raise Problem(Code.NOT_ALLOWED, Message("You have been removed from this room."))
    if snapshot.is_full:
        raise Problem(Code.FULL, _FULL)
    room_members.add(conn, room.id, player_id, snapshot.now)
    if snapshot.race and snapshot.phase is Phase.LOBBY:
        seated = [person.player_id for person in snapshot.people]
        seat(conn, room, snapshot.race.id, [*seated, player_id])


def remove_member(conn: Connection, snapshot: Snapshot, player_id: int, *, shuts_out: bool) -> None:
    """Takes a person out of the room, and out of a race or match that is not decided yet.

    The player, their games and the room must be locked.
    """
    room = snapshot.room
    if (race := snapshot.race) and snapshot.is_undecided:
        forfeit_points(conn, room.id, race, player_id)
        racer = race.racer(player_id)
        # Later places were counted from a winner's, so that seat stands.
        if racer and not racer.place and is_racing(snapshot.phase):
            unseat(conn, room, race, racer, snapshot.now)
    room_members.remove(conn, room.id, player_id)
    if shuts_out:
        room_bans.add(conn, room.id, player_id, snapshot.now)


def require_member(conn: Connection, room: Room, player_id: int) -> None:
    if not room_members.has(conn, room.id, player_id):
        raise Problem(Code.NOT_ALLOWED, Message("You are not in this room."))


def require_host(snapshot: Snapshot, player_id: int, refusal: Message) -> None:
    if snapshot.room.is_public:
        raise Problem(Code.NOT_ALLOWED, _HOSTLESS)
    if not snapshot.is_hosted_by(player_id):
        raise Problem(Code.NOT_ALLOWED, refusal)
