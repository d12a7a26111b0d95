"""Who is in a locked room's race, and when that race ends."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from sqlalchemy import Connection, delete, insert, select, update

from app.deals.recipes import CheckedDeal
from app.deals.service import deal_in, store_deal
from app.deals.tables import deals
from app.engine.steps import parse_line
from app.games.tables import games
from app.races.bots import Bot, plan_run
from app.races.ladder import next_strength, strength_at_start
from app.races.standings import Entrant, settle
from app.races.state import (
    TIME_LIMIT,
    WAIT_AFTER_WIN,
    WAIT_FOR_ABSENT,
    Race,
    Racer,
    RacerState,
    Room,
    latest_race,
    no_shows,
    people_in,
)
from app.races.tables import racers, races, room_members, rooms


def add_race(
    conn: Connection, room: Room, checked: CheckedDeal, now: datetime, starts_at: datetime
) -> None:
    """The room's next race, for all who do not sit out. It continues the match, or begins one."""
    last = latest_race(conn, room.id)
    if last and now < last.ends_at:
        end_at(conn, last, now)
        last = last._replace(ends_at=now)
    match = {"match_round": 1, "match_rounds": room.rounds}
    if last:
        settle(conn, last, now)
        if last.match_round < last.match_rounds:
            match = {"match_round": last.match_round + 1, "match_rounds": last.match_rounds}
    ends_at = starts_at + WAIT_FOR_ABSENT
    row = insert(races).values(
        room_id=room.id,
        round=last.round + 1 if last else 1,
        deal_id=store_deal(conn, checked, now, sealed_until=ends_at),
        starts_at=starts_at,
        ends_at=ends_at,
        is_match=match["match_rounds"] > 1,
        **match,
    )
    race_id = conn.execute(row.returning(races.c.id)).scalar_one()
    racing = [person.player_id for person in people_in(conn, room.id) if not person.sits_out]
    seat(conn, room, race_id, racing)


def seat(conn: Connection, room: Room, race_id: int, player_ids: Sequence[int]) -> None:
    """Hands out the seats of a race that has not begun. With no rival left, it is called off."""
    bots = room.bots
    if room.is_public:
        bots = [Bot(next_strength(conn, player_ids[0]), 1).id] if len(player_ids) == 1 else []
        conn.execute(update(rooms).filter_by(id=room.id).values(bots=bots))
    if not player_ids or len(player_ids) + len(bots) < 2:
        call_off(conn, race_id)
        return
    conn.execute(delete(racers).filter_by(race_id=race_id))
    _add_racers(conn, race_id, dict(enumerate([*player_ids, *bots])))


def drop_no_shows(conn: Connection, room: Room, now: datetime) -> None:
    """Takes out of a public room the strangers who have not come to its race."""
    race = latest_race(conn, room.id)
    for player_id in no_shows(room, race, people_in(conn, room.id), now):
        leave(conn, room, player_id, now)


def call_off(conn: Connection, race_id: int) -> None:
    conn.execute(delete(races).filter_by(id=race_id))


def unseat(conn: Connection, room: Room, race: Race, racer: Racer, now: datetime) -> None:
    """Takes a seat away, as if it had never been there. Its game must be locked too."""
    others = [each for each in race.people if each is not racer]
    if now < race.starts_at:
        seat(conn, room, race.id, [each.player_id for each in others if each.player_id])
        return
    _close_game(conn, racer, now)
    conn.execute(delete(racers).filter_by(race_id=race.id, seat=racer.seat))
    end_at(conn, race, _end_of(race, others, now))
    if room.is_public and len(others) == 1:
        _seat_stand_in(conn, room, race, racer.seat, others[0])


def leave(conn: Connection, room: Room, player_id: int, now: datetime) -> None:
    """Takes the player out of the room and its race. If they have a game, it must be locked too."""
    withdraw(conn, room, player_id, now, is_leaving=True)
    room_members.remove(conn, room.id, player_id)


def withdraw(
    conn: Connection, room: Room, player_id: int, now: datetime, *, is_leaving: bool
) -> None:
    """Ends the player's race, so that nobody waits for them. Their games must be locked too."""
    race = latest_race(conn, room.id)
    racer = race.racer(player_id) if race else None
    if race is None or racer is None or now >= race.ends_at:
        return
    if is_leaving and racer.state == RacerState.ABSENT:
        unseat(conn, room, race, racer, now)
    elif now >= race.starts_at and racer.state in (RacerState.PLAYING, RacerState.ABSENT):
        _close_game(conn, racer, now)
        change_racer(conn, race, racer._replace(state=RacerState.GAVE_UP.value), now)


def change_racer(
    conn: Connection, race: Race, racer: Racer, now: datetime, **values: object
) -> None:
    """Stores a racer's new state, and the end of the race that follows from it."""
    this_racer = update(racers).filter_by(race_id=race.id, seat=racer.seat)
    conn.execute(this_racer.values(state=racer.state, won_at=racer.won_at, **values))
    people = [racer if each.seat == racer.seat else each for each in race.people]
    end_at(conn, race, _end_of(race, people, now))


def end_at(conn: Connection, race: Race, moment: datetime) -> None:
    """Its deal's seal ends with it, and that is what closes its games."""
    conn.execute(update(races).filter_by(id=race.id).values(ends_at=moment))
    conn.execute(update(deals).filter_by(id=race.deal_id).values(sealed_until=moment))


def _add_racers(conn: Connection, race_id: int, entrants: Mapping[int, Entrant]) -> None:
    """Stores each entrant in its seat: a person as absent, and a computer rival with its run."""
    row = conn.execute(select(deals).join(races).where(races.c.id == race_id)).mappings().one()
    deal = deal_in(row)
    line = parse_line(row["winning_line"])

    def columns_of(entrant: Entrant) -> dict[str, object]:
        if isinstance(entrant, int):
            state = RacerState.ABSENT.value
            return {"state": state, "player_id": entrant, "bot": None, "run": None}
        run = plan_run(deal, line, Bot.from_id(entrant))
        return {"state": RacerState.PLAYING.value, "player_id": None, "bot": entrant, "run": run}

    conn.execute(
        insert(racers).values(race_id=race_id, shape=deal.variant.full_shape, moves=0, version=0),
        [{"seat": at, **columns_of(entrant)} for at, entrant in entrants.items()],
    )


def _seat_stand_in(conn: Connection, room: Room, race: Race, at: int, alone: Racer) -> None:
    """Gives a computer rival to the last person in a public race, unless they are done."""
    if alone.player_id is None or alone.state in (RacerState.WON, RacerState.GAVE_UP):
        return
    strength_of = strength_at_start if alone.game else next_strength
    bot = Bot(strength_of(conn, alone.player_id), 1).id
    conn.execute(update(rooms).filter_by(id=room.id).values(bots=[bot]))
    _add_racers(conn, race.id, {at: bot})


def _close_game(conn: Connection, racer: Racer, now: datetime) -> None:
    conn.execute(update(games).filter_by(public_id=racer.game).values(closes_at=now))


def _end_of(race: Race, people: Sequence[Racer], now: datetime) -> datetime:
    """A race lasts while a person plays, up to its limit. The absent are not waited for long."""
    if now >= race.ends_at:
        return race.ends_at
    states = {each.state for each in people}
    if RacerState.PLAYING in states:
        after_wins = (each.won_at + WAIT_AFTER_WIN for each in people if each.won_at)
        return min([race.starts_at + TIME_LIMIT, *after_wins])
    if RacerState.ABSENT in states:
        return max(now, race.starts_at + WAIT_FOR_ABSENT)
    return now
