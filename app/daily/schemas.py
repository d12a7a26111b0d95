"""The responses of a daily's routes."""

import datetime

from pydantic import BaseModel, Field


class Result(BaseModel):
    moves: int
    stars: int
    assisted: bool
    late: bool = Field(description="Won after the day closed: keeps the streak, is not ranked")
    won_at: datetime.datetime
    game: str | None = Field(description="The id of the game that was won")


class Streak(BaseModel):
    current: int
    best: int


class DailyView(BaseModel):
    variant: str
    date: datetime.date
    par: int | None
    now: datetime.datetime = Field(description="The server's clock")
    ends_at: datetime.datetime = Field(description="When the next day's deal arrives")
    closes_at: datetime.datetime = Field(description="Wins before this are ranked")
    late_until: datetime.datetime = Field(description="Wins before this keep the streak")
    result: Result | None
    share: str | None = Field(description="Your result in words that spoil nothing")


class Entry(BaseModel):
    rank: int
    name: str | None = Field(description="Null for an anonymous or a deleted player")
    moves: int
    stars: int
    assisted: bool
    is_you: bool


class Bar(BaseModel):
    moves: int
    players: int


class Leaderboard(BaseModel):
    date: datetime.date
    par: int | None
    total: int = Field(description="How many results are ranked")
    tried: int = Field(description="How many players began the deal before it closed")
    fewest_moves: int | None = Field(description="Of the results that are ranked first")
    entries: list[Entry]
    you: Entry | None
    around_you: list[Entry] = Field(description="Your entry, with up to two on either side")
    tied_with: int = Field(description="How many others share your rank")
    better_than: int | None = Field(description="Of the others who tried, the percentage you beat")
    histogram: list[Bar]
