"""Loads a snapshot of a race room, and decides what each member may do in it.

A private room is joined by its code and has a host. A public room matches strangers and has none.
Members' pages check in regularly, and a member whose check-ins stop is "away".
"""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, RowMapping, bindparam, select

from app.clock import Clock
from app.db.database import lock
from app.engine.messages import Message
from app.engine.variants import Level
from app.errors import Code, Problem
from app.players.tables import players
from app.races.standings import Entrant, Total, standings, totals
from app.races.state import (
    COUNTDOWN,
    IS_UNLISTED,
    WAIT_FOR_ABSENT,
    Phase,
    Race,
    Racer,
    RacerState,
    latest_race,
)
from app.races.tables import racers, races, room_bans, room_members, rooms

AWAY_AFTER = timedelta(seconds=10)
WAIT_FOR_HOST = timedelta(minutes=2)
LIFETIME = timedelta(days=1)  # a room expires this long after its last change
MOST_MEMBERS = 40  # including computer rivals


class Person(NamedTuple):
    """A human member of a room."""

    id: int  # the membership's id, which increases in the order of joining
    player_id: int
    seen_at: datetime | None  # the last check-in
    sits_out: bool  # stays in the room, but is left out of races
    name: str
    is_unlisted: bool  # shown as "Anonymous" in public rooms

    def is_away(self, now: datetime, at_least: timedelta = AWAY_AFTER) -> bool:
        """Whether the last check-in is at least this old. False if there has never been one."""
        return self.seen_at is not None and now >= self.seen_at + at_least


@dataclass(frozen=True)
class Room:
    """A snapshot of a room at `now`.

    A method's `player_id` is the player making the request, who is never treated as away.
    """

    id: int
    code: str
    variant: str
    passes: int | None
    level: Level | None
    is_public: bool
    bots: list[str]
    rounds: int
    version: int
    expires_at: datetime
    people: list[Person]
    banned: list[int]
    race: Race | None
    totals: dict[Entrant, Total]
    now: datetime

    @property
    def phase(self) -> Phase:
        """The phase, computed from the clock so that no timer has to run."""
        race = self.race
        if race is None or (self.is_public and self.now < race.starts_at - COUNTDOWN):
            return Phase.LOBBY
        if self.now < race.starts_at:
            return Phase.COUNTDOWN
        return Phase.RUNNING if self.now < race.ends_at else Phase.FINISHED

    @property
    def unfinished_race(self) -> Race | None:
        return self.race if self.race and self.now < self.race.ends_at else None

    @cached_property
    def standings(self) -> list[Racer]:
        return standings(self.race, self.now) if self.race else []

    @property
    def changed_at(self) -> datetime:
        return self.expires_at - LIFETIME

    @property
    def is_open(self) -> bool:
        return bool(self.people) and self.now < self.expires_at

    @property
    def shown_bots(self) -> list[str]:
        """The bots to list. A public lobby hides its bot, as a person may still replace it."""
        return [] if self.is_public and self.phase is Phase.LOBBY else self.bots

    @property
    def is_full(self) -> bool:
        return len(self.people) + len(self.shown_bots) >= MOST_MEMBERS

    @property
    def has_rivals(self) -> bool:
        """Whether there are enough racers: two, including a person. Always true if public."""
        racing = sum(not person.sits_out for person in self.people)
        return self.is_public or (racing > 0 and racing + len(self.bots) > 1)

    @property
    def is_undecided(self) -> bool:
        """Whether a race is under way, or a match (a series of races) has races left."""
        is_mid_match = self.race is not None and self.race.match_round < self.race.match_rounds
        return is_mid_match or self.phase.is_racing

    @property
    def no_shows(self) -> list[int]:
        """The ids of the players to remove from a public race for not opening their game.

        Once someone is playing, that is anyone absent who is away or over `AWAY_AFTER` late.
        """
        race = self.unfinished_race
        if not (self.is_public and race and race.playing):
            return []
        absent = [each.player_id for each in race.people if each.state == RacerState.ABSENT]
        is_late = self.now >= race.starts_at + AWAY_AFTER
        gone = (each.player_id for each in self.people if is_late or each.is_away(self.now))
        return [player_id for player_id in gone if player_id in absent]

    def away(self, at_least: timedelta = AWAY_AFTER) -> set[int]:
        """Returns the player ids of the members who are away."""
        return {each.player_id for each in self.people if each.is_away(self.now, at_least)}

    def has(self, player_id: int | None) -> bool:
        return any(person.player_id == player_id for person in self.people)

    def has_others_here(self, player_id: int | None) -> bool:
        return bool({person.player_id for person in self.people} - self.away() - {player_id})

    def was_in_use_within(self, span: timedelta) -> bool:
        activity = [self.changed_at, *(each.seen_at for each in self.people if each.seen_at)]
        return self.phase.is_racing or self.now < max(activity) + span

    def host_for(self, player_id: int | None) -> Person | None:
        """Returns the host: the earliest member who is not away, or else the earliest member."""
        if self.is_public or not self.people:
            return None
        away = self.away() - {player_id}
        return next((each for each in self.people if each.player_id not in away), self.people[0])

    def is_hosted_by(self, player_id: int | None) -> bool:
        host = self.host_for(player_id)
        return host is not None and host.player_id == player_id

    def can_start(self, player_id: int | None) -> bool:
        """Whether the player may start the next race.

        The host may, and so may any member after `WAIT_FOR_HOST` of inactivity. In a room that
        plays single races, any member may also start a rematch or replace an abandoned race.
        """
        if not (self.has(player_id) and self.has_rivals):
            return False
        if self.is_public:
            # A rematch would pull in strangers who have not asked for one.
            return self.phase is Phase.FINISHED and len(self.people) == 1 and bool(self.bots)
        is_single = self.rounds == 1
        if self.phase.is_racing:
            return is_single and self._is_abandoned(player_id)
        idle_since = max(self.changed_at, self.race.ends_at) if self.race else self.changed_at
        may_lead = self.is_hosted_by(player_id) or self.now >= idle_since + WAIT_FOR_HOST
        return may_lead or (is_single and self.phase is Phase.FINISHED)

    def can_end(self, player_id: int | None) -> bool:
        """Whether the player may end the race: the host may, and any member if it is abandoned."""
        if not (self.phase.is_racing and self.has(player_id)):
            return False
        return self.is_hosted_by(player_id) or self._is_abandoned(player_id)

    def can_remove(self, host_id: int, person: Person) -> bool:
        """Whether the host may remove this member.

        A stand-in host may remove an earlier member only after `WAIT_FOR_HOST` away.
        """
        host = self.host_for(host_id)
        joined_earlier = host is not None and person.id < host.id
        return not joined_earlier or person.is_away(self.now, WAIT_FOR_HOST)

    def require_member(self, player_id: int) -> None:
        if not self.has(player_id):
            raise Problem(Code.NOT_ALLOWED, Message("You are not in this room."))

    def require_private(self) -> None:
        if self.is_public:
            detail = Message("A public room has no host. Host your own race for that.")
            raise Problem(Code.NOT_ALLOWED, detail)

    def require_host(self, player_id: int, refusal: Message) -> None:
        self.require_private()
        if not self.is_hosted_by(player_id):
            raise Problem(Code.NOT_ALLOWED, refusal)

    def _is_abandoned(self, player_id: int | None) -> bool:
        """Whether everyone who is still playing has been away for `WAIT_FOR_ABSENT`."""
        playing = {each.player_id for each in self.race.playing} if self.race else set()
        return bool(playing) and playing <= self.away(WAIT_FOR_ABSENT) - {player_id}


# Built once, because these statements run on every read of a room.
_ROOMS = select(*(each for each in rooms.c if each.name in Room.__dataclass_fields__))
_PEOPLE = (
    select(*room_members.table.c[Person._fields[:-2]], players.c.name, IS_UNLISTED)
    .join_from(room_members.table, players)
    .where(room_members.table.c.group_id == bindparam("room"))
    .order_by(room_members.table.c.id)
)
_BANNED = select(room_bans.table.c.player_id).filter_by(group_id=bindparam("room"))


def find_rooms(conn: Connection, which: ColumnElement[bool], now: datetime) -> list[Room]:
    """Loads the matching rooms, the most recently changed first."""
    rows = conn.execute(_ROOMS.where(which).order_by(rooms.c.expires_at.desc())).mappings().all()
    return [_load(conn, row, now) for row in rows]


def lock_rooms(conn: Connection, which: ColumnElement[bool], clock: Clock) -> list[Room]:
    """Locks and loads the matching rooms. The clock is read after any wait for the lock."""
    return [_load(conn, row, clock()) for row in lock(conn, rooms, _ROOMS.where(which))]


def room_of_game(conn: Connection, game_id: int, now: datetime) -> Room | None:
    """Returns the room in which the game was raced, or None if that room has closed."""
    return next((room for room in find_rooms(conn, has_game(game_id), now) if room.is_open), None)


def has_game(game_id: int) -> ColumnElement[bool]:
    """Returns a SQL condition for the room in which the game was raced."""
    return rooms.c.id.in_(select(races.c.room_id).join(racers).filter_by(game_id=game_id))


def among_recent_rooms(
    player_id: int | None, now: datetime, *, public: bool, limit: int
) -> ColumnElement[bool]:
    """Returns a SQL condition for the player's most recently changed, unexpired rooms."""
    joined = rooms.c.id.in_(room_members.groups_of(player_id))
    ids = select(rooms.c.id).where(joined, rooms.c.expires_at > now, rooms.c.is_public == public)
    return rooms.c.id.in_(ids.order_by(rooms.c.expires_at.desc()).limit(limit).correlate(None))


def _load(conn: Connection, row: RowMapping, now: datetime) -> Room:
    race = latest_race(conn, row["id"])
    return Room(
        **row,
        people=[Person._make(each) for each in conn.execute(_PEOPLE, {"room": row["id"]})],
        banned=list(conn.scalars(_BANNED, {"room": row["id"]})),
        race=race,
        totals=totals(conn, row["id"], race, now) if race else {},
        now=now,
    )
