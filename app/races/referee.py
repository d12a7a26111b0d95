"""Runs a race: starts each racer's game, records progress and wins, and ends the race."""

import json

from sqlalchemy import Connection, bindparam, select, update

from app.clock import Clock
from app.engine.messages import Message
from app.engine.steps import count_moves
from app.errors import Code, Problem
from app.games.game import Game
from app.games.service import add_game, load_game
from app.races import ladder, seating
from app.races.room import has_game, lock_rooms
from app.races.service import Rooms
from app.races.standings import standings
from app.races.state import TIME_LIMIT, Phase, RacerState
from app.races.tables import racers, races, rooms
from app.races.view import progress_of
from app.web.pubsub import PubSub

# Built once, because these statements run on every step of a race.
_STORE_PROGRESS = (
    update(racers)
    .where(racers.c.game_id == bindparam("game"))
    .returning(racers.c.seat, racers.c.race_id)
)
_ROOM_OF_RACE = (
    select(rooms.c.code, races.c.round).join(races).where(races.c.id == bindparam("race"))
)


class Referee:
    def __init__(self, clock: Clock, rooms: Rooms, pubsub: PubSub) -> None:
        self._clock = clock
        self._rooms = rooms
        self._pubsub = pubsub

    def start_game(self, code: str, player_id: int) -> tuple[Game, bool]:
        """Returns the racer's game, creating it if needed, and whether it was created.

        No game is created before the race starts, so the deal cannot be seen early.
        """
        with self._rooms.transaction(code, player_id) as (conn, room):
            race = room.race
            if race is None or room.now < race.starts_at:
                raise Problem(Code.NOT_STARTED, Message("The race has not started yet."))
            racer = race.racer(player_id)
            if racer and racer.game:
                return load_game(conn, player_id, racer.game), False
            if room.phase is Phase.FINISHED:
                raise Problem(Code.FINISHED, Message("This race is over. Stay for the rematch."))
            if racer is None or racer.state != RacerState.ABSENT:
                detail = Message("This race began without you. Stay for the next.")
                raise Problem(Code.NOT_ALLOWED, detail)
            closes_at = race.starts_at + TIME_LIMIT
            game = add_game(conn, player_id, race.deal_id, room.now, "race", closes_at=closes_at)
            playing = racer._replace(state=RacerState.PLAYING.value)
            seating.update_racer(conn, race, playing, room.now, game_id=game.id)
            if room.is_public:
                ladder.record_start(conn, player_id)
                seating.remove_no_shows(conn, room.id, room.now)
            return load_game(conn, player_id, game.public_id), True

    def record_progress(self, conn: Connection, game: Game) -> None:
        """Stores a racer's progress or win, and publishes it when the transaction commits."""
        if game.mode != "race":
            return
        if game.position.is_won:
            self._record_win(conn, game)
            return
        shape, moves = game.position.shape, count_moves(game.line)
        counts = {"game": game.id, "shape": shape, "moves": moves, "version": game.version}
        if racer := conn.execute(_STORE_PROGRESS, counts).first():
            room = conn.execute(_ROOM_OF_RACE, {"race": racer.race_id}).one()
            progress = progress_of(
                game.position.deal.variant, racer.seat, game.version, shape, moves
            )
            message = {"type": "progress", "round": room.round, **dict(progress)}
            self._pubsub.publish(conn, room.code, json.dumps(message))

    def give_up(self, code: str, player_id: int) -> None:
        with self._rooms.transaction(code, player_id) as (conn, room):
            room.require_member(player_id)
            seating.give_up(conn, room, player_id)

    def end_race(self, code: str, player_id: int) -> None:
        """Ends a running race now, or cancels one that is still counting down."""
        with self._rooms.transaction(code) as (conn, room):
            if not room.can_end(player_id):
                room.require_host(player_id, Message("Only the host can end a race."))
            if room.race and room.phase is Phase.COUNTDOWN:
                seating.cancel_race(conn, room.race.id)
            elif room.race and room.phase is Phase.RUNNING:
                seating.set_end(conn, room.race, room.now)

    def end_match(self, code: str, player_id: int) -> None:
        """Ends a match (a series of races) early, by making the latest race its last."""
        with self._rooms.transaction(code) as (conn, room):
            room.require_host(player_id, Message("Only the host can end a match."))
            if race := room.race:
                this_race = update(races).filter_by(id=race.id)
                conn.execute(this_race.values(match_rounds=race.match_round))

    def _record_win(self, conn: Connection, game: Game) -> None:
        """Stores a win under the room's lock, so that simultaneous wins get different places."""
        for room in lock_rooms(conn, has_game(game.id), self._clock):
            race = room.race
            racer = next((each for each in room.standings if each.game == game.public_id), None)
            if race is None or racer is None:
                return
            # Never earlier than a stored win, so that the times agree with the places.
            won_at = max([game.updated_at, *(each.won_at for each in race.people if each.won_at)])
            place = 1 + sum(each.state == RacerState.WON for each in standings(race, won_at))
            winner = racer._replace(state=RacerState.WON.value, won_at=won_at)
            counts = {"shape": 0, "moves": count_moves(game.line), "version": game.version}
            seating.update_racer(conn, race, winner, room.now, place=place, **counts)
            if room.is_public and place == 1:
                ladder.record_win(conn, game.player_id)
            self._rooms.publish_change(conn, room)
