"""A race under way: who is at the table, how far each is, and when it is over."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, bindparam, select, update

from app.clock import Clock
from app.db.database import Database
from app.engine.messages import Message
from app.engine.steps import count_moves
from app.errors import Code, Problem
from app.games.game import Game
from app.games.service import add_game, load_game, lock_games
from app.players.service import lock_player
from app.races import ladder
from app.races.seating import call_off, change_racer, drop_no_shows, end_at, leave, withdraw
from app.races.service import Rooms, remove_member, require_host, require_member
from app.races.standings import forfeit_points, standings
from app.races.state import (
    TIME_LIMIT,
    Phase,
    RacerState,
    Room,
    is_racing,
    latest_race,
    phase_of,
    room_of_game,
)
from app.races.tables import racers, races, rooms
from app.races.view import Snapshot, progress_of
from app.web.pubsub import PubSub

_NOTE_PROGRESS = (
    update(racers)
    .where(racers.c.game_id == bindparam("game"))
    .returning(racers.c.seat, racers.c.race_id)
)
_ROOM_OF_RACE = (
    select(rooms.c.code, races.c.round).join(races).where(races.c.id == bindparam("race"))
)


class Referee:
    def __init__(self, database: Database, clock: Clock, rooms: Rooms, pubsub: PubSub) -> None:
        self._database = database
        self._clock = clock
        self._rooms = rooms
        self._pubsub = pubsub

    def seat(self, code: str, player_id: int) -> tuple[Game, bool]:
        """The racer's game, and whether it is new. Before the start there is none to leak."""
        with self._database.write() as conn:
            lock_player(conn, player_id)
            with self._rooms.changing(conn, code) as room:
                now = self._clock()
                race = latest_race(conn, room.id)
                phase = phase_of(room, race, now)
                if race is None or now < race.starts_at:
                    raise Problem(Code.NOT_STARTED, Message("The race has not started yet."))
                racer = race.racer(player_id)
                if racer and racer.game:
                    return load_game(conn, player_id, racer.game), False
                if phase is Phase.FINISHED:
                    raise Problem(
                        Code.FINISHED, Message("This race is over. Stay for the rematch.")
                    )
                if racer is None or racer.state != RacerState.ABSENT:
                    raise Problem(
                        Code.NOT_ALLOWED, Message("This race began without you. Stay for the next.")
                    )
                closes_at = race.starts_at + TIME_LIMIT
                game = add_game(conn, player_id, race.deal_id, now, "race", closes_at=closes_at)
                seated = racer._replace(state=RacerState.PLAYING.value)
                change_racer(conn, race, seated, now, game_id=game.id)
                if room.is_public:
                    ladder.record_start(conn, player_id)
                    drop_no_shows(conn, room, now)
                return load_game(conn, player_id, game.public_id), True

    def record_progress(self, conn: Connection, game: Game) -> None:
        """Stores a racer's progress or win, and publishes it to the room if the change commits."""
        if game.mode != "race":
            return
        if game.position.is_won:
            self._record_win(conn, game)
            return
        shape, moves = game.position.shape, count_moves(game.line)
        counts = {"game": game.id, "shape": shape, "moves": moves, "version": game.version}
        if racer := conn.execute(_NOTE_PROGRESS, counts).first():
            room = conn.execute(_ROOM_OF_RACE, {"race": racer.race_id}).one()
            progress = progress_of(
                game.position.deal.variant, racer.seat, game.version, shape, moves
            )
            message = {"type": "progress", "round": room.round, **dict(progress)}
            self._pubsub.publish(conn, room.code, json.dumps(message))

    def give_up(self, code: str, player_id: int) -> None:
        with self._changing_for(code, player_id) as (conn, room):
            require_member(conn, room, player_id)
            withdraw(conn, room, player_id, self._clock(), is_leaving=False)

    def leave(self, code: str, player_id: int) -> None:
        with self._changing_for(code, player_id) as (conn, room):
            require_member(conn, room, player_id)
            leave(conn, room, player_id, self._clock())

    def remove(self, code: str, host_id: int, member_id: str) -> None:
        """Someone who is here is shut out for good. Someone who is away may join again."""
        people = {str(person.id): person for person in self._rooms.read(code).people}
        person = people.get(member_id)
        with self._changing_for(code, person.player_id if person else host_id) as (conn, room):
            snapshot = self._rooms.snapshot(conn, room)
            require_host(snapshot, host_id, Message("Only the host can remove someone."))
            if member_id in room.bots:
                _remove_bot(conn, snapshot, member_id)
                return
            if person is None or not snapshot.has(person.player_id):
                raise Problem(Code.NOT_FOUND, Message("That player is no longer in the room."))
            if not snapshot.can_remove(host_id, person):
                detail = Message("That player can be removed after two minutes away.")
                raise Problem(Code.NOT_ALLOWED, detail)
            shuts_out = person.player_id != host_id and not person.is_away(snapshot.now)
            remove_member(conn, snapshot, person.player_id, shuts_out=shuts_out)

    def end(self, code: str, player_id: int) -> None:
        """Ends the race as it stands, or calls it off if it has not begun."""
        with self._database.write() as conn, self._rooms.changing(conn, code) as room:
            snapshot = self._rooms.snapshot(conn, room)
            if not snapshot.can_end(player_id):
                require_host(snapshot, player_id, Message("Only the host can end a race."))
            if snapshot.race and snapshot.phase is Phase.COUNTDOWN:
                call_off(conn, snapshot.race.id)
            elif snapshot.race and snapshot.phase is Phase.RUNNING:
                end_at(conn, snapshot.race, snapshot.now)

    @contextmanager
    def _changing_for(self, code: str, player_id: int) -> Iterator[tuple[Connection, Room]]:
        """A transaction in which the player, their games and the room are locked."""
        with self._database.write() as conn:
            lock_player(conn, player_id)
            lock_games(conn, player_id)
            with self._rooms.changing(conn, code) as room:
                yield conn, room

    def _record_win(self, conn: Connection, game: Game) -> None:
        """Wins take turns at the room's lock, so two in one instant get different places."""
        found = room_of_game(conn, game.id, game.updated_at)
        if found is None:
            return
        with self._rooms.changing(conn, found.code) as room:
            race = latest_race(conn, room.id)
            seats = {racer.game: racer for racer in race.racers} if race else {}
            racer = seats.get(game.public_id)
            if race is None or racer is None:
                return
            won_at = max([game.updated_at, *(each.won_at for each in race.people if each.won_at)])
            place = 1 + sum(each.state == RacerState.WON for each in standings(race, won_at))
            winner = racer._replace(state=RacerState.WON.value, won_at=won_at)
            counts = {"shape": 0, "moves": count_moves(game.line), "version": game.version}
            change_racer(conn, race, winner, self._clock(), place=place, **counts)
            if room.is_public and place == 1:
                ladder.record_win(conn, game.player_id)


def _remove_bot(conn: Connection, snapshot: Snapshot, bot_id: str) -> None:
    if is_racing(snapshot.phase):
        raise Problem(
            Code.NOT_ALLOWED, Message("A race is on. Remove the computer rival after it.")
        )
    if snapshot.race and snapshot.is_undecided:
        forfeit_points(conn, snapshot.room.id, snapshot.race, bot_id)
    others = [bot for bot in snapshot.room.bots if bot != bot_id]
    conn.execute(update(rooms).filter_by(id=snapshot.room.id).values(bots=others))
