"""Reviews: what each step of a game cost against the best that could have been done.

Each request does a slice of the search and saves it, so any worker can go on with a review, and one
that nobody waits for costs nothing more.
"""

import threading

from app.clock import Clock
from app.coach.review_cache import Proofs, load_proofs, save_outlooks
from app.coach.schemas import Progress, Review, StepReview
from app.db.database import Database
from app.deals import jobs
from app.deals.service import store_par
from app.deals.solver_pool import SolverPool, busy
from app.engine.steps import Step, count_moves
from app.games.allowed import require
from app.games.game import Game
from app.games.help import record_help
from app.games.schemas import Why
from app.games.service import load_game
from app.games.wording import why_of
from app.solver.outlooks import Outlook
from app.solver.stopping import OutOfTime
from app.web.rate_limits import SOLVER_WORK, RateLimits

_QUEUE_SECONDS = 2


class Reviewer:
    """Works out reviews, in a pool of its own so that no hint or new deal queues behind one."""

    def __init__(
        self,
        database: Database,
        clock: Clock,
        pool: SolverPool,
        quick_pool: SolverPool,
        limits: RateLimits,
    ) -> None:
        self._database = database
        self._clock = clock
        self._pool = pool
        self._quick_pool = quick_pool
        self._limits = limits
        self._searching = threading.Lock()

    def review(self, player_id: int | None, public_id: str) -> Review | Progress:
        with self._database.read() as conn:
            game = load_game(conn, player_id, public_id)
        require("review", game, self._clock())
        proofs = self.prove(game)
        if isinstance(proofs, Progress):
            return proofs
        review = review_of(game, proofs)
        for at, judged in enumerate(review.steps):
            if judged.fatal:
                judged.why = self._why(game, at)
        with self._database.write() as conn:
            record_help(conn, game, self._clock())
        return review

    def prove(self, game: Game) -> Proofs | Progress:
        """Does the next slice of the search, if any is left."""
        with self._database.read() as conn:
            proofs = load_proofs(conn, game)
        if not proofs.cover(game.line) and self._searching.acquire(timeout=_QUEUE_SECONDS):
            try:
                proofs = self._search_on(game)
            except OutOfTime:
                raise busy("A position of this game could not be worked out in time.") from None
            finally:
                self._searching.release()
        if not proofs.cover(game.line):
            return Progress(done=len(proofs.outlooks), total=len(game.line) + 1)
        return proofs

    def _why(self, game: Game, at: int) -> Why:
        self._limits.enforce(SOLVER_WORK, game.player_id)
        try:
            loss = self._quick_pool.run(jobs.loss_at, game.position.deal, game.line, at)
        except OutOfTime:
            raise busy("The reason for the loss could not be worked out in time.") from None
        return why_of(loss, shows_every_card=game.mode == "puzzle")

    def _search_on(self, game: Game) -> Proofs:
        # Another tab may have done a slice while this one waited.
        with self._database.read() as conn:
            proofs = load_proofs(conn, game)
        self._limits.enforce(SOLVER_WORK, game.player_id)
        deal = game.position.deal
        if proofs.par_line is None:
            par_line = self._pool.run(jobs.par_line, deal)
            with self._database.write() as conn:
                store_par(conn, game.deal_id, par_line)
                proofs = load_proofs(conn, game)
        known = proofs.outlooks
        outlooks = known | self._pool.run(jobs.more_outlooks, deal, game.line, known)
        with self._database.write() as conn:
            save_outlooks(conn, game, outlooks, self._clock())
        return proofs._replace(outlooks=outlooks)


def review_of(game: Game, proofs: Proofs) -> Review:
    outlooks, par_line = proofs.outlooks, proofs.par_line or ()
    return Review(
        version=game.version,
        par=count_moves(par_line),
        moves=count_moves(game.line),
        steps=[
            _judge(step, outlooks[index], outlooks[index + 1])
            for index, step in enumerate(game.line)
        ],
        par_line=[str(step) for step in par_line],
        cards=[str(card) for card in game.position.deal.cards],
    )


def _judge(step: Step, before: Outlook, after: Outlook) -> StepReview:
    if before.moves_left is None:
        return StepReview(step=str(step), cost=None, fatal=False, better=None)
    if after.moves_left is None:
        return StepReview(step=str(step), cost=None, fatal=True, better=str(before.best))
    cost = count_moves((step,)) + after.moves_left - before.moves_left
    better = str(before.best) if cost else None
    return StepReview(step=str(step), cost=cost, fatal=False, better=better)
