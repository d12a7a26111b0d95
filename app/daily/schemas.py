"""The responses of the daily deal, leaderboard and standings routes."""

import datetime

from pydantic import BaseModel, Field

from app.engine.variants import Level


class Result(BaseModel):
    moves: int
    stars: int
    first_try: bool
    assisted: bool
    late: bool = Field(description="Won after the day closed: keeps the streak, is not ranked")
    void: bool = Field(description="Voided by a moderator: keeps the streak, is not ranked")
    won_at: datetime.datetime
    game: str | None = Field(description="The id of the game that was won")


class Streak(BaseModel):
    current: int
    best: int


class DailyView(BaseModel):
    variant: str
    date: datetime.date
    level: Level | None = Field(description="Null for a Pyramid daily from before levels")
    par: int | None
    now: datetime.datetime = Field(description="The server's clock")
    ends_at: datetime.datetime = Field(description="When the next day's deal arrives")
    closes_at: datetime.datetime = Field(description="Wins before this are ranked")
    late_until: datetime.datetime = Field(description="Wins before this keep the streak")
    result: Result | None
    share: str | None = Field(description="Your result as spoiler-free text to share")
    trophy_game: str | None = Field(description="Your game whose win completed this date's month")


class Entry(BaseModel):
    id: int = Field(description="The id of the result")
    rank: int
    name: str | None = Field(description="Null for an anonymous or a deleted player")
    made_up: bool = Field(description="The name is one that the site gave to a guest")
    moves: int
    stars: int
    first_try: bool
    assisted: bool
    is_you: bool
    has_line: bool = Field(description="Whether the game is stored. False for a deleted player")


class Bar(BaseModel):
    moves: int
    players: int


class Leaderboard(BaseModel):
    date: datetime.date
    par: int | None
    total: int = Field(description="How many results are ranked")
    tried: int = Field(description="How many players began the deal before it closed")
    fewest_moves: int | None = Field(description="The moves of the top-ranked result")
    entries: list[Entry]
    you: Entry | None
    around_you: list[Entry] = Field(description="Your entry, with up to two on either side")
    tied_with: int = Field(description="How many others share your rank")
    better_than: int | None = Field(description="Of the others who tried, the percentage you beat")
    histogram: list[Bar]


class Line(BaseModel):
    line: list[str]


class Standing(BaseModel):
    rank: int
    name: str | None = Field(description="Null for an anonymous player")
    made_up: bool = Field(description="The name is one that the site gave to a guest")
    stars: int
    first_tries: int
    wins: int
    over_par: int = Field(description="The moves over par of all these wins")
    is_you: bool
    medal: int | None = Field(default=None, description="The rank, 1 to 3, when a month closed")


class Climb(BaseModel):
    stars: int = Field(description="How many more stars guarantee passing the next player")
    rank: int = Field(description="The worst rank that you would have with those stars")


class Standings(BaseModel):
    first_day: datetime.date
    last_day: datetime.date
    total: int = Field(description="How many players are listed")
    entries: list[Standing]
    you: Standing | None
    around_you: list[Standing] = Field(description="Your entry, with up to two on either side")
    climb: Climb | None = Field(description="How to move up. Null if you are first or not listed")
