"""Starts puzzles and lessons, judges their steps, and records how they end.

A puzzle is a game that begins mid-way, after a *lead-in* of steps. It is *open* until solved or
failed. A *drill* is a puzzle made from one of the player's own lost games. A *locked* player is one
whose row the caller has locked in this transaction.
"""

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
from app.puzzles.ratings import Skill, after_attempt, rating_of, skill_of, with_loss_capped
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
        """Resumes the player's open puzzle or starts one. Returns it, and whether it is new."""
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
                self._stock.generate(Shelf(variant, is_easy), pool)

    def start_lesson(self, player_id: int, lesson: Lesson) -> Game:
        self._limits.enforce(NEW_GAMES, player_id)
        checked, lead_in = lesson.deal_and_lead_in()
        with self._database.write() as conn:
            lock_player(conn, player_id)
            deal_id = store_deal(conn, checked, self._clock(), needs_par=False)
            puzzle = PuzzleView(lesson=lesson.name)
            return add_puzzle(conn, player_id, deal_id, lead_in, puzzle, self._clock())

    def try_again(self, conn: Connection, game: Game, public_id: str | None) -> Game:
        """Starts another, unrated attempt at the same puzzle, for a locked player."""
        lead_in, now = game.line[: game.start_steps], self._clock()
        return add_puzzle(
            conn,
            game.player_id,
            game.deal_id,
            lead_in,
            _fresh_state(game),
            now,
            public_id,
            typed=game.typed,
        )

    def judge(self, game: Game, version: int, changes: Sequence[Change]) -> Verdict:
        """Asks the solver whether these changes solve or fail an open puzzle. Saves nothing.

        The verdict is valid only for this `version` of the game.
        """
        steps = apply_changes(game, version, changes, self._clock()).line[len(game.line) :]
        puzzle = _fresh_state(game)
        # A lesson is solved by winning, a drill by one removal that keeps a win possible, and any
        # other puzzle by reaching a position that greedy play always wins.
        goal: jobs.Goal = "win" if puzzle.lesson else "removal" if puzzle.drill else "safety"
        failure = Message("That move could not be judged in time.")
        with self._searches.for_player(game.player_id, failure, PUZZLE_STEPS) as pool:
            outcome = pool.run(jobs.judge_puzzle, game.position, steps, goal)
        if isinstance(outcome, Loss):
            return outcome._replace(at=len(game.line) + outcome.at)
        return outcome

    def _first_attempt(self, conn: Connection, player_id: int, shelf: Shelf) -> Game | None:
        """Starts a rated attempt at a puzzle that is new to the player. None if none is stored."""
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
    """Adds a puzzle game for a locked player, with the lead-in already played."""
    game = add_game(conn, player_id, deal_id, now, "puzzle", public_id=public_id, typed=typed)
    return save_puzzle(conn, start_from_line(conn, game, lead_in), puzzle)


def record_verdict(conn: Connection, game: Game, verdict: Verdict) -> Game:
    """Ends a locked player's puzzle, if there is a verdict."""
    if verdict is None:
        return game
    loss = verdict if isinstance(verdict, Loss) else None
    result = _fresh_state(game)
    result.state = "failed" if loss else "solved"
    if result.lesson and not loss:
        done = upsert(conn, lessons_done).values(
            player_id=game.player_id,
            variant=game.position.deal.variant.name,
            lesson=result.lesson,
            done_at=game.updated_at,
        )
        conn.execute(done.on_conflict_do_nothing())
    return save_puzzle(conn, game, _finish_attempt(conn, game, result), loss)


def _fresh_state(game: Game) -> PuzzleView:
    """Returns the state for a new, unrated attempt at this game's puzzle, lesson or drill."""
    puzzle = PuzzleView.model_validate(game.puzzle)
    drill = DrillView(disguised=puzzle.drill.disguised) if puzzle.drill else None
    return PuzzleView(lesson=puzzle.lesson, drill=drill)


def _finish_attempt(conn: Connection, game: Game, result: PuzzleView) -> PuzzleView:
    """Records the result of a first attempt, and updates the player's and the puzzle's ratings.

    Returns `result` with the rating change added. Later attempts and assisted solves are not rated.
    """
    attempt = conn.execute(select(puzzle_attempts).filter_by(game_id=game.id)).first()
    if attempt is None:
        return result
    is_solved = result.state == "solved"
    this_attempt = update(puzzle_attempts).filter_by(id=attempt.id)
    conn.execute(this_attempt.values(solved=is_solved, ended_at=game.updated_at))
    if is_solved and game.assisted:
        return result
    [row] = lock(conn, puzzles, select(puzzles).filter_by(id=attempt.puzzle_id))
    before = skill_of(conn, game.player_id, attempt.variant)
    player, puzzle = after_attempt(before, Skill(row["mu"], row["sigma"]), is_solved=is_solved)
    if row["is_easy"]:
        player = with_loss_capped(before, player)
    conn.execute(this_attempt.values(player._asdict()))
    conn.execute(update(puzzles).filter_by(id=attempt.puzzle_id).values(puzzle._asdict()))
    rated = {"rated": True, "rating": player.shown, "change": player.shown - before.shown}
    return result.model_copy(update=rated)


def lessons_done_by(conn: Connection, player_id: int | None) -> set[tuple[str, str]]:
    """Returns the player's finished lessons, as (variant, lesson) names."""
    done = select(*lessons_done.c["variant", "lesson"]).filter_by(player_id=player_id)
    return {(variant, lesson) for variant, lesson in conn.execute(done)}


def merge_players(conn: Connection, guest_id: int, account_id: int) -> None:
    """Moves a guest's attempts and lessons to an account, keeping one attempt at each puzzle.

    The account's attempt is kept, unless only the guest finished the puzzle. In a variant where the
    account has a rating, the guest's rating is dropped.
    """
    other = puzzle_attempts.alias("other")
    account_attempt = exists().where(other.c.player_id == account_id)
    is_guests = puzzle_attempts.c.player_id == guest_id
    account_has_puzzle = account_attempt.where(other.c.puzzle_id == puzzle_attempts.c.puzzle_id)
    account_has_rating = account_attempt.where(
        other.c.variant == puzzle_attempts.c.variant, other.c.mu.is_not(None)
    )
    ended_by_guest = exists().where(
        other.c.player_id == guest_id,
        other.c.puzzle_id == puzzle_attempts.c.puzzle_id,
        other.c.solved.is_not(None),
    )
    still_open = (puzzle_attempts.c.player_id == account_id) & puzzle_attempts.c.solved.is_(None)
    _drop_attempts(conn, still_open & ended_by_guest)
    _drop_attempts(conn, is_guests & account_has_puzzle)
    conn.execute(
        update(puzzle_attempts).where(is_guests, account_has_rating).values(mu=None, sigma=None)
    )
    conn.execute(update(puzzle_attempts).where(is_guests).values(player_id=account_id))
    for row in conn.execute(select(lessons_done).filter_by(player_id=guest_id)).mappings().all():
        done = upsert(conn, lessons_done).values({**row, "player_id": account_id})
        conn.execute(done.on_conflict_do_nothing())


def _drop_attempts(conn: Connection, which: ColumnElement[bool]) -> None:
    """Deletes the matching attempts. The games of unfinished ones continue as unrated puzzles."""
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
