"""Builds a game's review: how many moves each step cost, compared with perfect play.

The search is incremental. Each request runs a short slice and caches the result in the database, so
any worker can resume it, and it stops when the client stops polling.
"""

from app.clock import Clock
from app.coach.review_cache import Analysis, load_analysis, save_evaluations
from app.coach.schemas import Progress, Review, StepReview
from app.db.database import Database
from app.deals.service import store_par
from app.engine.messages import Message
from app.engine.steps import Step, count_moves
from app.games.allowed import require
from app.games.game import Game
from app.games.help import helping
from app.games.schemas import why_in
from app.games.service import load_game
from app.losses.schemas import Why
from app.search import jobs
from app.search.pool import SolverPool
from app.search.service import Searches
from app.solver.evaluation import Evaluation


class Reviewer:
    def __init__(self, database: Database, clock: Clock, searches: Searches) -> None:
        self._database = database
        self._clock = clock
        self._searches = searches

    def review(self, player_id: int | None, public_id: str) -> Review | Progress:
        """Returns the review and records it as help, or returns the progress if it is not ready."""
        with self._database.read() as conn:
            game = load_game(conn, player_id, public_id)
        require("review", game, self._clock())
        analysis = self.analyse(game)
        if isinstance(analysis, Progress):
            return analysis
        review = review_of(game, analysis)
        for at, judged in enumerate(review.steps):
            if judged.fatal:
                judged.why = self._why(game, at)
        with helping(self._database, game, self._clock()):
            return review

    def analyse(self, game: Game) -> Analysis | Progress:
        """Runs the next slice of the search, if any. Returns the full analysis, or the progress."""
        analysis = self._load(game)
        if not analysis.covers(game.line):
            failure = Message("A position of this game could not be worked out in time.")
            with self._searches.for_player(game.player_id, failure) as pool:
                self._search_next_slice(game, pool)
            analysis = self._load(game)
        if not analysis.covers(game.line):
            return Progress(done=len(analysis.evaluations), total=len(game.line) + 1)
        return analysis

    def _search_next_slice(self, game: Game, pool: SolverPool) -> None:
        """Finds the deal's shortest solution if it is unknown, then evaluates more positions."""
        deal = game.position.deal
        if self._load(game).par_line is None:
            par_line = pool.run(jobs.par_line, deal)
            with self._database.write() as conn:
                store_par(conn, game.deal_id, par_line)
        known = self._load(game).evaluations
        more = pool.run(jobs.more_evaluations, deal, game.line, known)
        with self._database.write() as conn:
            save_evaluations(conn, game, known | more, self._clock())

    def _load(self, game: Game) -> Analysis:
        with self._database.read() as conn:
            return load_analysis(conn, game)

    def _why(self, game: Game, at: int) -> Why:
        failure = Message("The reason for the loss could not be worked out in time.")
        with self._searches.for_player(game.player_id, failure) as pool:
            return why_in(game, pool.run(jobs.loss_at, game.position.deal, game.line, at))


def review_of(game: Game, analysis: Analysis) -> Review:
    evaluations, par_line = analysis.evaluations, analysis.par_line or ()
    return Review(
        version=game.version,
        par=count_moves(par_line),
        moves=count_moves(game.line),
        steps=[
            _review_step(step, evaluations[index], evaluations[index + 1])
            for index, step in enumerate(game.line)
        ],
        par_line=[str(step) for step in par_line],
        cards=[str(card) for card in game.position.deal.cards],
    )


def _review_step(step: Step, before: Evaluation, after: Evaluation) -> StepReview:
    """Scores a step by the fewest moves to win before and after it, which are None once lost."""
    if before.moves_left is None:
        return StepReview(step=str(step), cost=None, fatal=False, better=None)
    if after.moves_left is None:
        return StepReview(step=str(step), cost=None, fatal=True, better=str(before.best))
    cost = count_moves((step,)) + after.moves_left - before.moves_left
    better = str(before.best) if cost else None
    return StepReview(step=str(step), cost=cost, fatal=False, better=better)
