"""The requests and responses of the coach's routes."""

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
    reason: str | None = Field(default=None, description="One true sentence on why")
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
    cost: int | None = Field(description="Moves lost by it; null from the fatal step on")
    fatal: bool = Field(description="It left no way to win")
    better: str | None = Field(description="A best step, if this one was not")
    why: Why | None = Field(default=None, description="Of the fatal step")


class Review(BaseModel):
    version: int = Field(description="Of the game, when it had these steps")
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
    plain_wins: int = Field(description="Of the plain player's 100 games on this deal")
    plain_moves: int | None = Field(description="The average of those wins")
    field_wins: int = Field(description="For a daily, how many other players' wins are ranked")
    field_moves: int | None = Field(description="The median of those")
    share: str | None = Field(description="For a daily, a few lines to post")

    @computed_field(description="One for each tenth of the game, coloured by the moves it lost")  # type: ignore[prop-decorator]
    @property
    def squares(self) -> list[str]:
        return list(squares_of([each.cost for each in self.steps]))


class Progress(BaseModel):
    done: int = Field(description="How many positions are worked out")
    total: int


class BranchRequest(Body):
    at: Count = Field(description="How many of the game's steps the new one starts with")
    version: Count | None = Field(default=None, description="Of the game that was reviewed")
