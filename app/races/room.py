"""A room at one moment, with its members and latest race, and what each member may do in it."""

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
LIFETIME = timedelta(days=1)  # of a room, since its last change
MOST_MEMBERS = 40  # including computer rivals


class Person(NamedTuple):
    """A member of a room who is not a computer rival."""

    id: int  # of the membership, so it rises in the order of joining
    player_id: int
    seen_at: datetime | None
    sits_out: bool
    name: str
    is_unlisted: bool

    def is_away(self, now: datetime, at_least: timedelta = AWAY_AFTER) -> bool:
        return self.seen_at is not None and now >= self.seen_at + at_least


@dataclass(frozen=True)
class Room:
    """A room as it was at `now`. A `player_id` is who asks, and never counts as away."""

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
        """A public room hides its computer rival while a person may still replace it."""
        return [] if self.is_public and self.phase is Phase.LOBBY else self.bots

    @property
    def is_full(self) -> bool:
        return len(self.people) + len(self.shown_bots) >= MOST_MEMBERS

    @property
    def has_rivals(self) -> bool:
        """Whether a race would have two racers, at least one of them a person."""
        racing = sum(not person.sits_out for person in self.people)
        return self.is_public or (racing > 0 and racing + len(self.bots) > 1)

    @property
    def is_undecided(self) -> bool:
        """Whether a race or a match is still to be finished."""
        is_mid_match = self.race is not None and self.race.match_round < self.race.match_rounds
        return is_mid_match or self.phase.is_racing

    @property
    def no_shows(self) -> list[int]:
        """The players who have not opened a public race that another plays, and are waited for
        no longer."""
        race = self.unfinished_race
        if not (self.is_public and race and race.playing):
            return []
        absent = [each.player_id for each in race.people if each.state == RacerState.ABSENT]
        is_late = self.now >= race.starts_at + AWAY_AFTER
        gone = (each.player_id for each in self.people if is_late or each.is_away(self.now))
        return [player_id for player_id in gone if player_id in absent]

    def away(self, at_least: timedelta = AWAY_AFTER) -> set[int]:
        return {each.player_id for each in self.people if each.is_away(self.now, at_least)}

    def has(self, player_id: int | None) -> bool:
        return any(person.player_id == player_id for person in self.people)

    def has_others_here(self, player_id: int | None) -> bool:
        return bool({person.player_id for person in self.people} - self.away() - {player_id})

    def was_in_use_within(self, span: timedelta) -> bool:
        activity = [self.changed_at, *(each.seen_at for each in self.people if each.seen_at)]
        return self.phase.is_racing or self.now < max(activity) + span

    def host_for(self, player_id: int | None) -> Person | None:
        """The earliest member who is not away, or the earliest of all if everyone is."""
        if self.is_public or not self.people:
            return None
        away = self.away() - {player_id}
        return next((each for each in self.people if each.player_id not in away), self.people[0])

    def is_hosted_by(self, player_id: int | None) -> bool:
        host = self.host_for(player_id)
        return host is not None and host.player_id == player_id

    def can_start(self, player_id: int | None) -> bool:
        """The host starts races. Any member can start a single race's rematch, or any race once
        the room has been idle."""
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
        """The host can end a race, and any member can end an abandoned one."""
        if not (self.phase.is_racing and self.has(player_id)):
            return False
        return self.is_hosted_by(player_id) or self._is_abandoned(player_id)

    def can_remove(self, host_id: int, person: Person) -> bool:
        """A temporary host must wait before removing an earlier member, who may come back."""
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
        """Whether everyone who is still playing has been away for a minute."""
        playing = {each.player_id for each in self.race.playing} if self.race else set()
        return bool(playing) and playing <= self.away(WAIT_FOR_ABSENT) - {player_id}


# These are built once, because every read of a room runs them.
_ROOMS = select(*(each for each in rooms.c if each.name in Room.__dataclass_fields__))
_PEOPLE = (
    select(*room_members.table.c[Person._fields[:-2]], players.c.name, IS_UNLISTED)
    .join_from(room_members.table, players)
    .where(room_members.table.c.group_id == bindparam("room"))
    .order_by(room_members.table.c.id)
)
_BANNED = select(room_bans.table.c.player_id).filter_by(group_id=bindparam("room"))


def find_rooms(conn: Connection, which: ColumnElement[bool], now: datetime) -> list[Room]:
    """Reads rooms, the most recently changed first."""
    rows = conn.execute(_ROOMS.where(which).order_by(rooms.c.expires_at.desc())).mappings().all()
    return [_load(conn, row, now) for row in rows]


def lock_rooms(conn: Connection, which: ColumnElement[bool], clock: Clock) -> list[Room]:
    """Locks and reads rooms. The clock is read after the lock, which may have taken a while."""
    return [_load(conn, row, clock()) for row in lock(conn, rooms, _ROOMS.where(which))]


def room_of_game(conn: Connection, game_id: int, now: datetime) -> Room | None:
    """The room in which the game was raced, while it is open."""
    return next((room for room in find_rooms(conn, has_game(game_id), now) if room.is_open), None)


def has_game(game_id: int) -> ColumnElement[bool]:
    """Selects the room in which the game was raced."""
    return rooms.c.id.in_(select(races.c.room_id).join(racers).filter_by(game_id=game_id))


def latest_of(
    player_id: int | None, now: datetime, *, public: bool, limit: int
) -> ColumnElement[bool]:
    """Selects the player's most recently changed rooms that have not expired."""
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
