"""Opening, finding and joining a room, and starting its races."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from random import Random
from weakref import WeakValueDictionary

from sqlalchemy import Connection, Select, delete, insert, select, update

from app.clock import Clock
from app.db.database import Database
from app.deals.recipes import CheckedDeal, Recipe
from app.deals.service import store_deal
from app.deals.solver_pool import SolverPool
from app.engine.variants import VARIANTS
from app.errors import Code, Problem
from app.players.rosters import stored_key
from app.players.service import lock_player
from app.races.schemas import RoomView, view_of_room
from app.races.state import (
    COUNTDOWN,
    LIFETIME,
    WAIT_FOR_ABSENT,
    RacerState,
    Room,
    find_room,
    latest_rooms,
    lock_rooms,
    withdraw,
)
from app.races.tables import racers, races, room_members, rooms
from app.web.codes import SHORT, new_code, read_code
from app.web.pubsub import PubSub
from app.web.rate_limits import INVITATIONS, SOLVER_WORK, WRONG_CODES, Client, RateLimits

MOST_MEMBERS = 8
_KEPT_WHEN_EXPIRED = timedelta(days=7)  # so that an old link says "expired" and not "unknown"

_UNKNOWN = "There is no room with that code. Check it, or ask for a new link."
_EXPIRED = "This room has closed: everyone has left, or nobody has raced here for a day."

PLAYER_TABLES = (room_members.table, racers)


class Rooms:
    def __init__(
        self, database: Database, clock: Clock, pubsub: PubSub, limits: RateLimits
    ) -> None:
        self._database = database
        self._clock = clock
        self._pubsub = pubsub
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
                request_key=stored_key(player_id, request_key),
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
        room = self._require_open(next(iter(lock_rooms(conn, rooms.c.code == code)), None))
        yield room
        renewal = {"version": room.version + 1, "expires_at": self._clock() + LIFETIME}
        conn.execute(update(rooms).filter_by(id=room.id), renewal)
        self._pubsub.publish(conn, room.code)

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


class Starter:
    def __init__(
        self,
        database: Database,
        clock: Clock,
        rooms: Rooms,
        pool: SolverPool,
        limits: RateLimits,
        rng: Random,
    ) -> None:
        self._database = database
        self._clock = clock
        self._rooms = rooms
        self._pool = pool
        self._limits = limits
        self._rng = rng
        self._starting: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()

    def start(self, code: str, player_id: int) -> None:
        """If a race is on already nothing happens, so two taps on Rematch start one."""
        # The lock only spares searches; the room's own is what keeps a round to one race.
        with self._starting.setdefault(code, threading.Lock()):
            self._start(code, player_id)

    def _start(self, code: str, player_id: int) -> None:
        before = self._rooms.view(code, player_id)
        if not _may_start(before):
            return
        self._limits.enforce(SOLVER_WORK, player_id)
        recipe = Recipe.race(VARIANTS[before.variant], before.passes, before.level)
        # Never from a shelf, where a deal may have been played by one of the racers.
        checked = self._pool.find(recipe, self._rng)
        with self._database.write() as conn, self._rooms.changing(conn, code) as room:
            view = view_of_room(conn, room, player_id, self._clock())
            if view.round == before.round and _may_start(view):
                self._add_race(conn, room, view.round + 1, checked)

    def _add_race(self, conn: Connection, room: Room, number: int, checked: CheckedDeal) -> None:
        now = self._clock()
        starts_at = now + COUNTDOWN
        ends_at = starts_at + WAIT_FOR_ABSENT
        race = insert(races).values(
            room_id=room.id,
            round=number,
            deal_id=store_deal(conn, checked, now, sealed_until=ends_at),
            starts_at=starts_at,
            ends_at=ends_at,
        )
        at_the_start = {
            "race_id": conn.execute(race.returning(races.c.id)).scalar_one(),
            "state": RacerState.ABSENT.value,
            "shape": checked.deal.variant.full_shape,
            "moves": 0,
            "version": 0,
        }
        members = room_members.members(conn, room.id)
        seats = [{"seat": seat, "player_id": each.player_id} for seat, each in enumerate(members)]
        conn.execute(insert(racers).values(at_the_start), seats)


def _may_start(view: RoomView) -> bool:
    """False while a race is on. Refuses someone who may not start one."""
    if view.you is None:
        raise Problem(Code.NOT_ALLOWED, "Join the room first.")
    if view.can_start or view.is_racing:
        return view.can_start
    if len(view.members) < 2:
        raise Problem(Code.NOT_ALLOWED, "A race needs two players. Share the link first.")
    raise Problem(Code.NOT_ALLOWED, "The host starts the race, unless they are away for 2 minutes.")


def merge_players(conn: Connection, guest_id: int, account_id: int) -> None:
    """In a race that both are in, one seat goes nameless: the guest's, if the account has sat."""
    # A race that starts meanwhile must seat the account, and not the guest who is about to go.
    lock_rooms(conn, rooms.c.id.in_(room_members.groups_of(guest_id)))
    room_members.merge(conn, guest_id, account_id)
    unused = update(racers).filter_by(player_id=account_id, state=RacerState.ABSENT.value)
    conn.execute(unused.where(racers.c.race_id.in_(_races_of(guest_id))).values(player_id=None))
    seats = update(racers).filter_by(player_id=guest_id)
    free = racers.c.race_id.not_in(_races_of(account_id))
    conn.execute(seats.where(free).values(player_id=account_id))


def withdraw_everywhere(conn: Connection, player_id: int, now: datetime) -> None:
    """So that no race waits for a player who is being erased."""
    for room in lock_rooms(conn, rooms.c.id.in_(room_members.groups_of(player_id))):
        withdraw(conn, room.id, player_id, now)


def export_player(conn: Connection, player_id: int, now: datetime) -> dict[str, object]:
    joined = select(rooms.c.code).where(rooms.c.id.in_(room_members.groups_of(player_id)))
    raced = (
        select(rooms.c.variant, races.c.starts_at, *racers.c["state", "moves", "place", "won_at"])
        .select_from(racers.join(races).join(rooms))
        .where(racers.c.player_id == player_id)
        .order_by(races.c.id)
    )
    return {
        "rooms": list(conn.scalars(joined.order_by(rooms.c.id))),
        "races": [dict(row) for row in conn.execute(raced).mappings()],
    }


def _races_of(player_id: int) -> Select[int]:
    return select(racers.c.race_id).filter_by(player_id=player_id).correlate(None)
