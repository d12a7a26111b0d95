"""A player's record, by game and by passes or level."""

from typing import get_args

from pydantic import BaseModel, Field
from sqlalchemy import Connection, case, func, select

from app.deals.tables import deals
from app.engine.variants import Level
from app.games.help import AT_PAR, FIRST_TRY
from app.games.tables import games


class Record(BaseModel):
    variant: str
    passes: int | None
    level: Level | None
    played: int = Field(description="Games in which a step was taken; a replay is another game")
    won: int
    win_rate: float
    best_moves: int | None = Field(description="This and the next three are of wins only")
    average_moves: float | None
    best_ms: int | None
    average_ms: float | None
    average_over_par: float | None = Field(description="Of the wins on deals with a proven par")
    wins_at_par: int = Field(description="Without help, on a deal that was not typed in")
    first_try_wins: int = Field(description="In the first game on a deal, with no undo or help")


def records_of(conn: Connection, player_id: int | None) -> list[Record]:
    is_won = games.c.won_at.is_not(None)
    moves = case((is_won, games.c.moves))
    time = case((is_won, games.c.played_ms))
    kind = deals.c["variant", "passes", "level"]
    query = (
        select(
            *kind,
            func.count().label("played"),
            func.count(games.c.won_at).label("won"),
            func.min(moves).label("best_moves"),
            func.avg(moves).label("average_moves"),
            func.min(time).label("best_ms"),
            func.avg(time).label("average_ms"),
            func.avg(moves - deals.c.par).label("average_over_par"),
            func.count(case((AT_PAR, 1))).label("wins_at_par"),
            func.count(case((is_won & FIRST_TRY, 1))).label("first_try_wins"),
        )
        .join_from(games, deals)
        .where(games.c.player_id == player_id, games.c.version > 0, games.c.start_steps == 0)
        .group_by(*kind)
    )
    records = [
        Record.model_validate(
            {**row, "passes": row["passes"] or None, "win_rate": row["won"] / row["played"]}
        )
        for row in conn.execute(query).mappings()
    ]
    return sorted(records, key=_easiest_first)


def _easiest_first(record: Record) -> tuple[int, int]:
    return -(record.passes or 0), [*get_args(Level), None].index(record.level)
