"""The one path that every change to a game takes, and what a Replay starts."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from anyio import to_thread
from sqlalchemy import Connection

from app.challenges import service as challenges
from app.clock import Clock
from app.daily.service import Attempts, Daily, daily_of
from app.db.database import Database
from app.db.group_commit import GroupCommit, WouldWait
from app.errors import Problem
from app.games import service as games
from app.games.allowed import replays_in_place, require
from app.games.changes import apply_changes
from app.games.game import Change, Game, Undo
from app.games.help import passes_on_typed
from app.games.schemas import GameView, view_of
from app.games.service import Cookie, Owner
from app.players.service import lock_player
from app.players.visitor import Visitor
from app.puzzles.service import Puzzles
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
        # A win locks rows that other players share, for its result and its place.
        self._group = GroupCommit[Game](database, ends_group=lambda game: game.position.is_won)

    def game(self, player_id: int | None, game_id: str) -> Game:
        with self._database.read() as conn:
            return games.load_game(conn, player_id, game_id)

    def play(
        self, conn: Connection, owner: Owner, game_id: str, version: int, changes: Sequence[Change]
    ) -> Game:
        """Applies a player's changes, all or none, with everything that follows from them."""
        game = games.lock_game(conn, owner, game_id)
        if game.in_hand:
            game = self._attempts.begin(conn, game)
        game = apply_changes(conn, game, version, changes, self._clock())
        self._attempts.record_result(conn, game)
        self._referee.record_progress(conn, game)  # and publishes it, once this commits
        return game

    async def submit(
        self, visitor: Visitor, game_id: str, version: int, changes: Sequence[Change]
    ) -> GameView:
        """Plays the changes and commits them: in a group, or alone if the game is busy."""

        def in_a_group(conn: Connection) -> Game:
            return self.play(conn, Cookie(visitor.token, self._clock()), game_id, version, changes)

        def alone() -> Game:
            # A game in hand and a puzzle come this way, as both need their player's lock.
            player_id = self._owner_of(game_id, visitor)
            end = self._puzzles.judge(player_id, game_id, version, changes)
            with self._as_locked(player_id) as conn:
                game = self.play(conn, player_id, game_id, version, changes)
                return self._puzzles.record_end(conn, game, end) if end else game

        try:
            game = await self._group.run(in_a_group)
        except WouldWait:
            game = await to_thread.run_sync(alone)
        return view_of(game, self._clock())

    def replay(
        self, player_id: int | None, game_id: str, request_key: str | None
    ) -> tuple[Game, bool]:
        """The game to start the deal again in, and whether it is a new one."""
        if player_id:
            self._limits.enforce(NEW_GAMES, player_id)
        with self._as_locked(player_id) as conn:
            now = self._clock()
            game = games.lock_game(conn, player_id, game_id)
            require("replay", game, now)
            if replays_in_place(game, now):
                if game.line:
                    game = self.play(conn, player_id, game_id, game.version, [Undo(0)])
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

    def add_another_game(
        self, conn: Connection, game: Game, daily: Daily | None, public_id: str | None = None
    ) -> Game:
        """A locked player's new game on the deal, which counts for the same challenges."""
        if daily:
            new = self._attempts.add(conn, game.player_id, daily, public_id=public_id)
        else:
            typed = passes_on_typed(conn, game.id)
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

    def _owner_of(self, game_id: str, visitor: Visitor) -> int | None:
        """The cookie's player if the game is theirs, whomever the request was meant for.

        So a table that was opened as a guest plays on after a sign-in.
        """
        if visit := visitor.browsers_visit:
            with self._database.read() as conn, suppress(Problem):
                return games.load_game(conn, visit.player.id, game_id).player_id
        return visitor.player_id

    @contextmanager
    def _as_locked(self, player_id: int | None) -> Iterator[Connection]:
        """A transaction in which the player is locked, if there is one."""
        with self._database.write() as conn:
            if player_id:
                lock_player(conn, player_id)
            yield conn
