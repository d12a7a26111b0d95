"""Starts races: on a member's request, or by matching strangers into a public room."""

from random import Random

from sqlalchemy import Connection, update

from app.clock import Clock
from app.db.database import Database
from app.deals.recipes import CheckedDeal, Recipe
from app.deals.service import NO_DEAL, find_deal
from app.engine.messages import Message
from app.engine.variants import VARIANTS, Variant
from app.errors import Code, Problem
from app.players.service import lock_player
from app.races.room import Room, among_recent_rooms, find_rooms, lock_rooms
from app.races.seating import add_race
from app.races.service import Rooms, add_member, add_room
from app.races.state import COUNTDOWN, WAIT_FOR_PLAYERS, Phase, RacerState
from app.races.tables import rooms
from app.search.service import Searches
from app.web.rate_limits import INVITATIONS, RateLimits
from app.web.waiting import KeyedLocks

_MOST_WAITING_REQUESTS = 48  # how many may wait for another request's deal search


class RaceStarter:
    """Finds a new deal for each race, outside any transaction, and then inserts the race."""

    def __init__(
        self,
        database: Database,
        clock: Clock,
        rooms: Rooms,
        searches: Searches,
        limits: RateLimits,
        rng: Random,
    ) -> None:
        self._database = database
        self._clock = clock
        self._rooms = rooms
        self._searches = searches
        self._limits = limits
        self._rng = rng
        # These locks only save duplicate searches. The database prevents duplicate races and rooms.
        self._deal_locks = KeyedLocks(_MOST_WAITING_REQUESTS)

    def start(self, code: str, player_id: int) -> None:
        """Starts the room's next race. Does nothing if one is under way, so a retry is harmless."""
        with self._deal_locks.holding(code):
            before = self._rooms.read(code)
            if not _may_start(before, player_id):
                return
            rules = (VARIANTS[before.variant], before.passes, before.level)
            checked = self._fresh_deal(Recipe.race(*rules), player_id)
            with self._rooms.transaction(code) as (conn, after):
                # Check again, as the room may have changed during the search.
                if _round_of(after) == _round_of(before) and _may_start(after, player_id):
                    add_race(conn, after, checked, after.now + COUNTDOWN)

    def race_now(self, player_id: int, variant: Variant) -> str:
        """Finds or opens a public room for the player, and returns its code."""
        if code := self._enter_public_room(player_id, variant):
            return code
        with self._deal_locks.holding(variant):
            checked = None
            while not (code := self._enter_public_room(player_id, variant, checked)):
                if checked is None:
                    self._limits.enforce(INVITATIONS, player_id)
                    checked = self._fresh_deal(_public_recipe(variant), player_id)
            return code

    def _enter_public_room(
        self, player_id: int, variant: Variant, checked: CheckedDeal | None = None
    ) -> str | None:
        """Returns the code of the player's current public room, or joins or opens a waiting one.

        Opening a room needs the deal `checked`. Returns None if the player is still in no room.
        """
        with self._database.write() as conn:
            lock_player(conn, player_id)
            code = self._current_public_room(conn, player_id, variant)
            code = code or self._join_waiting(conn, player_id, variant)
            if checked and not code:
                code = self._open_waiting(conn, player_id, _public_recipe(variant), checked)
            return code

    def _fresh_deal(self, recipe: Recipe, player_id: int) -> CheckedDeal:
        """Searches for a new winnable deal, as a racer may have played any stored practice deal."""
        with self._searches.for_player(player_id, NO_DEAL) as pool:
            return find_deal(pool, recipe, self._rng)

    def _current_public_room(
        self, conn: Connection, player_id: int, variant: Variant
    ) -> str | None:
        """Returns the code of a public room where the player's race can still be won, if any."""
        now = self._clock()
        latest = among_recent_rooms(player_id, now, public=True, limit=len(VARIANTS))
        for room in find_rooms(conn, latest & (rooms.c.variant == variant.name), now):
            if (race := room.unfinished_race) and not any(each.place for each in room.standings):
                racer = race.racer(player_id)
                if racer and racer.state != RacerState.GAVE_UP:
                    return room.code
        return None

    def _join_waiting(self, conn: Connection, player_id: int, variant: Variant) -> str | None:
        """Joins the public room that is gathering players, and returns its code.

        If that room is full or has started, clears its `waiting_for` and returns None.
        """
        for room in lock_rooms(conn, rooms.c.waiting_for == variant.name, self._clock):
            if room.race and room.phase is Phase.LOBBY and not room.is_full:
                add_member(conn, room, player_id)
                self._rooms.publish_change(conn, room)
                return room.code
            conn.execute(update(rooms).filter_by(id=room.id).values(waiting_for=None))
        return None

    def _open_waiting(
        self, conn: Connection, player_id: int, recipe: Recipe, checked: CheckedDeal
    ) -> str | None:
        """Opens a public room and schedules its race. Returns None on a unique-key conflict."""
        now = self._clock()
        variant = recipe.variant.name
        if code := add_room(conn, player_id, recipe, now, is_public=True, waiting_for=variant):
            [room] = find_rooms(conn, rooms.c.code == code, now)
            add_race(conn, room, checked, now + WAIT_FOR_PLAYERS + COUNTDOWN)
        return code


def _public_recipe(variant: Variant) -> Recipe:
    return Recipe.race(variant, None, "easy")


def _round_of(room: Room) -> int:
    return room.race.round if room.race else 0


def _may_start(room: Room, player_id: int) -> bool:
    """Returns whether to start a race: False if one is under way. Raises if it is not allowed."""
    if not room.has(player_id):
        raise Problem(Code.NOT_ALLOWED, Message("Join the room first."))
    if room.can_start(player_id):
        return True
    if room.phase.is_racing:
        return False
    if room.is_public:
        raise Problem(
            Code.NOT_ALLOWED, Message("A public race starts by itself. Race now finds one.")
        )
    if not room.has_rivals:
        detail = Message("A race needs two players. Share the link, or add a computer rival.")
        raise Problem(Code.NOT_ALLOWED, detail)
    raise Problem(Code.NOT_ALLOWED, Message("The host starts the race, unless they are away."))
