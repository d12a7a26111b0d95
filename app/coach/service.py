"""Hints, the guard (a warning once a game is lost), rewind and "Try from here". All are help."""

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

_SHORTEST_SECONDS = 0.06  # for a hint's shortest line; any longer and the player would feel it
_NO_WAY = Message("The way back could not be found in time.")
_THE_GAME = games.c.id == bindparam("game_id")
_SAVE = update(games).where(_THE_GAME)
_STORED_LINES = (
    select(*games.c["hint_line", "hint_shortest_from"], *deals.c["par_line", "winning_line"])
    .join_from(games, deals)
    .where(_THE_GAME)
)


class Coach:
    """Runs any search outside a transaction, and then records the help."""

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
        """The next step of a winning line. While a daily is ranked, the line may be long."""
        game = self._checked("hint", self._play.game(player_id, public_id), version)
        is_sealed = not is_allowed("review", game, self._clock())
        stored = self._stored_solution(game, is_sealed=is_sealed)
        try:
            solution = self._best_solution(game, stored, is_sealed=is_sealed)
        except TimedOut:
            return Hint(status="unknown")
        with helping(self._database, game, self._clock()) as conn:
            self._unchanged("hint", conn, game)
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
        """Whether the game can be won. It answers even if the player has moved on meanwhile."""
        game = self._checked("guard", self._play.game(player_id, public_id), version)
        try:
            loss = None if self._stored_solution(game, is_sealed=False) else self._loss_in(game)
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
        loss = self._loss_in(game)
        with helping(self._database, game, self._clock()) as conn:
            game = self._unchanged("rewind", conn, game)
            if loss is None:
                return game, None
            rewound = self._play.play(conn, game.noting_loss(), version, [Undo(loss.at)])
        return rewound, why_in(game, loss)

    def try_from(
        self, player_id: int | None, public_id: str, length: int, version: int | None
    ) -> Game:
        """A new game that starts after so many of this game's steps."""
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
            new = self._play.add_another_game(conn, game, self._attempts.daily_at_stake(conn, game))
            return start_from_line(conn, new, game.line[:length])

    def _loss_in(self, game: Game) -> Loss | None:
        with self._searches.for_player(game.player_id, _NO_WAY) as pool:
            return pool.run(jobs.loss_along, game.position.deal, game.line)

    def _checked(self, action: Request, game: Game, version: int) -> Game:
        require_version(game, version, self._clock())
        require(action, game, self._clock())
        return game

    def _unchanged(self, action: Request, conn: Connection, game: Game) -> Game:
        """Loads the game again, and refuses if it has moved on during the search."""
        return self._checked(action, load_game(conn, game.player_id, game.public_id), game.version)

    def _best_solution(
        self, game: Game, stored: Solution | None, *, is_sealed: bool
    ) -> Solution | None:
        """A stored solution is given up only for a shortest one, so hints cannot go in circles."""
        if stored is None:
            return self._solve(game, 0 if is_sealed else _SHORTEST_SECONDS)
        if not (is_sealed or stored.is_shortest) and self._searches.is_idle:
            with suppress(Problem):
                found = self._solve(game, _SHORTEST_SECONDS)
                if found and found.is_shortest:
                    return found
        return stored

    def _solve(self, game: Game, shortest_within: float) -> Solution | None:
        with self._searches.for_player(game.player_id, _NO_WAY) as pool:
            return pool.run(jobs.solution, game.position, shortest_within)

    def _stored_solution(self, game: Game, *, is_sealed: bool) -> Solution | None:
        """The rest of the best stored line that the player is still on."""
        with self._database.read() as conn:
            row = conn.execute(_STORED_LINES, {"game_id": game.id}).one()
        since = row.hint_shortest_from
        lines = [
            (None if is_sealed else row.par_line, True),
            (row.hint_line, since is not None and since <= len(game.line)),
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
