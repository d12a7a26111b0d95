"""A room and its latest race, as stored. A race's phase is computed from its start and end."""

from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, select, update

from app.db.database import lock
from app.deals.tables import deals
from app.engine.variant import Level
from app.games.tables import games
from app.players.tables import players
from app.races.tables import racers, races, rooms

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


def find_room(conn: Connection, which: ColumnElement[bool]) -> Room | None:
    row = conn.execute(select(*rooms.c[Room._fields]).where(which)).first()
    return Room(*row) if row else None


def lock_rooms(conn: Connection, which: ColumnElement[bool]) -> list[Room]:
    return [Room(**row) for row in lock(conn, rooms, select(*rooms.c[Room._fields]).where(which))]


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


def change_state(
    conn: Connection, race: Race, racer: Racer, state: RacerState, now: datetime, **values: object
) -> None:
    """The end of the race, and of its deal's seal, follow from it."""
    this_racer = update(racers).filter_by(race_id=race.id, seat=racer.seat)
    conn.execute(this_racer.values(state=state.value, **values))
    others = [each.state for each in race.racers if each is not racer]
    ends_at = _end_of(race, {state, *others}, now)
    conn.execute(update(races).filter_by(id=race.id).values(ends_at=ends_at))
    conn.execute(update(deals).filter_by(id=race.deal_id).values(sealed_until=ends_at))


def withdraw(conn: Connection, room_id: int, player_id: int, now: datetime) -> None:
    """Ends the player's race, if they are playing one. Their games must be locked too."""
    race = latest_race(conn, room_id)
    racer = race.racer(player_id) if race else None
    if race and racer and racer.state == RacerState.PLAYING and now < race.ends_at:
        conn.execute(update(games).filter_by(public_id=racer.game).values(closes_at=now))
        change_state(conn, race, racer, RacerState.GAVE_UP, now)


def _end_of(race: Race, states: set[str], now: datetime) -> datetime:
    """A race lasts while anyone plays, up to its limit. The absent are not waited for long."""
    if RacerState.PLAYING in states:
        return race.starts_at + TIME_LIMIT
    if RacerState.ABSENT in states:
        return max(now, race.starts_at + WAIT_FOR_ABSENT)
    return now
