"""The responses of the challenge routes. A "taker" is a player who accepted the challenge."""

import datetime

from pydantic import BaseModel, Field

from app.engine.variants import Level


class Score(BaseModel):
    name: str
    is_you: bool
    moves: int | None = Field(default=None, description="The moves of the first win, or null")
    assisted: bool = False
    played_ms: int | None = None
    game: str | None = Field(default=None, description="The id of that win, if it is yours")


class ChallengeView(BaseModel):
    code: str
    variant: str
    passes: int | None
    level: Level | None
    date: datetime.date | None = Field(description="The day whose daily deal this is")
    par: int | None
    sender: Score
    takers: list[Score] = Field(description="Best first. Only the sender sees the others")
