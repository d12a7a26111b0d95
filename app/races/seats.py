"""Changes to a racer's state. The room must be locked."""

from datetime import datetime

from sqlalchemy import Connection, update

from app.deals.tables import deals
from app.games.tables import games
from app.races.room import TIME_LIMIT, WAIT_FOR_ABSENT, Race, Racer, RacerState, latest_race
from app.races.tables import racers, races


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
