"""Starts a room's first race, and its rematches."""

import threading
from weakref import WeakValueDictionary

from sqlalchemy import Connection, insert

from app.clock import Clock
from app.db.database import Database
from app.deals.recipes import CheckedDeal, Recipe
from app.deals.solver_pool import SolverPool
from app.deals.store import DealStore
from app.deals.stored import store_deal
from app.engine.variants import VARIANTS
from app.errors import Code, Problem
from app.races.room import COUNTDOWN, WAIT_FOR_ABSENT, RacerState, Room
from app.races.rooms import Rooms
from app.races.tables import racers, races, room_members
from app.races.view import RoomView, view_of_room
from app.web.rate_limits import SOLVER_WORK, RateLimits


class Starter:
    def __init__(
        self,
        database: Database,
        clock: Clock,
        rooms: Rooms,
        store: DealStore,
        pool: SolverPool,
        limits: RateLimits,
    ) -> None:
        self._database = database
        self._clock = clock
        self._rooms = rooms
        self._store = store
        self._pool = pool
        self._limits = limits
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
        checked = self._store.find_fresh(recipe, self._pool)
        with self._database.write() as conn, self._rooms.changing(conn, code) as room:
            view = view_of_room(conn, room, player_id, self._clock())
            if view.round == before.round and _may_start(view):
                self._add_race(conn, room, view.round + 1, checked)
        self._store.needs_work.set()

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
