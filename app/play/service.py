"""Applies and commits every change (step or undo) to a game, and restarts deals for Replay.

A *locked* game or player is one whose row the caller has locked in this transaction.
"""

from collections.abc import Sequence
from contextlib import suppress

from fastapi.concurrency import run_in_threadpool
from sqlalchemy import Connection

from app.challenges import service as challenges
from app.clock import Clock
from app.daily.attempts import Attempts
from app.daily.service import Daily, daily_of
from app.db.database import Database
from app.db.group_commit import GroupCommit
from app.drills.service import schedule_drill
from app.engine.messages import Message
from app.errors import Code, Problem
from app.games import service as games
from app.games.allowed import replays_in_place, require
from app.games.changes import apply_changes
from app.games.game import Change, Game, Undo
from app.games.help import inherits_typed_flag
from app.players.visitor import Visitor
from app.puzzles.service import Puzzles, Verdict, record_verdict
from app.races.referee import Referee
from app.web.rate_limits import NEW_GAMES, RateLimits


class Play:
    def __init__(
        self,
        database: Database,
        clock: Clock,
        attempts: Attempts,
        referee: Referee,
        puzzles: Puzzles,
        limits: RateLimits,
    ) -> None:
        self._database = database
        self._clock = clock
        self._attempts = attempts
        self._referee = referee
        self._puzzles = puzzles
        self._limits = limits
        self._group = GroupCommit[Game | None](database)

    def game(self, player_id: int | None, game_id: str) -> Game:
        with self._database.read() as conn:
            return games.load_game(conn, player_id, game_id)

    def play(
        self,
        conn: Connection,
        game: Game,
        version: int,
        changes: Sequence[Change],
        verdict: Verdict = None,
    ) -> Game:
        """Applies a batch of changes to a locked game and saves it, or raises if any is refused.

        `verdict` is the outcome of these changes for a puzzle, from `Puzzles.judge`.
        """
        if game.in_hand:  # prefetched for offline play, and not yet started
            game = self._attempts.begin(conn, game)
        return self._save(conn, apply_changes(game, version, changes, self._clock()), verdict)

    def _save(self, conn: Connection, game: Game, verdict: Verdict = None) -> Game:
        """Saves a changed game, and updates its puzzle, drill, daily result or race."""
        games.save_game(conn, game)
        game = record_verdict(conn, game, verdict)
        game = schedule_drill(conn, game)
        self._attempts.record_result(conn, game)
        self._referee.record_progress(conn, game)  # published to the race's room on commit
        return game

    async def submit(
        self, visitor: Visitor, game_id: str, version: int, changes: Sequence[Change]
    ) -> Game:
        """Applies and commits a batch of changes, in a group commit with others if possible.

        A batch that might have to wait falls back to a transaction of its own.
        """

        def play_in_group(conn: Connection) -> Game | None:
            game = games.try_lock_game(conn, visitor.token, game_id, self._clock())
            if game is None:
                return None
            game = apply_changes(game, version, changes, self._clock())
            # A win locks shared rows, such as leaderboard counts, which could stall the group.
            return None if game.position.is_won else self._save(conn, game)

        def play_alone() -> Game:
            try:
                return self._submit_alone(visitor.cookie_player_id, game_id, version, changes)
            except Problem as problem:
                # The X-Meant-For header names the player that the page expects. Checking it only
                # after a 404 lets a guest's open game continue after they sign in.
                if problem.code is Code.NOT_FOUND:
                    visitor.require_meant_for()
                raise

        return await self._group.run(play_in_group) or await run_in_threadpool(play_alone)

    def _submit_alone(
        self, player_id: int | None, game_id: str, version: int, changes: Sequence[Change]
    ) -> Game:
        with self._database.write() as conn:
            game = games.lock_game(conn, player_id, game_id)
            if not game.is_open_puzzle:
                return self.play(conn, game, version, changes)
        # Judging a puzzle's steps is a search, so it must happen outside the transaction.
        verdict = self._puzzles.judge(game, version, changes)
        with self._database.write() as conn:
            game = games.lock_game(conn, player_id, game_id)
            return self.play(conn, game, version, changes, verdict)

    def replay(
        self, player_id: int | None, game_id: str, request_key: str | None
    ) -> tuple[Game, bool]:
        """Restarts the deal. Returns the game to play, and whether this call created it.

        `request_key` is an idempotency key: a retry returns the game that the first request
        created.
        """
        if player_id:
            self._limits.enforce(NEW_GAMES, player_id)
        with self._database.write() as conn:
            now = self._clock()
            game = games.lock_game(conn, player_id, game_id)
            require("replay", game, now)
            if replays_in_place(game, now):
                if game.line:
                    game = self.play(conn, game, game.version, [Undo(0)])
                return game, False
            new_id = request_key and games.id_for_request(game, request_key)
            if new_id:
                with suppress(Problem):
                    return games.load_game(conn, player_id, new_id), False
            if game.puzzle:
                return self._puzzles.try_again(conn, game, new_id), True
            new = self.add_another_game(conn, game, daily_of(conn, game), new_id)
            games.mark_replaced(conn, game, new)
            return new, True

    def replay_as(
        self, player_id: int | None, game_id: str, new_id: str, *, replaces: bool
    ) -> bool:
        """Restarts the deal under an id that the client chose. Returns False if that id exists."""
        if player_id:
            self._limits.enforce(NEW_GAMES, player_id)
        with self._database.write() as conn:
            now = self._clock()
            game = games.lock_game(conn, player_id, game_id)
            if games.id_exists(conn, new_id):
                return False
            require("replay", game, now)
            if game.puzzle or replays_in_place(game, now):
                detail = Message(
                    "A puzzle, or a race that is still on, cannot be replayed this way."
                )
                raise Problem(Code.BAD_REQUEST, detail)
            new = self.add_another_game(conn, game, daily_of(conn, game), new_id)
            if replaces:
                games.mark_replaced(conn, game, new)
            return True

    def add_another_game(
        self, conn: Connection, game: Game, daily: Daily | None, public_id: str | None = None
    ) -> Game:
        """Adds a game on the same deal for a locked player. It counts for the same challenges."""
        if daily:
            new = self._attempts.add(conn, game.player_id, daily, public_id)
        else:
            typed = inherits_typed_flag(conn, game.id)
            new = games.add_game(
                conn,
                game.player_id,
                game.deal_id,
                self._clock(),
                public_id=public_id,
                typed=typed,
            )
        challenges.copy_challenges(conn, game, new)
        return new
