"""Builds the report on a won game: how many extra moves each step cost, and the text to share.

Unlike a review, a report never shows a better step. So it does not count as help, and is available
while the deal is *sealed* (its daily or race is in progress).
"""

from statistics import mean

from sqlalchemy import Connection, select

from app.calendar import Calendar
from app.coach.review import Reviewer, review_of
from app.coach.review_cache import load_analysis
from app.coach.schemas import Progress, Report, StepCost
from app.daily.attempts import result_of
from app.daily.leaderboard import others_median
from app.daily.results import days_won, streak_of
from app.daily.service import daily_of
from app.daily.sharing import Win, share_text
from app.db.database import Database
from app.engine.messages import Message
from app.engine.steps import count_moves
from app.errors import Code, Problem
from app.games.allowed import require
from app.games.game import Game
from app.games.service import load_game
from app.games.tables import games
from app.search import jobs
from app.search.service import Searches


class WinReporter:
    """Builds reports, from the same cached search as a review."""

    def __init__(
        self, database: Database, calendar: Calendar, reviewer: Reviewer, searches: Searches
    ) -> None:
        self._database = database
        self._calendar = calendar
        self._clock = calendar.now
        self._reviewer = reviewer
        self._searches = searches

    def report(self, player_id: int | None, public_id: str) -> Report | Progress:
        """Returns the report, or the search's progress if the client must ask again."""
        with self._database.read() as conn:
            game = load_game(conn, player_id, public_id)
            now = self._clock()
            require("report", game, now)
            # Reports on many wins would together reveal a sealed deal's best solution.
            if game.is_sealed(now) and first_win(conn, player_id, game.deal_id) != game.public_id:
                raise Problem(
                    Code.SEALED,
                    Message("While others still play this deal, only your first win has a review."),
                )
        analysis = self._reviewer.analyse(game)
        if isinstance(analysis, Progress):
            return analysis
        failure = Message("The review could not be worked out in time.")
        with self._searches.for_player(game.player_id, failure) as pool:
            # For comparison: the length of each win by the "plain player", a greedy bot.
            plain = pool.run(jobs.plain_moves, game.position.deal)
        review = review_of(game, analysis)
        with self._database.read() as conn:
            daily = daily_of(conn, game)
            field_wins, field_moves = others_median(conn, daily, player_id) if daily else (0, None)
            return Report(
                par=review.par,
                moves=review.moves,
                steps=[StepCost(step=each.step, cost=each.cost or 0) for each in review.steps],
                plain_wins=len(plain),
                plain_moves=round(mean(plain)) if plain else None,
                field_wins=field_wins,
                field_moves=field_moves,
                share=share_text_for(conn, game, self._calendar),
            )


def first_win(conn: Connection, player_id: int | None, deal_id: int) -> str | None:
    """Returns the public id of the player's first won game on the deal."""
    wins = select(games.c.public_id).filter_by(player_id=player_id, deal_id=deal_id)
    in_order = wins.where(games.c.won_at.is_not(None)).order_by(
        games.c.won_at, games.c.assisted, games.c.id
    )
    found: str | None = conn.scalar(in_order.limit(1))
    return found


def load_first_win(conn: Connection, player_id: int | None, deal_id: int) -> Game | None:
    win_id = first_win(conn, player_id, deal_id)
    return load_game(conn, player_id, win_id) if win_id else None


def share_text_for(conn: Connection, game: Game, calendar: Calendar) -> str | None:
    """Returns the text for sharing a won daily, with the steps' costs if those are cached."""
    daily = daily_of(conn, game)
    if daily is None:
        return None
    analysis = load_analysis(conn, game)
    steps = review_of(game, analysis).steps if analysis.covers(game.line) else []
    result = result_of(conn, game.player_id, daily)
    streak = 0
    if result and result.game == game.public_id:
        streak = streak_of(days_won(conn, game.player_id, by=result.won_at), daily.day).current
    return share_text(
        Win(
            game.position.deal.variant,
            daily.day,
            count_moves(game.line),
            game.par,
            game.assisted,
            first_try=game.first_try,
            streak=streak,
            is_from_archive=result is None or game.updated_at >= calendar.late_until(daily.day),
            costs=[step.cost or 0 for step in steps],
        )
    )
