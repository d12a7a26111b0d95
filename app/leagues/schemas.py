"""The requests and responses of the league routes."""

import datetime

from pydantic import BaseModel, Field

from app.daily.schemas import Entry
from app.web.fields import Body, UserText


class NewLeagueRequest(Body):
    name: UserText


class JoinRequest(Body):
    invite: UserText = Field(description="The code at the end of the league's link")


class LeagueMember(BaseModel):
    id: int = Field(description="The id of the membership, not of the player")
    name: str
    is_you: bool
    is_owner: bool


class LeagueView(BaseModel):
    id: str
    name: str
    invite: str = Field(description="The invitation code. Anyone who has it can join")
    members: list[LeagueMember]


class DayTable(BaseModel):
    date: datetime.date
    par: int | None
    entries: list[Entry]


class WeekEntry(BaseModel):
    rank: int
    name: str
    is_you: bool
    stars: int
    first_tries: int
    days_won: int = Field(description="Days with a result in either game")
    unassisted_wins: int = Field(description="Counts both games, so up to two a day")
    wins: int = Field(description="All wins, with or without help")
    over_par: int = Field(description="The moves over par of all the week's results")


class WeekTable(BaseModel):
    first_day: datetime.date = Field(description="A Monday")
    last_day: datetime.date
    entries: list[WeekEntry]


class Winner(BaseModel):
    name: str | None = Field(description="Null for a deleted player")
    is_you: bool


class WonWeek(BaseModel):
    first_day: datetime.date = Field(description="A Monday")
    winners: list[Winner] = Field(description="More than one after a tie")
