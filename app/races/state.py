"""A room and its latest race, as stored. A race's phase is computed from its start and end."""

from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, select

from app.db.database import lock
from app.deals.tables import deals
from app.engine.variants import Level
from app.games.tables import games
from app.players.tables import players
from app.races.tables import racers, races, room_bans, room_members, rooms

GATHERING = timedelta(seconds=10)  # for which a public room waits for others
COUNTDOWN = timedelta(seconds=5)
TIME_LIMIT = timedelta(minutes=15)
WAIT_FOR_ABSENT = timedelta(seconds=60)
WAIT_AFTER_WIN = timedelta(minutes=2)
AWAY_AFTER = timedelta(seconds=10)
WAIT_FOR_HOST = timedelta(minutes=2)
LIFETIME = timedelta(days=1)  # of a room, since its last change
MOST_MEMBERS = 40  # computer rivals included

# Strangers are not told these players' names.
IS_UNLISTED = players.c.anonymous | players.c.hidden


class Phase(StrEnum):
    LOBBY = "lobby"
    COUNTDOWN = "countdown"
    RUNNING = "running"
    FINISHED = "finished"


class RacerState(StrEnum):
    ABSENT = "absent"
    PLAYING = "playing"
    WON = "won"
    GAVE_UP = "gave_up"


class Room(NamedTuple):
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

    @property
    def changed_at(self) -> datetime:
        return self.expires_at - LIFETIME


class Person(NamedTuple):
    """A member of a room who is not a computer rival."""

    id: int
    player_id: int
    seen_at: datetime | None
    sits_out: bool
    name: str
    is_unlisted: bool

    def is_away(self, now: datetime, at_least: timedelta = AWAY_AFTER) -> bool:
        return self.seen_at is not None and now >= self.seen_at + at_least


class Racer(NamedTuple):
    seat: int
    player_id: int | None
    state: str
    shape: int
    moves: int
    version: int
    place: int | None
    won_at: datetime | None
    bot: str | None
    run: str | None
    is_removed: bool
    name: str | None
    is_unlisted: bool | None
    game: str | None


class Race(NamedTuple):
    id: int
    round: int
    is_match: bool
    match_round: int
    match_rounds: int
    deal_id: int
    starts_at: datetime
    ends_at: datetime
    par: int | None
    racers: list[Racer]

    @property
    def people(self) -> list[Racer]:
        return [racer for racer in self.racers if not racer.bot]

    @property
    def playing(self) -> list[Racer]:
        """The people who are at the table, and have neither won nor given up."""
        return [racer for racer in self.people if racer.state == RacerState.PLAYING]

    @property
    def round_before_match(self) -> int:
        return self.round - self.match_round

    def racer(self, player_id: int | None) -> Racer | None:
        return next(
            (each for each in self.racers if player_id and each.player_id == player_id), None
        )


# These are built once, as every look at a room runs them.
_ROOM = select(*rooms.c[Room._fields])
_ROOM_BY_CODE = _ROOM.where(rooms.c.code == bindparam("code"))
_OPEN_ROOM_OF_GAME = (
    _ROOM.join(races, races.c.room_id == rooms.c.id)
    .join(racers)
    .where(racers.c.game_id == bindparam("game"), rooms.c.expires_at > bindparam("now"))
)
_PEOPLE = (
    select(*room_members.table.c[Person._fields[:-2]], players.c.name, IS_UNLISTED)
    .join_from(room_members.table, players)
    .where(room_members.table.c.group_id == bindparam("room"))
    .order_by(room_members.table.c.id)
)
_BANNED = select(room_bans.table.c.player_id).filter_by(group_id=bindparam("room"))
_LATEST_RACE = (
    select(*races.c[Race._fields[:-2]], deals.c.par)
    .join_from(races, deals)
    .where(races.c.room_id == bindparam("room"))
    .order_by(races.c.round.desc())
    .limit(1)
)
_RACERS = (
    select(*racers.c[Racer._fields[:-3]], players.c.name, IS_UNLISTED, games.c.public_id)
    .outerjoin(players, players.c.id == racers.c.player_id)
    .outerjoin(games, games.c.id == racers.c.game_id)
    .where(racers.c.race_id == bindparam("race"))
    .order_by(racers.c.seat)
)


def phase_of(room: Room, race: Race | None, now: datetime) -> Phase:
    """It follows from the clock, so no timer has to be running anywhere."""
    if race is None or (room.is_public and now < race.starts_at - COUNTDOWN):
        return Phase.LOBBY
    if now < race.starts_at:
        return Phase.COUNTDOWN
    return Phase.RUNNING if now < race.ends_at else Phase.FINISHED


def is_racing(phase: Phase) -> bool:
    return phase in (Phase.COUNTDOWN, Phase.RUNNING)


def no_shows(room: Room, race: Race | None, people: list[Person], now: datetime) -> list[int]:
    """The ids of the players whose seats in a public race are no longer kept for them."""
    if not (room.is_public and race and race.playing and now < race.ends_at):
        return []
    absent = {racer.player_id for racer in race.people if racer.state == RacerState.ABSENT}
    is_late = now >= race.starts_at + AWAY_AFTER
    gone = (person.player_id for person in people if is_late or person.is_away(now))
    return [player_id for player_id in gone if player_id in absent]


def find_room(conn: Connection, which: ColumnElement[bool]) -> Room | None:
    row = conn.execute(_ROOM.where(which)).first()
    return Room(*row) if row else None


def room_by_code(conn: Connection, code: str) -> Room | None:
    row = conn.execute(_ROOM_BY_CODE, {"code": code}).first()
    return Room(*row) if row else None


def lock_rooms(conn: Connection, which: ColumnElement[bool]) -> list[Room]:
    return [Room(**row) for row in lock(conn, rooms, _ROOM.where(which))]


def latest_rooms(
    conn: Connection, player_id: int | None, now: datetime, *, is_public: bool, limit: int
) -> list[Room]:
    """The open rooms that the player is in, last changed first."""
    query = _ROOM.where(rooms.c.id.in_(room_members.groups_of(player_id)), rooms.c.expires_at > now)
    rows = conn.execute(
        query.filter_by(is_public=is_public).order_by(rooms.c.expires_at.desc()).limit(limit)
    )
    return [Room(*row) for row in rows]


def people_in(conn: Connection, room_id: int) -> list[Person]:
    return [Person._make(row) for row in conn.execute(_PEOPLE, {"room": room_id})]


def banned_from(conn: Connection, room_id: int) -> list[int]:
    return list(conn.scalars(_BANNED, {"room": room_id}))


def latest_race(conn: Connection, room_id: int) -> Race | None:
    race = conn.execute(_LATEST_RACE, {"room": room_id}).first()
    if race is None:
        return None
    return Race(**race._mapping, racers=racers_in(conn, race.id))


def racers_in(conn: Connection, race_id: int) -> list[Racer]:
    return [Racer._make(row) for row in conn.execute(_RACERS, {"race": race_id})]


def room_of_game(conn: Connection, game_id: int, now: datetime) -> Room | None:
    """The room in which the game was raced, while it is open."""
    row = conn.execute(_OPEN_ROOM_OF_GAME, {"game": game_id, "now": now}).first()
    return Room(*row) if row else None
