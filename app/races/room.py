"""A room and its latest race, as read from the database."""

from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, select

from app.deals.tables import deals
from app.games.tables import games
from app.players.tables import players
from app.races.tables import racers, races, rooms
from app.solver.levels import Level

COUNTDOWN = timedelta(seconds=5)
TIME_LIMIT = timedelta(minutes=15)
WAIT_FOR_ABSENT = timedelta(seconds=60)
WAIT_FOR_HOST = timedelta(minutes=2)
LIFETIME = timedelta(days=1)  # of a room, since its last change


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
    version: int
    expires_at: datetime

    def has_waited_for_host(self, now: datetime) -> bool:
        return now >= self.expires_at - LIFETIME + WAIT_FOR_HOST


class Racer(NamedTuple):
    seat: int
    player_id: int | None
    state: str
    shape: int
    moves: int
    version: int
    place: int | None
    won_at: datetime | None
    name: str | None
    game: str | None


class Race(NamedTuple):
    id: int
    round: int
    deal_id: int
    starts_at: datetime
    ends_at: datetime
    par: int | None
    racers: list[Racer]

    def racer(self, player_id: int | None) -> Racer | None:
        return next(
            (each for each in self.racers if player_id and each.player_id == player_id), None
        )


def phase_of(race: Race | None, now: datetime) -> Phase:
    """It follows from the clock, so no timer has to be running anywhere."""
    if race is None:
        return Phase.LOBBY
    if now < race.starts_at:
        return Phase.COUNTDOWN
    return Phase.RUNNING if now < race.ends_at else Phase.FINISHED


def find_room(conn: Connection, which: ColumnElement[bool], *, lock: bool = False) -> Room | None:
    """Lock a room after its player and their game."""
    query = select(*rooms.c[Room._fields]).where(which)
    row = conn.execute(query.with_for_update(key_share=True) if lock else query).first()
    return Room(*row) if row else None


def latest_rooms(conn: Connection, which: ColumnElement[bool], limit: int) -> list[Room]:
    """Last changed first."""
    query = select(*rooms.c[Room._fields]).where(which).order_by(rooms.c.expires_at.desc())
    return [Room(*row) for row in conn.execute(query.limit(limit))]


def latest_race(conn: Connection, room_id: int) -> Race | None:
    race = conn.execute(
        select(*races.c["id", "round", "deal_id", "starts_at", "ends_at"], deals.c.par)
        .join_from(races, deals)
        .where(races.c.room_id == room_id)
        .order_by(races.c.round.desc())
        .limit(1)
    ).first()
    if race is None:
        return None
    rows = conn.execute(
        select(*racers.c[Racer._fields[:-2]], players.c.name, games.c.public_id)
        .outerjoin(players, players.c.id == racers.c.player_id)
        .outerjoin(games, games.c.id == racers.c.game_id)
        .where(racers.c.race_id == race.id)
        .order_by(racers.c.seat)
    )
    return Race(**race._mapping, racers=[Racer._make(row) for row in rows])


def room_of_game(conn: Connection, game_id: int, now: datetime) -> Room | None:
    """The room in which the game was raced, while it is open."""
    room_id = select(races.c.room_id).join(racers).where(racers.c.game_id == game_id)
    return find_room(conn, (rooms.c.id == room_id.scalar_subquery()) & (rooms.c.expires_at > now))
