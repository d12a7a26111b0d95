"""Rates players and puzzles with openskill, treating an attempt as a match between the two."""

from datetime import datetime
from typing import NamedTuple

from openskill.models import PlackettLuce
from pydantic import BaseModel, Field
from sqlalchemy import Connection, Select, func, select

from app.puzzles.tables import puzzle_attempts

_MODEL = PlackettLuce()
_INITIAL_RATING = 1500
_POINTS_PER_MU = 25  # so that a dozen results move a newcomer by a few hundred
_PUZZLE_SIGMA = 5.0  # below a new player's, as a puzzle starts with an estimated difficulty
_MU_PER_DIFFICULTY = 0.4
_HISTORY_LENGTH = 100
_MOST_LOST_WHEN_EASY = 10  # in displayed points


class Skill(NamedTuple):
    """A rating as openskill keeps it: an estimate, and its uncertainty."""

    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma

    @property
    def shown(self) -> int:
        """The rating in displayed points."""
        return round(_INITIAL_RATING + _POINTS_PER_MU * (self.mu - _MODEL.mu))


class Point(BaseModel):
    at: datetime
    rating: int


class Rating(BaseModel):
    rating: int
    solved: int = Field(description="`solved` and `failed` count first attempts only")
    failed: int
    history: list[Point] = Field(
        description="The rating after each of the last 100 attempts, oldest first"
    )


def guessed_skill(difficulty: int) -> Skill:
    """Returns a new puzzle's initial rating, from the solver's estimate of its difficulty."""
    return Skill(_MODEL.mu + _MU_PER_DIFFICULTY * difficulty, _PUZZLE_SIGMA)


def after_attempt(player: Skill, puzzle: Skill, *, is_solved: bool) -> tuple[Skill, Skill]:
    """Returns the new ratings of the player and the puzzle."""
    teams = [[_MODEL.rating(*skill)] for skill in (player, puzzle)]
    [first], [second] = _MODEL.rate(teams, ranks=[1, 2] if is_solved else [2, 1])
    return Skill(first.mu, first.sigma), Skill(second.mu, second.sigma)


def with_loss_capped(before: Skill, after: Skill) -> Skill:
    """Returns the player's new rating, limiting what failing an easy puzzle can cost."""
    least_mu = before.mu - _MOST_LOST_WHEN_EASY / _POINTS_PER_MU
    return after if after.mu >= least_mu else Skill(least_mu, before.sigma)


def skill_of(conn: Connection, player_id: int | None, variant: str) -> Skill:
    latest = conn.execute(_rated_attempts(player_id, variant).limit(1)).first()
    return Skill(latest.mu, latest.sigma) if latest else Skill()


def rating_of(conn: Connection, player_id: int | None, variant: str) -> Rating:
    latest = conn.execute(_rated_attempts(player_id, variant).limit(_HISTORY_LENGTH)).all()
    history = [Point(at=row.ended_at, rating=Skill(row.mu).shown) for row in reversed(latest)]
    outcomes = (
        select(puzzle_attempts.c.solved, func.count())
        .filter_by(player_id=player_id, variant=variant)
        .group_by(puzzle_attempts.c.solved)
    )
    counts = dict(conn.execute(outcomes).all())
    return Rating(
        rating=history[-1].rating if history else _INITIAL_RATING,
        solved=counts.get(True, 0),
        failed=counts.get(False, 0),
        history=history,
    )


def _rated_attempts(player_id: int | None, variant: str) -> Select[float, float, datetime]:
    """Returns a query for the player's rating after each rated attempt, newest first."""
    attempts = puzzle_attempts.c
    return (
        select(attempts.mu, attempts.sigma, attempts.ended_at)
        .filter_by(player_id=player_id, variant=variant)
        .where(attempts.mu.is_not(None))
        .order_by(attempts.ended_at.desc(), attempts.id.desc())
    )
