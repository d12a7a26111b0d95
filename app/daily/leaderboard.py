"""Ranks a day's results: unassisted first, then fewer moves. Equal results share a rank."""

import datetime

from pydantic import BaseModel, Field
from sqlalchemy import Connection, RowMapping, false, func, select

from app.daily.dailies import Daily
from app.daily.tables import results
from app.players.tables import players


class Entry(BaseModel):
    rank: int
    name: str | None = Field(description="Null once the player is deleted")
    moves: int
    assisted: bool
    is_you: bool


class Leaderboard(BaseModel):
    date: datetime.date
    par: int | None
    total: int
    entries: list[Entry]
    you: Entry | None


def leaderboard_of(
    conn: Connection, daily: Daily, player_id: int | None, limit: int, offset: int = 0
) -> Leaderboard:
    ranked = (results.c.daily_id == daily.id, results.c.late == false())
    score = (results.c.assisted, results.c.moves)
    # A day has few distinct scores, so their counts give every rank in one pass of the index.
    tally = conn.execute(select(*score, func.count()).where(*ranked).group_by(*score)).all()

    def entry(row: RowMapping) -> Entry:
        own_score = (row["assisted"], row["moves"])
        better = sum(count for assisted, moves, count in tally if (assisted, moves) < own_score)
        return Entry(
            rank=better + 1,
            name=row["name"],
            moves=row["moves"],
            assisted=row["assisted"],
            is_you=player_id is not None and row["player_id"] == player_id,
        )

    rows = select(*score, results.c.player_id, players.c.name).outerjoin(players).where(*ranked)
    page = rows.order_by(*score, results.c.won_at, results.c.id).limit(limit).offset(offset)
    own = None
    if player_id is not None:
        own = conn.execute(rows.where(results.c.player_id == player_id)).mappings().first()
    return Leaderboard(
        date=daily.day,
        par=daily.par,
        total=sum(count for _, _, count in tally),
        entries=[entry(row) for row in conn.execute(page).mappings()],
        you=entry(own) if own else None,
    )
