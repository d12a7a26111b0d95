"""Request and response bodies of the hint, rewind, guard, review, report and branch routes.

*Par* is the fewest moves that win a deal. The *fatal* step is the one that made a game unwinnable.
"""

from typing import Literal

from pydantic import BaseModel, Field, computed_field

from app.daily.sharing import squares_of
from app.games.schemas import GameView
from app.losses.schemas import Why
from app.web.fields import Body, Count
from app.web.sentence_parts import Part


class Hint(BaseModel):
    status: Literal["step", "none", "unknown"]
    step: str | None = None
    reason: str | None = Field(default=None, description="Why to take the step, in one sentence")
    reason_parts: list[Part] | None = Field(
        default=None, description="`reason` in parts, to draw its cards"
    )
    shortest: bool | None = Field(default=None, description="Whether no other step wins sooner")


class Rewound(GameView):
    why: Why | None = Field(description="Null if the game was not lost")


class Verdict(BaseModel):
    status: Literal["winnable", "lost", "unknown"]
    why: Why | None = None


class StepReview(BaseModel):
    step: str
    cost: int | None = Field(description="Extra moves caused; null from the fatal step on")
    fatal: bool = Field(description="Whether this step made the game unwinnable")
    better: str | None = Field(description="A best step, if this one was not")
    why: Why | None = Field(default=None, description="For the fatal step, why it lost")


class Review(BaseModel):
    version: int = Field(description="The game's version when it was reviewed")
    par: int
    moves: int
    steps: list[StepReview]
    par_line: list[str]
    cards: list[str] = Field(description="The whole deal")


class StepCost(BaseModel):
    step: str
    cost: int


class Report(BaseModel):
    par: int
    moves: int
    steps: list[StepCost]
    plain_wins: int = Field(description="Wins in 100 games of this deal by a greedy bot")
    plain_moves: int | None = Field(description="The average moves of the bot's wins")
    field_wins: int = Field(description="For a daily, how many other players' wins are ranked")
    field_moves: int | None = Field(description="The median moves of other players' ranked wins")
    share: str | None = Field(description="For a daily, text for sharing the result")

    @computed_field(description="One for each tenth of the game, coloured by the moves it lost")  # type: ignore[prop-decorator]
    @property
    def squares(self) -> list[str]:
        return list(squares_of([each.cost for each in self.steps]))


class Progress(BaseModel):
    done: int = Field(description="How many positions have been evaluated")
    total: int


class BranchRequest(Body):
    at: Count = Field(description="How many of the game's steps the new one starts with")
    version: Count | None = Field(default=None, description="The reviewed game's version")
