"""Hints, the guard, rewind and "Try from here". Each counts as help."""

from sqlalchemy import Connection, bindparam, select, update

from app.clock import Clock
from app.coach.reasons import reason_for
from app.coach.schemas import Hint, Verdict
from app.daily.service import Attempts
from app.db.database import Database
from app.deals import jobs
from app.deals.jobs import Way
from app.deals.solver_pool import SolverPool, busy
from app.deals.tables import deals
from app.engine.errors import IllegalMove
from app.engine.messages import Message
from app.engine.steps import format_line, parse_line
from app.errors import Problem
from app.games.allowed import Request, is_allowed, require
from app.games.changes import require_version
from app.games.game import Game, Undo
from app.games.help import helping
from app.games.schemas import Why, why_in
from app.games.service import give_head_start, load_game, lock_game
from app.games.tables import games
from app.languages import say
from app.play.service import Play
from app.solver.stopping import OutOfTime
from app.solver.why import Loss
from app.web.rate_limits import NEW_GAMES, SOLVER_WORK, RateLimits

SHORTEST_SECONDS = 0.06  # any longer and the player would feel the wait
_THE_GAME = games.c.id == bindparam("game_id")
_REMEMBER = update(games).where(_THE_GAME)
_STORED_LINES = (
    select(*games.c["hint_line", "hint_shortest_from"], *deals.c["par_line", "winning_line"])
    .join_from(games, deals)
    .where(_THE_GAME)
)


class Coach:
    def __init__(
        self,
        database: Database,
        clock: Clock,
        pool: SolverPool,
        limits: RateLimits,
        play: Play,
        attempts: Attempts,
    ) -> None:
        self._database = database
        self._clock = clock
        self._pool = pool
        self._limits = limits
        self._play = play
        self._attempts = attempts

    def hint(self, player_id: int | None, public_id: str, version: int) -> Hint:
        """The next step of a winning line: a shortest one, where a review could show that."""
        with self._database.read() as conn:
            game = self._allowing("hint", load_game(conn, player_id, public_id), version)
            is_sealed = not is_allowed("review", game, self._clock())
            stored = _stored_way(conn, game, is_sealed=is_sealed)
        try:
            way = self._best_way(game, stored, is_sealed=is_sealed)
        except OutOfTime:
            return Hint(status="unknown")
        with helping(self._database, game, self._clock()) as conn:
            self._lock_unchanged("hint", conn, game)
            if way is None:
                return Hint(status="none")
            if way != stored:
                _remember(conn, game, way)
        return Hint(
            status="step",
            step=str(way.steps[0]),
            reason=say(reason_for(game.position, way.steps)),
            shortest=way.is_shortest,
        )

    def guard(self, player_id: int | None, public_id: str, version: int) -> Verdict:
        """The player may be a step further by now, so the answer is given all the same."""
        with self._database.read() as conn:
            game = self._allowing("guard", load_game(conn, player_id, public_id), version)
            is_on_a_way = _stored_way(conn, game, is_sealed=False) is not None
        try:
            loss = None if is_on_a_way else self._loss_in(game)
        except OutOfTime:
            return Verdict(status="unknown")
        with helping(self._database, game, self._clock()):
            if loss is None:
                return Verdict(status="winnable")
            return Verdict(status="lost", why=why_in(game, loss))

    def rewind(
        self, player_id: int | None, public_id: str, version: int
    ) -> tuple[Game, Why | None]:
        """Undoes to the last position that could be won, which may be this one."""
        with self._database.read() as conn:
            game = self._allowing("rewind", load_game(conn, player_id, public_id), version)
        try:
            loss = self._loss_in(game)
        except OutOfTime as error:
            raise busy(Message("The way back could not be found in time."), error) from None
        with helping(self._database, game, self._clock()) as conn:
            game = self._lock_unchanged("rewind", conn, game)
            if loss is None:
                return game, None
            rewound = self._play.play(conn, player_id, public_id, version, [Undo(loss.at)])
        return rewound, why_in(game, loss)

    def try_from(
        self, player_id: int | None, public_id: str, length: int, version: int | None
    ) -> Game:
        """A new game that starts after so many of this game's steps."""
        if player_id:
            self._limits.enforce(NEW_GAMES, player_id)
        with self._database.read() as conn:
            game = load_game(conn, player_id, public_id)
        self._allowing("review", game, game.version if version is None else version)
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
            return give_head_start(conn, new, game.line[:length])

    def _loss_in(self, game: Game) -> Loss | None:
        self._limits.enforce(SOLVER_WORK, game.player_id)
        return self._pool.run(jobs.loss_along, game.position.deal, game.line, owner=game.player_id)

    def _allowing(self, action: Request, game: Game, version: int) -> Game:
        require_version(game, version, self._clock())
        require(action, game, self._clock())
        return game

    def _lock_unchanged(self, action: Request, conn: Connection, game: Game) -> Game:
        """Gives the locked game, or refuses if it has moved on during the search."""
        return self._allowing(action, lock_game(conn, game.player_id, game.public_id), game.version)

    def _best_way(self, game: Game, stored: Way | None, *, is_sealed: bool) -> Way | None:
        """A stored way is left only for a shortest one, so hints cannot lead in circles."""
        if stored is None:
            self._limits.enforce(SOLVER_WORK, game.player_id)
            seconds = 0 if is_sealed else SHORTEST_SECONDS
            return self._pool.run(jobs.way_on, game.position, seconds, owner=game.player_id)
        if is_sealed or stored.is_shortest:
            return stored
        try:
            self._limits.enforce(SOLVER_WORK, game.player_id)
            return self._pool.run(
                jobs.shortest_way, game.position, owner=game.player_id, within=SHORTEST_SECONDS
            )
        except (OutOfTime, Problem):
            return stored


def _remember(conn: Connection, game: Game, way: Way) -> None:
    conn.execute(
        _REMEMBER,
        {
            "game_id": game.id,
            "hint_line": format_line(game.line + way.steps),
            "hint_shortest_from": len(game.line) if way.is_shortest else None,
        },
    )


def _stored_way(conn: Connection, game: Game, *, is_sealed: bool) -> Way | None:
    """The rest of the best stored line that the player is still on."""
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
            return Way(line[len(game.line) :], is_shortest)
    return None
