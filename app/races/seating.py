"""Adds and removes a race's entrants, and recomputes the race's end time after each change.

A "seat" is one entrant's row in `racers`. The caller must hold the room's lock and, to remove a
player, that player's lock too.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime

from sqlalchemy import Connection, delete, insert, select, update

from app.deals.recipes import CheckedDeal
from app.deals.service import deal_from_row, store_deal
from app.deals.tables import deals
from app.engine.steps import parse_line
from app.games.tables import games
from app.races.bots import Bot, plan_run
from app.races.ladder import next_strength, strength_at_start
from app.races.room import Room, find_rooms
from app.races.standings import Entrant, forfeit_points, store_scores
from app.races.state import TIME_LIMIT, WAIT_AFTER_WIN, WAIT_FOR_ABSENT, Race, Racer, RacerState
from app.races.tables import racers, races, room_members, rooms


def add_race(conn: Connection, room: Room, checked: CheckedDeal, starts_at: datetime) -> None:
    """Adds the room's next race, with a seat for every member who is not sitting out.

    Ends and scores the previous race first, and continues its match if that has races left.
    """
    last = room.race
    if last and room.now < last.ends_at:
        set_end(conn, last, room.now)
        last = last._replace(ends_at=room.now)
    match = {"match_round": 1, "match_rounds": room.rounds}
    if last:
        store_scores(conn, last, room.now)
        if last.match_round < last.match_rounds:
            match = {"match_round": last.match_round + 1, "match_rounds": last.match_rounds}
    ends_at = starts_at + WAIT_FOR_ABSENT
    row = insert(races).values(
        room_id=room.id,
        round=last.round + 1 if last else 1,
        deal_id=store_deal(conn, checked, room.now, sealed_until=ends_at),
        starts_at=starts_at,
        ends_at=ends_at,
        is_match=match["match_rounds"] > 1,
        **match,
    )
    race_id = conn.execute(row.returning(races.c.id)).scalar_one()
    assign_seats(conn, room, race_id, [each.player_id for each in room.people if not each.sits_out])


def assign_seats(conn: Connection, room: Room, race_id: int, player_ids: Sequence[int]) -> None:
    """Replaces the racers of a race that has not begun, or cancels it if too few are left.

    A public race gets a bot only if it has exactly one person.
    """
    bots = room.bots
    if room.is_public:
        bots = [Bot(next_strength(conn, player_ids[0]), 1).id] if len(player_ids) == 1 else []
        set_bots(conn, room, bots)
    if not player_ids or len(player_ids) + len(bots) < 2:
        cancel_race(conn, race_id)
        return
    conn.execute(delete(racers).filter_by(race_id=race_id))
    _add_racers(conn, race_id, dict(enumerate([*player_ids, *bots])))


def set_bots(conn: Connection, room: Room, bots: list[str]) -> None:
    conn.execute(update(rooms).filter_by(id=room.id).values(bots=bots))


def cancel_race(conn: Connection, race_id: int) -> None:
    conn.execute(delete(races).filter_by(id=race_id))


def remove_no_shows(conn: Connection, room_id: int, now: datetime) -> None:
    """Removes the players who have failed to open their game in a public race."""
    # Each removal changes the race, so the room is read again.
    while (room := find_rooms(conn, rooms.c.id == room_id, now)[0]).no_shows:
        leave(conn, room, room.no_shows[0])


def remove_racer(conn: Connection, room: Room, race: Race, racer: Racer) -> None:
    """Deletes a person's seat, as if they had never been in the race."""
    others = [each for each in race.people if each is not racer]
    if room.now < race.starts_at:
        assign_seats(conn, room, race.id, [each.player_id for each in others if each.player_id])
        return
    _close_game(conn, racer, room.now)
    conn.execute(delete(racers).filter_by(race_id=race.id, seat=racer.seat))
    set_end(conn, race, _projected_end(race, others, room.now))
    if room.is_public and len(others) == 1:
        _add_bot_for(conn, room, race, others[0], racer.seat)


def free_unused_seat(conn: Connection, room: Room, player_id: int) -> bool:
    """Deletes the player's seat if they have not opened their game. Returns whether it did."""
    race = room.unfinished_race
    if race and (racer := race.racer(player_id)) and racer.state == RacerState.ABSENT:
        remove_racer(conn, room, race, racer)
        return True
    return False


def give_up(conn: Connection, room: Room, player_id: int) -> None:
    """Marks the player as having given up a running race, so that it can end without them."""
    race = room.unfinished_race
    racer = race.racer(player_id) if race and room.now >= race.starts_at else None
    if race and racer and racer.state in (RacerState.PLAYING, RacerState.ABSENT):
        _close_game(conn, racer, room.now)
        update_racer(conn, race, racer._replace(state=RacerState.GAVE_UP.value), room.now)


def leave(conn: Connection, room: Room, player_id: int) -> None:
    """Removes a player who chose to leave the room. They keep their match points."""
    if not free_unused_seat(conn, room, player_id):
        give_up(conn, room, player_id)
    room_members.remove(conn, room.id, player_id)


def kick(conn: Connection, room: Room, player_id: int) -> None:
    """Removes a player from the room and from an unfinished race, and cancels their match points.

    A race or match that is already decided is not changed.
    """
    if (race := room.race) and room.is_undecided:
        forfeit_points(conn, room.id, race, player_id)
        racer = race.racer(player_id)
        # Keep a winner's seat, because the places of later winners depend on it.
        if racer and not racer.place and room.phase.is_racing:
            remove_racer(conn, room, race, racer)
    room_members.remove(conn, room.id, player_id)


def update_racer(
    conn: Connection, race: Race, racer: Racer, now: datetime, **values: object
) -> None:
    """Stores a racer's new state and any extra column `values`, and recomputes the end time."""
    this_racer = update(racers).filter_by(race_id=race.id, seat=racer.seat)
    conn.execute(this_racer.values(state=racer.state, won_at=racer.won_at, **values))
    people = [racer if each.seat == racer.seat else each for each in race.people]
    set_end(conn, race, _projected_end(race, people, now))


def set_end(conn: Connection, race: Race, moment: datetime) -> None:
    """Sets the race's end time. Its games close then, and its deal's solutions become available."""
    conn.execute(update(races).filter_by(id=race.id).values(ends_at=moment))
    conn.execute(update(deals).filter_by(id=race.deal_id).values(sealed_until=moment))


def _add_racers(conn: Connection, race_id: int, entrants: Mapping[int, Entrant]) -> None:
    """Inserts a row for each seat: a person starts as absent, and a bot with its planned game."""
    row = conn.execute(select(deals).join(races).where(races.c.id == race_id)).mappings().one()
    deal = deal_from_row(row)
    line = parse_line(row["winning_line"])

    def columns_of(entrant: Entrant) -> dict[str, object]:
        if isinstance(entrant, int):
            state = RacerState.ABSENT.value
            return {"state": state, "player_id": entrant, "bot": None, "run": None}
        run = plan_run(deal, line, Bot.from_id(entrant))
        return {"state": RacerState.PLAYING.value, "player_id": None, "bot": entrant, "run": run}

    conn.execute(
        insert(racers).values(race_id=race_id, shape=deal.variant.full_shape, moves=0, version=0),
        [{"seat": seat, **columns_of(entrant)} for seat, entrant in entrants.items()],
    )


def _add_bot_for(conn: Connection, room: Room, race: Race, alone: Racer, seat: int) -> None:
    """Adds a bot to race the only person left in a public race, unless that person has finished."""
    if alone.player_id is None or alone.state in (RacerState.WON, RacerState.GAVE_UP):
        return
    strength_of = strength_at_start if alone.game else next_strength
    bot = Bot(strength_of(conn, alone.player_id), 1).id
    set_bots(conn, room, [bot])
    _add_racers(conn, race.id, {seat: bot})


def _close_game(conn: Connection, racer: Racer, now: datetime) -> None:
    conn.execute(update(games).filter_by(public_id=racer.game).values(closes_at=now))


def _projected_end(race: Race, people: Sequence[Racer], now: datetime) -> datetime:
    """Returns when the race will end if no person's state changes again."""
    if now >= race.ends_at:
        return race.ends_at
    states = {each.state for each in people}
    if RacerState.PLAYING in states:
        after_wins = (each.won_at + WAIT_AFTER_WIN for each in people if each.won_at)
        return min([race.starts_at + TIME_LIMIT, *after_wins])
    if RacerState.ABSENT in states:
        return max(now, race.starts_at + WAIT_FOR_ABSENT)
    return now
