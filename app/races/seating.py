"""Who is in a locked room's race, and when that race ends."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection, delete, insert, select, update

from app.deals.recipes import CheckedDeal
from app.deals.service import deal_in, store_deal
from app.deals.tables import deals
from app.engine.steps import parse_line
from app.games.tables import games
from app.races.bots import Bot, plan_run
from app.races.ladder import next_strength
from app.races.standings import settle
from app.races.state import (
    TIME_LIMIT,
    WAIT_AFTER_WIN,
    WAIT_FOR_ABSENT,
    Race,
    Racer,
    RacerState,
    Room,
    latest_race,
    people_in,
)
from app.races.tables import racers, races, room_members, rooms


def add_race(
    conn: Connection, room: Room, checked: CheckedDeal, now: datetime, starts_at: datetime
) -> None:
    """The room's next race, for everyone in it. It goes on with the match, or begins one."""
    last = latest_race(conn, room.id)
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
        **match,
    )
    race_id = conn.execute(row.returning(races.c.id)).scalar_one()
    seat(conn, room, race_id, [person.player_id for person in people_in(conn, room.id)])


def seat(conn: Connection, room: Room, race_id: int, player_ids: Sequence[int]) -> None:
    """Hands out the seats of a race that has not begun. With no rival left, it is called off."""
    bots = room.bots
    if room.is_public:
        bots = [Bot(next_strength(conn, player_ids[0]), 1).id] if len(player_ids) == 1 else []
        conn.execute(update(rooms).filter_by(id=room.id).values(bots=bots))
    if not player_ids or len(player_ids) + len(bots) < 2:
        call_off(conn, race_id)
        return
    row = conn.execute(select(deals).join(races).where(races.c.id == race_id)).mappings().one()
    deal, line = deal_in(row), parse_line(row["winning_line"])
    seats = [(RacerState.ABSENT, player_id, None, None) for player_id in player_ids]
    runs = [(RacerState.PLAYING, None, bot, plan_run(deal, line, Bot.from_id(bot))) for bot in bots]
    conn.execute(delete(racers).filter_by(race_id=race_id))
    conn.execute(
        insert(racers).values(race_id=race_id, shape=deal.variant.full_shape, moves=0, version=0),
        [
            {"seat": at, "state": state.value, "player_id": player_id, "bot": bot, "run": run}
            for at, (state, player_id, bot, run) in enumerate([*seats, *runs])
        ],
    )


def drop_the_away(conn: Connection, room: Room, race: Race, player_id: int, now: datetime) -> Race:
    """As the first comes to a public table, strangers who have gone make way for the computer."""
    people = people_in(conn, room.id)
    gone = {each.player_id for each in people if each.is_away(now)} - {player_id}
    has_begun = any(each.state != RacerState.ABSENT for each in race.people)
    if has_begun or not gone or not race.racer(player_id):
        return race
    for each in gone:
        room_members.remove(conn, room.id, each)
    staying = [each.player_id for each in race.people if each.player_id not in gone]
    seat(conn, room, race.id, [each for each in staying if each])
    return latest_race(conn, room.id) or race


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
