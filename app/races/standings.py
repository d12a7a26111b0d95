"""Computes the places in a race, and each entrant's total wins and points in a room.

Wins are counted over the room's whole life, and points over the current match (a series of races).
"""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, case, func, select, update

from app.daily.leaderboard import rank_among
from app.players.tables import players
from app.races.bots import frames_until
from app.races.state import IS_UNLISTED, TIME_LIMIT, Race, Racer, RacerState
from app.races.tables import racers, races

_MS = timedelta(milliseconds=1)
_ENTRANT_COLUMNS = (racers.c.player_id, racers.c.bot, players.c.name, IS_UNLISTED)
_COUNTS_FOR_MATCH = (races.c.round > bindparam("before_match")) & ~racers.c.is_removed
_EARLIER_TOTALS = (
    select(
        *_ENTRANT_COLUMNS,
        func.sum(racers.c.wins),
        func.sum(case((_COUNTS_FOR_MATCH, racers.c.points), else_=0)),
    )
    .select_from(racers.join(races).outerjoin(players))
    .where(races.c.room_id == bindparam("room"), races.c.round < bindparam("latest"))
    .group_by(*_ENTRANT_COLUMNS)
)

Entrant = int | str  # a player's id, or a bot's such as "expert-2"


class Total(NamedTuple):
    """One entrant's score over several races."""

    player_id: int | None
    bot: str | None
    name: str | None
    is_unlisted: bool | None
    wins: int  # in this room
    points: int  # in this match


def standings(race: Race, now: datetime) -> list[Racer]:
    """Returns the racers in seat order, with the bots' progress and the known places filled in.

    Winners are placed by finishing time. Once the race is over, the others who took part are placed
    by cards left.
    """
    is_over = now >= race.ends_at
    # If the race ended with no person still playing, the bots play their games to the end.
    bots_finish = is_over and not race.playing
    elapsed = TIME_LIMIT if bots_finish else min(now, race.ends_at) - race.starts_at
    everyone = [_bot_after(race, each, elapsed) if each.run else each for each in race.racers]
    winners = sorted((each.won_at, each.place or 0, each.seat) for each in everyone if each.won_at)
    places = {seat: place for place, (_, _, seat) in enumerate(winners, start=1)}
    cards_left = Counter(each.shape.bit_count() for each in everyone)
    for each in everyone:
        if is_over and each.state != RacerState.ABSENT:
            places.setdefault(each.seat, rank_among(each.shape.bit_count(), cards_left))
    return [each._replace(place=places.get(each.seat)) for each in everyone]


def totals(conn: Connection, room_id: int, race: Race, now: datetime) -> dict[Entrant, Total]:
    """Returns each entrant's totals: the latest race plus the stored scores of earlier ones.

    Deleted players are left out.
    """
    added: dict[Entrant | None, Total] = {}
    if race.round > 1:
        rounds = {"latest": race.round, "before_match": race.round_before_match}
        for total in map(Total._make, conn.execute(_EARLIER_TOTALS, {"room": room_id, **rounds})):
            added[entrant_of(total)] = total
    for racer, wins, points in _scores(race, now):
        if earlier := added.get(entrant_of(racer)):
            wins += earlier.wins
            points += earlier.points
        who = (racer.player_id, racer.bot, racer.name, racer.is_unlisted)
        added[entrant_of(racer)] = Total(*who, wins, points)
    return {entrant: total for entrant, total in added.items() if entrant}


def store_scores(conn: Connection, race: Race, now: datetime) -> None:
    """Stores an ended race's wins and points, so that only the latest race is scored on read."""
    for racer, wins, points in _scores(race, now):
        this_racer = update(racers).filter_by(race_id=race.id, seat=racer.seat)
        conn.execute(this_racer.values(wins=wins, points=points))


def forfeit_points(conn: Connection, room_id: int, race: Race, entrant: Entrant) -> None:
    """Cancels an entrant's points in this race's match. The others' points do not change."""
    who = racers.c.bot if isinstance(entrant, str) else racers.c.player_id
    match = select(races.c.id).where(
        races.c.room_id == room_id, races.c.round > race.round_before_match
    )
    seats = update(racers).where(racers.c.race_id.in_(match), who == entrant)
    conn.execute(seats.values(is_removed=True))


def entrant_of(who: Racer | Total) -> Entrant | None:
    return who.bot or who.player_id


def _scores(race: Race, now: datetime) -> Iterator[tuple[Racer, int, int]]:
    """Yields (racer, wins, points). Wins is 0 or 1; of five racers, first gets 5 points, last 1."""
    everyone = standings(race, now)
    places = Counter(racer.place for racer in everyone if racer.place)
    for racer in everyone:
        has_beaten_anyone = places.total() > 1 or racer.state == RacerState.WON
        has_won = racer.place == 1 and places[1] == 1 and has_beaten_anyone
        does_score = now >= race.ends_at and not racer.is_removed
        points = places.total() + 1 - racer.place if racer.place and does_score else 0
        yield racer, int(has_won), points


def _bot_after(race: Race, bot: Racer, elapsed: timedelta) -> Racer:
    """Returns the bot with the progress that its planned game has made after `elapsed`."""
    frames = frames_until(str(bot.run), elapsed // _MS)
    if not frames:
        return bot
    last = frames[-1]
    bot = bot._replace(version=len(frames), shape=last.shape, moves=last.moves)
    if last.shape:
        return bot
    return bot._replace(state=RacerState.WON, won_at=race.starts_at + last.ms * _MS)
