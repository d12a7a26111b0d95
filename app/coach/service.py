"""Hints, the guard (a warning once a game is lost), rewind and "Try from here".

Each is recorded as help, which marks later wins on the deal as assisted. While a deal is *sealed*
(its daily or race is in progress), nothing may reveal its shortest solution.
"""

from contextlib import suppress

from sqlalchemy import Connection, bindparam, select, update

from app.clock import Clock
from app.coach.reasons import reason_for
from app.coach.schemas import Hint, Verdict
from app.daily.attempts import Attempts
from app.db.database import Database
from app.deals.tables import deals
from app.engine.errors import IllegalMove
from app.engine.messages import Message
from app.engine.steps import format_line, parse_line
from app.errors import Problem
from app.games.allowed import Request, is_allowed, require
from app.games.changes import require_version
from app.games.game import Game, Undo
from app.games.help import helping
from app.games.schemas import why_in
from app.games.service import load_game, start_from_line
from app.games.tables import games
from app.languages import say
from app.losses.schemas import Why
from app.play.service import Play
from app.search import jobs
from app.search.jobs import Solution
from app.search.service import Searches, TimedOut
from app.solver.why import Loss
from app.web.rate_limits import NEW_GAMES, RateLimits
from app.web.sentence_parts import say_in_parts

_SHORTEST_SECONDS = 0.06  # how long a hint may search for a shortest solution
_TIMEOUT_MESSAGE = Message("The way back could not be found in time.")
_THE_GAME = games.c.id == bindparam("game_id")
_SAVE = update(games).where(_THE_GAME)
_STORED_LINES = (
    select(*games.c["hint_line", "hint_shortest_from"], *deals.c["par_line", "winning_line"])
    .join_from(games, deals)
    .where(_THE_GAME)
)


class Coach:
    """Each method runs its search outside any transaction, and then records the help."""

    def __init__(
        self,
        database: Database,
        clock: Clock,
        searches: Searches,
        limits: RateLimits,
        play: Play,
        attempts: Attempts,
    ) -> None:
        self._database = database
        self._clock = clock
        self._searches = searches
        self._limits = limits
        self._play = play
        self._attempts = attempts

    def hint(self, player_id: int | None, public_id: str, version: int) -> Hint:
        """Returns the next step of a solution. On a sealed deal, it need not be a short one."""
        game = self._checked("hint", self._play.game(player_id, public_id), version)
        is_sealed = not is_allowed("review", game, self._clock())
        stored = self._stored_solution(game, is_sealed=is_sealed)
        try:
            solution = self._best_solution(game, stored, is_sealed=is_sealed)
        except TimedOut:
            return Hint(status="unknown")
        with helping(self._database, game, self._clock()) as conn:
            self._reload_and_check("hint", conn, game)
            if solution is None:
                return Hint(status="none")
            if solution != stored:
                _save_solution(conn, game, solution)
        reason = reason_for(game.position, solution.steps)
        return Hint(
            status="step",
            step=str(solution.steps[0]),
            reason=say(reason),
            reason_parts=say_in_parts(reason),
            shortest=solution.is_shortest,
        )

    def guard(self, player_id: int | None, public_id: str, version: int) -> Verdict:
        """Says whether the game can be won, even if more steps arrive during the search."""
        game = self._checked("guard", self._play.game(player_id, public_id), version)
        try:
            loss = None if self._stored_solution(game, is_sealed=False) else self._find_loss(game)
        except TimedOut:
            return Verdict(status="unknown")
        with helping(self._database, game, self._clock()):
            if loss is None:
                return Verdict(status="winnable")
            return Verdict(status="lost", why=why_in(game, loss))

    def rewind(
        self, player_id: int | None, public_id: str, version: int
    ) -> tuple[Game, Why | None]:
        """Undoes to the last position that could be won, which may be this one."""
        game = self._checked("rewind", self._play.game(player_id, public_id), version)
        loss = self._find_loss(game)
        with helping(self._database, game, self._clock()) as conn:
            game = self._reload_and_check("rewind", conn, game)
            if loss is None:
                return game, None
            rewound = self._play.play(conn, game.with_lost_line(), version, [Undo(loss.at)])
        return rewound, why_in(game, loss)

    def try_from(
        self, player_id: int | None, public_id: str, length: int, version: int | None
    ) -> Game:
        """Starts a new game with the first `length` steps of this one already played."""
        if player_id:
            self._limits.enforce(NEW_GAMES, player_id)
        game = self._play.game(player_id, public_id)
        self._checked("review", game, game.version if version is None else version)
        require("branch", game, self._clock())
        if length > len(game.line):
            raise IllegalMove(
                Message(
                    "That is past the end: the line's length is {length}.", length=len(game.line)
                )
            )
        if length == len(game.line) and game.position.is_won:
            raise IllegalMove(Message("The game is won there, so nothing is left to try."))
        with helping(self._database, game, self._clock()) as conn:
            new = self._play.add_another_game(
                conn, game, self._attempts.daily_awaiting_result(conn, game)
            )
            return start_from_line(conn, new, game.line[:length])

    def _find_loss(self, game: Game) -> Loss | None:
        with self._searches.for_player(game.player_id, _TIMEOUT_MESSAGE) as pool:
            return pool.run(jobs.loss_along, game.position.deal, game.line)

    def _checked(self, action: Request, game: Game, version: int) -> Game:
        """Returns the game, or raises if the version is stale or the request is not allowed."""
        require_version(game, version, self._clock())
        require(action, game, self._clock())
        return game

    def _reload_and_check(self, action: Request, conn: Connection, game: Game) -> Game:
        """Reloads the game, and raises if it changed during the search."""
        return self._checked(action, load_game(conn, game.player_id, game.public_id), game.version)

    def _best_solution(
        self, game: Game, stored: Solution | None, *, is_sealed: bool
    ) -> Solution | None:
        """Returns the solution for a hint to follow, or None if the game is lost.

        A stored solution is replaced only by a shortest one, so that hints cannot go in circles.
        """
        if stored is None:
            return self._solve(game, 0 if is_sealed else _SHORTEST_SECONDS)
        if not (is_sealed or stored.is_shortest) and self._searches.is_idle:
            with suppress(Problem):
                found = self._solve(game, _SHORTEST_SECONDS)
                if found and found.is_shortest:
                    return found
        return stored

    def _solve(self, game: Game, shortest_seconds: float) -> Solution | None:
        with self._searches.for_player(game.player_id, _TIMEOUT_MESSAGE) as pool:
            return pool.run(jobs.solution, game.position, shortest_seconds)

    def _stored_solution(self, game: Game, *, is_sealed: bool) -> Solution | None:
        """Returns the rest of the best stored solution that starts with the steps played so far."""
        with self._database.read() as conn:
            row = conn.execute(_STORED_LINES, {"game_id": game.id}).one()
        shortest_from = row.hint_shortest_from
        lines = [
            (None if is_sealed else row.par_line, True),
            (row.hint_line, shortest_from is not None and shortest_from <= len(game.line)),
            (row.winning_line, False),
        ]
        for text, is_shortest in lines:
            line = parse_line(text or "")
            if line and line[: len(game.line)] == game.line:
                return Solution(line[len(game.line) :], is_shortest)
        return None


def _save_solution(conn: Connection, game: Game, solution: Solution) -> None:
    conn.execute(
        _SAVE,
        {
            "game_id": game.id,
            "hint_line": format_line(game.line + solution.steps),
            "hint_shortest_from": len(game.line) if solution.is_shortest else None,
        },
    )
