"""A game's review: what each of its steps cost against the best that could have been done."""

from pydantic import BaseModel, Field

from app.coach.findings import Findings
from app.engine.steps import Step, count_moves
from app.games.game import Game
from app.solver.outlooks import Outlook


class StepReview(BaseModel):
    step: str
    cost: int | None = Field(description="Moves lost by it; null from the fatal step on")
    fatal: bool = Field(description="It left no way to win")
    better: str | None = Field(description="A best step, if this one was not")


class Review(BaseModel):
    par: int
    moves: int
    steps: list[StepReview]
    par_line: list[str]
    cards: list[str] = Field(description="The whole deal")


class Progress(BaseModel):
    done: int = Field(description="How many positions are worked out")
    total: int


def review_of(game: Game, findings: Findings) -> Review:
    outlooks, par_line = findings.outlooks, findings.par_line or ()
    return Review(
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
