"""Steps and undo. Each is checked by the engine and committed before it is answered."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from anyio import to_thread
from sqlalchemy import Connection, bindparam, update

from app.clock import Clock
from app.db.database import Database
from app.db.shared_commits import SharedCommits
from app.engine.errors import IllegalMove
from app.engine.position import Position
from app.engine.rules import apply, replay, status
from app.engine.steps import Line, Step, count_moves, format_line
from app.errors import Code, Problem
from app.games.game import Game
from app.games.rows import last_played, load_game, lock_game_by_cookie
from app.games.tables import games
from app.games.view import view_of
from app.players.visitor import Visitor

LONGEST_LINE = 2000
_LONGEST_GAP = timedelta(seconds=60)  # a longer pause is a break, not thought
_SAVE = update(games).where(games.c.id == bindparam("game_id"))

OnStep = Callable[[Connection, Game], None]


class Games:
    """Each of `on_step` is told of every change, inside its transaction."""

    def __init__(self, database: Database, clock: Clock, on_step: Sequence[OnStep]) -> None:
        self._database = database
        self._clock = clock
        self._on_step = on_step
        self._commits = SharedCommits(database)

    def get(self, player_id: int | None, public_id: str) -> Game:
        with self._database.read() as conn:
            return load_game(conn, player_id, public_id)

    def history(self, player_id: int | None, limit: int, offset: int = 0) -> list[Game]:
        with self._database.read() as conn:
            return last_played(conn, player_id, limit=limit, offset=offset)

    async def take_step(self, visitor: Visitor, public_id: str, step: Step, version: int) -> Game:
        """Steps are nearly all of the site's load, so the usual one takes a short cut."""

        def in_a_shared_commit(conn: Connection) -> Game | None:
            game = lock_game_by_cookie(conn, visitor.token, public_id, self._clock())
            if game is None:
                return None
            try:
                position = self._position_after(game, step, version)
            except (Problem, IllegalMove):
                # Raised here, a refusal would undo the other steps of this commit.
                return None
            # A win takes further locks, for its result.
            return None if position.is_won else self._save(conn, game, (*game.line, step), position)

        def on_its_own() -> Game:
            player_id = visitor.player_id
            with self._database.write() as conn:
                game = load_game(conn, player_id, public_id, lock=True)
                position = self._position_after(game, step, version)
                return self._save(conn, game, (*game.line, step), position)

        return await self._commits.run(in_a_shared_commit) or await to_thread.run_sync(on_its_own)

    def undo(self, player_id: int | None, public_id: str, to: int | None, version: int) -> Game:
        with self._database.write() as conn:
            game = load_game(conn, player_id, public_id, lock=True)
            require_open(game, version, self._clock())
            if not game.line:
                raise IllegalMove("There is nothing to undo.")
            if to is not None and to >= len(game.line):
                raise IllegalMove(f"Undo only goes back: the line's length is {len(game.line)}.")
            return self.go_back(conn, game, len(game.line) - 1 if to is None else to)

    def restart(self, player_id: int | None, public_id: str) -> Game:
        with self._database.write() as conn:
            game = load_game(conn, player_id, public_id, lock=True)
            require_open(game, game.version, self._clock())
            return self.go_back(conn, game, 0) if game.line else game

    def go_back(self, conn: Connection, game: Game, length: int) -> Game:
        """Cuts the line of a game that this transaction has locked."""
        line = game.line[:length]
        return self._save(conn, game, line, replay(game.position.deal, line))

    def _position_after(self, game: Game, step: Step, version: int) -> Position:
        require_open(game, version, self._clock())
        if len(game.line) >= LONGEST_LINE:
            detail = f"A game can hold {LONGEST_LINE:,} steps. Undo some, or replay the deal."
            raise Problem(Code.LINE_TOO_LONG, detail)
        return apply(game.position, step)

    def _save(self, conn: Connection, before: Game, line: Line, position: Position) -> Game:
        now = self._clock()
        # Time starts with the first step, and never runs backwards when the clock is set.
        gap = now - before.updated_at if before.version else timedelta()
        gap = max(timedelta(), min(gap, _LONGEST_GAP))
        game = replace(
            before,
            line=line,
            position=position,
            status=status(position),
            version=before.version + 1,
            played_ms=before.played_ms + gap // timedelta(milliseconds=1),
            updated_at=now,
        )
        conn.execute(
            _SAVE,
            {
                "game_id": game.id,
                "line": format_line(line),
                "moves": count_moves(line),
                "status": game.status.value,
                "version": game.version,
                "played_ms": game.played_ms,
                "updated_at": now,
                "replaced_by": None,
                "won_at": now if position.is_won else None,
            },
        )
        for tell in self._on_step:
            tell(conn, game)
        return game


def require_open(game: Game, version: int, now: datetime) -> None:
    """Refuses a request that was meant for another position, or for a game that is over."""
    if version != game.version:
        raise Problem(Code.STALE, "The game has moved on since then.", game=view_of(game))
    if game.position.is_won:
        raise Problem(Code.FINISHED, "This game is already won.")
    if game.is_closed(now):
        raise Problem(Code.FINISHED, "Your race is over, so this game takes no more steps.")


def require_unsealed(game: Game, now: datetime) -> None:
    if game.is_sealed(now):
        until = "the race ends" if game.mode == "race" else "its day closes"
        raise Problem(Code.SEALED, f"This deal is sealed until {until}. Try again then.")
