"""What a room's routes are sent, and what they show of a rival: an outline and counts, no card."""

from datetime import datetime
from typing import Annotated

from pydantic import BaseModel, Field

from app.deals.recipes import Recipe
from app.engine.variants import VARIANTS, Level, VariantName
from app.races.bots import Strength
from app.races.state import Phase, RacerState, is_racing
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
    version: int = Field(description="Of the racer's game: keep the progress with the highest")
    layout: list[bool] = Field(description="Whether each slot still holds a card")
    cards_left: int
    moves: int


class RacerView(RacerProgress):
    name: str | None = Field(description="Null for a deleted player")
    is_you: bool
    is_bot: bool
    is_away: bool
    state: RacerState
    place: int | None = Field(description="A winner's at once, and the others' at the end")
    time_ms: int | None = Field(description="From the start to the win")


class MemberView(BaseModel):
    id: str = Field(description="Of the membership")
    name: str
    is_you: bool
    is_host: bool = Field(description="Of those who are here, the first to have joined")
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
    round: int = Field(description="Which of its races is the room's last")
    rounds: int
    is_over: bool = Field(description="Rank 1 is then the champion")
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
    was_removed: bool = Field(default=False, description="Whether you are shut out of the room")
    round: int = Field(description="How many races have started here; the rest is of the last")
    starts_at: datetime | None = None
    ends_at: datetime | None = Field(default=None, description="If nothing more happens")
    par: int | None = None
    racers: list[RacerView] = Field(default=[], description="By seat")
    game: str | None = Field(default=None, description="The id of your game in it")
    match: MatchView | None = Field(default=None, description="If it is part of one")

    @property
    def you(self) -> MemberView | None:
        return next((member for member in self.members if member.is_you), None)

    @property
    def is_racing(self) -> bool:
        return is_racing(self.phase)

    @property
    def people(self) -> list[MemberView]:
        return [member for member in self.members if not member.is_bot]
