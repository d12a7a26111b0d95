"""A player's statistics, grouped by variant, number of passes and level.

*Par* is the fewest moves that win a deal.
"""

from collections import Counter
from typing import get_args

from pydantic import BaseModel, Field
from sqlalchemy import Connection, case, func, select

from app.deals.tables import deals
from app.engine.variants import Level
from app.games.game import stars_for
from app.games.help import AT_PAR, FIRST_TRY
from app.games.tables import games


class Record(BaseModel):
    variant: str
    passes: int | None
    level: Level | None
    played: int = Field(description="Games in which a step was taken; a replay is another game")
    won: int
    win_rate: float
    best_moves: int | None = Field(description="Best and average figures count only wins")
    average_moves: float | None
    best_ms: int | None
    average_ms: float | None
    average_over_par: float | None = Field(description="Of the wins on deals with a proven par")
    wins_by_stars: list[int] = Field(
        description="How many wins earned one, two and three stars. Typed deals earn none"
    )
    wins_at_par: int = Field(description="Without help, on a deal that was not typed in")
    first_try_wins: int = Field(description="In the first game on a deal, with no undo or help")


def records_of(conn: Connection, player_id: int | None) -> list[Record]:
    """Returns a record for each kind of deal played, without puzzles or games begun mid-way."""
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
        .where(games.c.mode != "puzzle")
        .group_by(*kind)
    )
    # Stars are computed in Python, so a second query counts wins by the inputs of `stars_for`.
    score = (games.c.moves, deals.c.par, games.c.assisted)
    wins_by_score = (
        query.with_only_columns(*kind, *score, func.count())
        .where(is_won, ~games.c.typed)
        .group_by(*score)
    )
    stars = Counter[tuple[object, ...]]()
    for *of_kind, move_count, par, assisted, wins in conn.execute(wins_by_score):
        stars[*of_kind, stars_for(move_count, par, assisted=assisted)] += wins
    records = []
    for row in conn.execute(query):
        derived = {
            "passes": row.passes or None,
            "win_rate": row.won / row.played,
            "wins_by_stars": [
                stars[row.variant, row.passes, row.level, each] for each in (1, 2, 3)
            ],
        }
        records.append(Record.model_validate(row._asdict() | derived))
    return sorted(records, key=_display_order)


def _display_order(record: Record) -> tuple[int, int]:
    return -(record.passes or 0), [*get_args(Level), None].index(record.level)
