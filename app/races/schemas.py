"""The requests and responses of the race routes. No response reveals a rival's cards."""

from datetime import datetime
from typing import Annotated

from pydantic import BaseModel, Field

from app.deals.recipes import Recipe
from app.engine.variants import VARIANTS, Level, VariantName
from app.races.bots import Strength
from app.races.state import Phase, RacerState
from app.web.fields import Body, Passes

Rounds = Annotated[int, Field(ge=1, le=10, description="How many races a match has")]


class NewRoomRequest(Body):
    variant: VariantName
    passes: Passes | None = Field(default=None, description="For Pyramid; 3 by default")
    level: Level | None = Field(
        default=None, description="By default, easy for Heart and none for Pyramid"
    )
    rounds: Rounds = 1

    def recipe(self) -> Recipe:
        return Recipe.race(VARIANTS[self.variant], self.passes, self.level)


class RaceNowRequest(Body):
    variant: VariantName


class RoomChange(Body):
    rounds: Rounds


class MemberChange(Body):
    sits_out: bool


class NewBotRequest(Body):
    strength: Strength


class RacerProgress(BaseModel):
    seat: int
    version: int = Field(description="The version of the racer's game. Keep the highest")
    layout: list[bool] = Field(description="Whether each slot still holds a card")
    cards_left: int
    moves: int


class RacerView(RacerProgress):
    name: str | None = Field(description="Null for a deleted player")
    is_you: bool
    is_bot: bool
    is_away: bool
    state: RacerState
    place: int | None = Field(description="Known at once for a winner, else at the end")
    time_ms: int | None = Field(description="From the start to the win")


class MemberView(BaseModel):
    id: str = Field(description="The id of the membership, not of the player")
    name: str
    is_you: bool
    is_host: bool = Field(description="True for the earliest member who is not away")
    is_bot: bool
    is_away: bool
    sits_out: bool = Field(description="Whether races start without this member")
    wins: int = Field(description="First places in this room that were not shared")


class MatchEntry(BaseModel):
    rank: int
    name: str
    is_you: bool
    is_bot: bool
    points: int


class MatchView(BaseModel):
    round: int = Field(description="The number of the latest race in the match")
    rounds: int
    is_over: bool = Field(description="Whether it is decided. Rank 1 is the champion")
    entries: list[MatchEntry] = Field(description="Best first, from the races that have ended")


class RoomView(BaseModel):
    code: str
    variant: str
    passes: int | None
    level: Level | None
    is_public: bool = Field(description="Made by Race now, and so without a host")
    rounds: int = Field(description="How many races the next match has")
    version: int
    now: datetime = Field(description="The server's clock")
    phase: Phase
    members: list[MemberView]
    can_start: bool = Field(default=False, description="Whether you can start a race now")
    can_end: bool = Field(default=False, description="Whether you can end the race now")
    was_removed: bool = Field(default=False, description="Whether you are banned from the room")
    round: int = Field(description="How many races have started. Later fields describe the latest")
    starts_at: datetime | None = None
    ends_at: datetime | None = Field(default=None, description="The end, if nothing more happens")
    par: int | None = None
    racers: list[RacerView] = Field(default=[], description="By seat")
    game: str | None = Field(default=None, description="The id of your game in the race")
    match: MatchView | None = Field(default=None, description="The match that the race is in")

    @property
    def you(self) -> MemberView | None:
        return next((member for member in self.members if member.is_you), None)

    @property
    def is_racing(self) -> bool:
        return self.phase.is_racing

    @property
    def people(self) -> list[MemberView]:
        return [member for member in self.members if not member.is_bot]
