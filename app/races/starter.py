"""Starts races: when a member asks, or on a timer in a public room."""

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
from app.races.room import Room, find_rooms, latest_of, lock_rooms
from app.races.seating import add_race
from app.races.service import Rooms, add_member, add_room
from app.races.state import COUNTDOWN, GATHERING, Phase, RacerState
from app.races.tables import rooms
from app.search.service import Searches
from app.web.rate_limits import INVITATIONS, RateLimits
from app.web.waiting import KeyedLocks

_MOST_WAITING = 48  # requests, for races that are being dealt


class Starter:
    """Finds each race a new deal, outside any transaction, and then adds the race."""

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
        # These only avoid duplicate searches. The database allows one race and one waiting room.
        self._dealing = KeyedLocks(_MOST_WAITING)

    def start(self, code: str, player_id: int) -> None:
        """Starts the room's next race, unless one is on. So two taps on Rematch start one."""
        with self._dealing.holding(code):
            before = self._rooms.read(code)
            if not _may_start(before, player_id):
                return
            rules = (VARIANTS[before.variant], before.passes, before.level)
            checked = self._fresh_deal(Recipe.race(*rules), player_id)
            with self._rooms.changing(code) as (conn, after):
                if _round_of(after) == _round_of(before) and _may_start(after, player_id):
                    add_race(conn, after, checked, after.now + COUNTDOWN)

    def race_now(self, player_id: int, variant: Variant) -> str:
        """The code of the player's public room: one that they are in, the waiting one, or new."""
        if code := self._take_seat(player_id, variant):
            return code
        with self._dealing.holding(variant):
            checked = None
            while not (code := self._take_seat(player_id, variant, checked)):
                if checked is None:
                    self._limits.enforce(INVITATIONS, player_id)
                    checked = self._fresh_deal(_public_recipe(variant), player_id)
            return code

    def _take_seat(
        self, player_id: int, variant: Variant, checked: CheckedDeal | None = None
    ) -> str | None:
        """The code of a public room for the player. A new room needs a deal."""
        with self._database.write() as conn:
            lock_player(conn, player_id)
            code = self._seated_in(conn, player_id, variant)
            code = code or self._join_waiting(conn, player_id, variant)
            if checked and not code:
                code = self._open_waiting(conn, player_id, _public_recipe(variant), checked)
            return code

    def _fresh_deal(self, recipe: Recipe, player_id: int) -> CheckedDeal:
        """A new shuffle, as a racer may have played any deal in the practice stock."""
        with self._searches.for_player(player_id, NO_DEAL) as pool:
            return find_deal(pool, recipe, self._rng)

    def _seated_in(self, conn: Connection, player_id: int, variant: Variant) -> str | None:
        """The public room in which the player has a race that can still be won."""
        now = self._clock()
        latest = latest_of(player_id, now, public=True, limit=len(VARIANTS))
        for room in find_rooms(conn, latest & (rooms.c.variant == variant.name), now):
            if (race := room.unfinished_race) and not any(each.place for each in room.standings):
                racer = race.racer(player_id)
                if racer and racer.state != RacerState.GAVE_UP:
                    return room.code
        return None

    def _join_waiting(self, conn: Connection, player_id: int, variant: Variant) -> str | None:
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
        """Opens a public room whose race starts later. None if another worker was first."""
        now = self._clock()
        variant = recipe.variant.name
        if code := add_room(conn, player_id, recipe, now, is_public=True, waiting_for=variant):
            [room] = find_rooms(conn, rooms.c.code == code, now)
            add_race(conn, room, checked, now + GATHERING + COUNTDOWN)
        return code


def _public_recipe(variant: Variant) -> Recipe:
    return Recipe.race(variant, None, "easy")


def _round_of(room: Room) -> int:
    return room.race.round if room.race else 0


def _may_start(room: Room, player_id: int) -> bool:
    """False while a race is on. Refuses someone who may not start one."""
    if not room.has(player_id):
        raise Problem(Code.NOT_ALLOWED, Message("Join the room first."))
    if room.can_start(player_id) or room.phase.is_racing:
        return room.can_start(player_id)
    if room.is_public:
        raise Problem(
            Code.NOT_ALLOWED, Message("A public race starts by itself. Race now finds one.")
        )
    if not room.has_rivals:
        detail = Message("A race needs two players. Share the link, or add a computer rival.")
        raise Problem(Code.NOT_ALLOWED, detail)
    raise Problem(Code.NOT_ALLOWED, Message("The host starts the race, unless they are away."))
