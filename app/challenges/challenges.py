"""Sending a challenge, and taking one."""

from sqlalchemy import select

from app.challenges.rows import load_challenge
from app.challenges.tables import challenges, takers
from app.challenges.view import ChallengeView, view_of_challenge
from app.clock import Clock
from app.daily.attempts import Attempts
from app.daily.dailies import find_daily
from app.db.database import Database, upsert
from app.engine.variants import VARIANTS
from app.errors import Code, Problem
from app.games.game import Game
from app.games.play import require_unsealed
from app.games.rows import add_game, game_to_continue, load_game
from app.games.tables import games
from app.players.players import lock_player
from app.web.codes import LONG, new_code

MOST_TAKERS = 100


class Challenges:
    def __init__(self, database: Database, clock: Clock, attempts: Attempts) -> None:
        self._database = database
        self._clock = clock
        self._attempts = attempts

    def send(self, player_id: int | None, public_id: str) -> str:
        """The code of the game's challenge. A game has one, however often it is asked for."""
        with self._database.write() as conn:
            now = self._clock()
            game = load_game(conn, player_id, public_id)
            if not game.position.is_won:
                raise Problem(Code.NOT_ALLOWED, "Win the game first: a challenge is a win to beat.")
            if game.mode == "race":
                require_unsealed(game, now)
            lock_player(conn, game.player_id)
            row = upsert(conn, challenges).values(
                code=new_code(LONG), game_id=game.id, created_at=now
            )
            conn.execute(row.on_conflict_do_nothing(index_elements=["game_id"]))
            code: str = conn.execute(
                select(challenges.c.code).filter_by(game_id=game.id)
            ).scalar_one()
            return code

    def view(self, code: str, player_id: int | None) -> ChallengeView:
        with self._database.read() as conn:
            return view_of_challenge(conn, load_challenge(conn, code), player_id)

    def take(self, code: str, player_id: int) -> tuple[Game, bool]:
        """The player's last game on the deal, or else a new one; and whether it is new."""
        with self._database.write() as conn:
            lock_player(conn, player_id)
            now = self._clock()
            locking = select(challenges.c.id).filter_by(code=code).with_for_update(key_share=True)
            conn.execute(locking)
            challenge = load_challenge(conn, code)
            if player_id != challenge.sender_id and not takers.has(conn, challenge.id, player_id):
                if len(takers.members(conn, challenge.id)) >= MOST_TAKERS:
                    raise Problem(
                        Code.FULL, f"{MOST_TAKERS} players have taken this challenge already."
                    )
                takers.add(conn, challenge.id, player_id, now)
            variant = VARIANTS[challenge.variant]
            daily = find_daily(conn, variant, challenge.day) if challenge.day else None
            if daily is None:
                resumable = (games.c.deal_id == challenge.deal_id, games.c.mode != "race")
                if game := game_to_continue(conn, player_id, *resumable, or_untouched=True):
                    return game, False
                return add_game(conn, player_id, challenge.deal_id, now), True
        # A daily is opened as the daily, so that a win there counts and its seal holds.
        return self._attempts.resume_or_start(player_id, daily)
