"""Loads a race and its racers from the database, and defines a race's time limits."""

from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from app.deals.tables import deals
from app.games.tables import games
from app.players.tables import players
from app.races.tables import racers, races

WAIT_FOR_PLAYERS = timedelta(seconds=10)  # how long a public room waits for more players
COUNTDOWN = timedelta(seconds=5)
TIME_LIMIT = timedelta(minutes=15)
WAIT_FOR_ABSENT = timedelta(seconds=60)  # for racers who have not opened their game, or are away
WAIT_AFTER_WIN = timedelta(minutes=2)  # the time left to the others once a person has won

# Public rooms show these players as "Anonymous".
IS_UNLISTED = players.c.anonymous | players.c.hidden


class Phase(StrEnum):
    LOBBY = "lobby"
    COUNTDOWN = "countdown"
    RUNNING = "running"
    FINISHED = "finished"

    @property
    def is_racing(self) -> bool:
        return self in (Phase.COUNTDOWN, Phase.RUNNING)


class RacerState(StrEnum):
    ABSENT = "absent"  # entered in the race, but has not opened their game
    PLAYING = "playing"
    WON = "won"
    GAVE_UP = "gave_up"


class Racer(NamedTuple):
    """A person or a computer rival in one race."""

    seat: int
    player_id: int | None
    state: str
    shape: int  # a bit mask of the layout's slots that still hold a card
    moves: int
    version: int  # of the racer's game
    place: int | None
    won_at: datetime | None
    bot: str | None
    run: str | None  # a computer's planned steps and their times
    is_removed: bool
    name: str | None
    is_unlisted: bool | None
    game: str | None  # the public id of the racer's game


class Race(NamedTuple):
    """One deal, played by a room's members at the same time."""

    id: int
    round: int  # the race's number in its room
    is_match: bool  # a match is a series of races with points
    match_round: int  # the race's number in its match
    match_rounds: int
    deal_id: int
    starts_at: datetime
    ends_at: datetime
    par: int | None
    racers: list[Racer]

    @property
    def people(self) -> list[Racer]:
        """The racers who are not computers."""
        return [racer for racer in self.racers if not racer.bot]

    @property
    def playing(self) -> list[Racer]:
        """The people who have opened their game, and have neither won nor given up."""
        return [racer for racer in self.people if racer.state == RacerState.PLAYING]

    @property
    def round_before_match(self) -> int:
        """The room's last round before this race's match began, or 0 for the first match."""
        return self.round - self.match_round

    def racer(self, player_id: int | None) -> Racer | None:
        return next(
            (each for each in self.racers if player_id and each.player_id == player_id), None
        )


# Built once, because these statements run on every read of a room. The last fields of `Race` and
# `Racer` come from other tables.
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


def latest_race(conn: Connection, room_id: int) -> Race | None:
    race = conn.execute(_LATEST_RACE, {"room": room_id}).first()
    return Race(**race._mapping, racers=racers_in(conn, race.id)) if race else None


def racers_in(conn: Connection, race_id: int) -> list[Racer]:
    return [Racer._make(row) for row in conn.execute(_RACERS, {"race": race_id})]
