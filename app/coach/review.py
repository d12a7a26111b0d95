"""Reviews: what each step of a game cost against the best that could have been done.

Each request starts a slice of the search, which is saved. So any worker can go on with a review,
and one that nobody waits for costs nothing more.
"""

import threading
from concurrent.futures import Executor, Future, wait

from app.clock import Clock
from app.coach.review_cache import Proofs, load_proofs, save_outlooks
from app.coach.schemas import Progress, Review, StepReview
from app.db.database import Database
from app.deals import jobs
from app.deals.service import store_par
from app.deals.solver_pool import SolverPool, busy
from app.engine.messages import Message
from app.engine.steps import Step, count_moves
from app.games.allowed import require
from app.games.game import Game
from app.games.help import helping
from app.games.schemas import Why, why_in
from app.games.service import load_game
from app.solver.evaluation import Evaluation
from app.solver.stopping import OutOfTime
from app.web.rate_limits import SOLVER_WORK, RateLimits
from app.web.waiting import WaitLimit

_MOST_WAITING = 48
_PATIENCE_SECONDS = 10  # then the request is answered, and its slice goes on without it


class Reviewer:
    """Works out reviews, one slice at a time for each player."""

    def __init__(
        self,
        database: Database,
        clock: Clock,
        pool: SolverPool,
        limits: RateLimits,
        threads: Executor,
    ) -> None:
        self._database = database
        self._clock = clock
        self._pool = pool
        self._limits = limits
        self._threads = threads
        self._waiting = WaitLimit(_MOST_WAITING)
        self._lock = threading.Lock()
        self._slices: dict[int, tuple[int, Future[None]]] = {}  # by player, with the game's id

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
        with helping(self._database, game, self._clock()):
            return review

    def prove(self, game: Game) -> Proofs | Progress:
        """Does the next slice of the search, if any is left."""
        with self._database.read() as conn:
            proofs = load_proofs(conn, game)
        if not proofs.cover(game.line):
            with self._waiting:
                game_id, under_way = self._slice_for(game)
                if wait([under_way], _PATIENCE_SECONDS).done and game_id == game.id:
                    under_way.result()
            with self._database.read() as conn:
                proofs = load_proofs(conn, game)
        if not proofs.cover(game.line):
            return Progress(done=len(proofs.outlooks), total=len(game.line) + 1)
        return proofs

    def _slice_for(self, game: Game) -> tuple[int, Future[None]]:
        """The player's slice that is under way, which so keeps its place, or else a new one."""
        with self._lock:
            found = self._slices.get(game.player_id)
            if found is None or found[1].done():
                slices = self._slices.items()
                self._slices = {player: each for player, each in slices if not each[1].done()}
                found = (game.id, self._threads.submit(self._search_on, game))
                self._slices[game.player_id] = found
            return found

    def _why(self, game: Game, at: int) -> Why:
        self._limits.enforce(SOLVER_WORK, game.player_id)
        try:
            deal = game.position.deal
            loss = self._pool.run(jobs.loss_at, deal, game.line, at, owner=game.player_id)
        except OutOfTime as error:
            raise busy(
                Message("The reason for the loss could not be worked out in time."), error
            ) from None
        return why_in(game, loss)

    def _search_on(self, game: Game) -> None:
        # Another worker may have done a slice while this one waited.
        with self._database.read() as conn:
            proofs = load_proofs(conn, game)
        self._limits.enforce(SOLVER_WORK, game.player_id)
        deal, owner = game.position.deal, game.player_id
        try:
            if proofs.par_line is None:
                par_line = self._pool.run(jobs.par_line, deal, owner=owner, is_long=True)
                with self._database.write() as conn:
                    store_par(conn, game.deal_id, par_line)
                    proofs = load_proofs(conn, game)
            known = proofs.outlooks
            more = self._pool.run(
                jobs.more_outlooks, deal, game.line, known, owner=owner, is_long=True
            )
        except OutOfTime as error:
            raise busy(
                Message("A position of this game could not be worked out in time."), error
            ) from None
        with self._database.write() as conn:
            save_outlooks(conn, game, known | more, self._clock())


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


def _judge(step: Step, before: Evaluation, after: Evaluation) -> StepReview:
    if before.moves_left is None:
        return StepReview(step=str(step), cost=None, fatal=False, better=None)
    if after.moves_left is None:
        return StepReview(step=str(step), cost=None, fatal=True, better=str(before.best))
    cost = count_moves((step,)) + after.moves_left - before.moves_left
    better = str(before.best) if cost else None
    return StepReview(step=str(step), cost=cost, fatal=False, better=better)
