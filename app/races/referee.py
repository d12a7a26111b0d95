"""A race under way: who is at the table, how far each is, and when it is over."""

import json

from sqlalchemy import Connection, bindparam, select, update

from app.clock import Clock
from app.db.database import Database
from app.engine.steps import count_moves
from app.errors import Code, Problem
from app.games.game import Game
from app.games.service import add_game, load_game, lock_games
from app.players.service import lock_player
from app.races.schemas import progress_of
from app.races.service import Rooms
from app.races.state import (
    TIME_LIMIT,
    Phase,
    RacerState,
    Room,
    change_state,
    latest_race,
    phase_of,
    room_of_game,
    withdraw,
)
from app.races.tables import racers, races, room_members, rooms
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
                phase = phase_of(race, now)
                if race is None or phase is Phase.COUNTDOWN:
                    raise Problem(Code.NOT_STARTED, "The race has not started yet.")
                racer = race.racer(player_id)
                if racer and racer.game:
                    return load_game(conn, player_id, racer.game), False
                if phase is Phase.FINISHED:
                    raise Problem(Code.FINISHED, "This race is over. Stay for the rematch.")
                if racer is None or not room_members.has(conn, room.id, player_id):
                    raise Problem(
                        Code.NOT_ALLOWED, "This race began without you. Stay for the next."
                    )
                closes_at = race.starts_at + TIME_LIMIT
                game = add_game(conn, player_id, race.deal_id, now, "race", closes_at=closes_at)
                change_state(conn, race, racer, RacerState.PLAYING, now, game_id=game.id)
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
        with self._database.write() as conn:
            self._withdraw(conn, code, player_id)

    def leave(self, code: str, player_id: int) -> None:
        with self._database.write() as conn:
            room_members.remove(conn, self._withdraw(conn, code, player_id).id, player_id)

    def _withdraw(self, conn: Connection, code: str, player_id: int) -> Room:
        lock_player(conn, player_id)
        lock_games(conn, player_id)
        with self._rooms.changing(conn, code) as room:
            if not room_members.has(conn, room.id, player_id):
                raise Problem(Code.NOT_ALLOWED, "You are not in this room.")
            withdraw(conn, room.id, player_id, self._clock())
            return room

    def _record_win(self, conn: Connection, game: Game) -> None:
        """Wins take turns at the room's lock, so two in one instant get different places."""
        found = room_of_game(conn, game.id, game.updated_at)
        if found is None:
            return
        with self._rooms.changing(conn, found.code) as room:
            race = latest_race(conn, room.id)
            seats = {racer.game: racer for racer in race.racers} if race else {}
            racer = seats.get(game.public_id)
            if race and racer:
                earlier = [each.won_at for each in race.racers if each.won_at]
                change_state(
                    conn,
                    race,
                    racer,
                    RacerState.WON,
                    self._clock(),
                    shape=0,
                    moves=count_moves(game.line),
                    version=game.version,
                    place=len(earlier) + 1,
                    won_at=max([game.updated_at, *earlier]),
                )
