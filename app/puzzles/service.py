"""Starts puzzles and lessons, judges their steps, and records how they end."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from sqlalchemy import ColumnElement, Connection, delete, exists, func, insert, select, update

from app.clock import Clock
from app.db.database import Database, lock, upsert
from app.deals.service import store_deal
from app.engine.messages import Message
from app.engine.steps import Line, parse_line
from app.engine.variants import VARIANTS, Variant
from app.games.changes import apply_changes
from app.games.game import Change, Game
from app.games.schemas import DrillView, PuzzleView
from app.games.service import add_game, load_game, save_puzzle, start_from_line
from app.games.tables import games
from app.players.service import lock_player
from app.puzzles.lessons import Lesson
from app.puzzles.ratings import Skill, after_attempt, rating_of, skill_of, softened
from app.puzzles.stock import EASY_PUZZLES, PuzzleStock, Shelf
from app.puzzles.tables import lessons_done, puzzle_attempts, puzzles
from app.search import jobs
from app.search.service import Searches
from app.solver.why import Loss
from app.web.rate_limits import NEW_GAMES, PUZZLE_STEPS, RateLimits

PLAYER_TABLES = (puzzle_attempts, lessons_done)

Verdict = Loss | Literal["solved"] | None  # None while the puzzle stays open


class Puzzles:
    """Starts and judges puzzles. A lesson is a fixed puzzle that must be played to the win."""

    def __init__(
        self,
        database: Database,
        clock: Clock,
        stock: PuzzleStock,
        searches: Searches,
        limits: RateLimits,
    ) -> None:
        self._database = database
        self._clock = clock
        self._stock = stock
        self._searches = searches
        self._limits = limits

    def next(self, player_id: int, variant: Variant) -> tuple[Game, bool]:
        """The player's open puzzle, or else a new one; and whether it is new."""
        still_open = (
            select(games.c.public_id)
            .join_from(puzzle_attempts, games)
            .where(puzzle_attempts.c.player_id == player_id, puzzle_attempts.c.solved.is_(None))
            .where(puzzle_attempts.c.variant == variant.name)
        )
        attempts = select(func.count()).where(
            puzzle_attempts.c.player_id == player_id, puzzle_attempts.c.variant == variant.name
        )
        self._limits.enforce(NEW_GAMES, player_id)
        while True:
            with self._database.write() as conn:
                lock_player(conn, player_id)
                if public_id := conn.scalar(still_open.order_by(puzzle_attempts.c.id)):
                    return load_game(conn, player_id, public_id), False
                is_easy = conn.execute(attempts).scalar_one() < EASY_PUZZLES
                if game := self._first_attempt(conn, player_id, Shelf(variant, is_easy)):
                    return game, True
            failure = Message("No puzzle could be found in time.")
            with self._searches.for_player(player_id, failure) as pool:
                self._stock.mine(Shelf(variant, is_easy), pool)

    def start_lesson(self, player_id: int, lesson: Lesson) -> Game:
        self._limits.enforce(NEW_GAMES, player_id)
        checked, lead_in = lesson.staged()
        with self._database.write() as conn:
            lock_player(conn, player_id)
            deal_id = store_deal(conn, checked, self._clock(), needs_par=False)
            puzzle = PuzzleView(lesson=lesson.name)
            return add_puzzle(conn, player_id, deal_id, lead_in, puzzle, self._clock())

    def try_again(self, conn: Connection, game: Game, public_id: str | None) -> Game:
        """A locked player's new attempt, which is not rated."""
        lead_in, now = game.line[: game.start_steps], self._clock()
        return add_puzzle(
            conn,
            game.player_id,
            game.deal_id,
            lead_in,
            _unplayed(game),
            now,
            public_id,
            typed=game.typed,
        )

    def judge(self, game: Game, version: int, changes: Sequence[Change]) -> Verdict:
        """How these changes would end an open puzzle. The version ties the verdict to them."""
        steps = apply_changes(game, version, changes, self._clock()).line[len(game.line) :]
        puzzle = _unplayed(game)
        goal: jobs.Goal = "win" if puzzle.lesson else "removal" if puzzle.drill else "safety"
        failure = Message("That move could not be judged in time.")
        with self._searches.for_player(game.player_id, failure, PUZZLE_STEPS) as pool:
            outcome = pool.run(jobs.judge_puzzle, game.position, steps, goal)
        if isinstance(outcome, Loss):
            return outcome._replace(at=len(game.line) + outcome.at)
        return outcome

    def _first_attempt(self, conn: Connection, player_id: int, shelf: Shelf) -> Game | None:
        variant = shelf.variant
        row = self._stock.pick(conn, player_id, shelf, skill_of(conn, player_id, variant.name))
        if row is None:
            return None
        lead_in = parse_line(row["lead_in"])
        puzzle = PuzzleView(rated=True)
        game = add_puzzle(conn, player_id, row["deal_id"], lead_in, puzzle, self._clock())
        attempt = {"player_id": player_id, "puzzle_id": row["id"], "game_id": game.id}
        conn.execute(insert(puzzle_attempts).values(**attempt, variant=variant.name))
        return game


def add_puzzle(
    conn: Connection,
    player_id: int,
    deal_id: int,
    lead_in: Line,
    puzzle: PuzzleView,
    now: datetime,
    public_id: str | None = None,
    *,
    typed: bool = False,
) -> Game:
    """A locked player's new game, which begins after the lead-in."""
    game = add_game(conn, player_id, deal_id, now, "puzzle", public_id=public_id, typed=typed)
    return save_puzzle(conn, start_from_line(conn, game, lead_in), puzzle)


def record_verdict(conn: Connection, game: Game, verdict: Verdict) -> Game:
    """Ends a locked player's puzzle, if there is a verdict."""
    if verdict is None:
        return game
    loss = verdict if isinstance(verdict, Loss) else None
    end = _unplayed(game)
    end.state = "failed" if loss else "solved"
    if end.lesson and not loss:
        done = upsert(conn, lessons_done).values(
            player_id=game.player_id,
            variant=game.position.deal.variant.name,
            lesson=end.lesson,
            done_at=game.updated_at,
        )
        conn.execute(done.on_conflict_do_nothing())
    return save_puzzle(conn, game, _rated(conn, game, end), loss)


def _unplayed(game: Game) -> PuzzleView:
    """The game's puzzle, lesson or drill, open and unrated."""
    puzzle = PuzzleView.model_validate(game.puzzle)
    drill = DrillView(disguised=puzzle.drill.disguised) if puzzle.drill else None
    return PuzzleView(lesson=puzzle.lesson, drill=drill)


def _rated(conn: Connection, game: Game, end: PuzzleView) -> PuzzleView:
    """Rates a first attempt. Help on a typed copy of the deal leaves a solution unrated."""
    attempt = conn.execute(select(puzzle_attempts).filter_by(game_id=game.id)).first()
    if attempt is None:
        return end
    is_solved = end.state == "solved"
    this_attempt = update(puzzle_attempts).filter_by(id=attempt.id)
    conn.execute(this_attempt.values(solved=is_solved, ended_at=game.updated_at))
    if is_solved and game.assisted:
        return end
    [row] = lock(conn, puzzles, select(puzzles).filter_by(id=attempt.puzzle_id))
    before = skill_of(conn, game.player_id, attempt.variant)
    player, puzzle = after_attempt(before, Skill(row["mu"], row["sigma"]), is_solved=is_solved)
    if row["is_easy"]:
        player = softened(before, player)
    conn.execute(this_attempt.values(player._asdict()))
    conn.execute(update(puzzles).filter_by(id=attempt.puzzle_id).values(puzzle._asdict()))
    rated = {"rated": True, "rating": player.shown, "change": player.shown - before.shown}
    return end.model_copy(update=rated)


def lessons_done_by(conn: Connection, player_id: int | None) -> set[tuple[str, str]]:
    """The finished lessons, as pairs of a variant's name and a lesson's."""
    done = select(*lessons_done.c["variant", "lesson"]).filter_by(player_id=player_id)
    return {(variant, lesson) for variant, lesson in conn.execute(done)}


def merge_players(conn: Connection, guest_id: int, account_id: int) -> None:
    """In a game where the account has a rating, it stays, and the guest's is dropped."""
    other = puzzle_attempts.alias("other")
    accounts = exists().where(other.c.player_id == account_id)
    guests = puzzle_attempts.c.player_id == guest_id
    has_had_it = accounts.where(other.c.puzzle_id == puzzle_attempts.c.puzzle_id)
    has_rating = accounts.where(
        other.c.variant == puzzle_attempts.c.variant, other.c.mu.is_not(None)
    )
    ended_by_guest = exists().where(
        other.c.player_id == guest_id,
        other.c.puzzle_id == puzzle_attempts.c.puzzle_id,
        other.c.solved.is_not(None),
    )
    still_open = (puzzle_attempts.c.player_id == account_id) & puzzle_attempts.c.solved.is_(None)
    _drop_attempts(conn, still_open & ended_by_guest)
    _drop_attempts(conn, guests & has_had_it)
    conn.execute(update(puzzle_attempts).where(guests, has_rating).values(mu=None, sigma=None))
    conn.execute(update(puzzle_attempts).where(guests).values(player_id=account_id))
    for row in conn.execute(select(lessons_done).filter_by(player_id=guest_id)).mappings().all():
        done = upsert(conn, lessons_done).values({**row, "player_id": account_id})
        conn.execute(done.on_conflict_do_nothing())


def _drop_attempts(conn: Connection, which: ColumnElement[bool]) -> None:
    """Deletes attempts that a merge has made second ones. Open ones go on unrated."""
    still_open = select(puzzle_attempts.c.game_id).where(which, puzzle_attempts.c.solved.is_(None))
    unrated = update(games).values(puzzle=PuzzleView().model_dump())
    conn.execute(unrated.where(games.c.id.in_(still_open)))
    conn.execute(delete(puzzle_attempts).where(which))


def export_player(conn: Connection, player_id: int) -> dict[str, object]:
    done = select(*lessons_done.c["variant", "lesson", "done_at"]).filter_by(player_id=player_id)
    return {
        "ratings": {name: rating_of(conn, player_id, name) for name in VARIANTS},
        "lessons": [dict(row) for row in conn.execute(done).mappings()],
    }
