"""The streak, worked out from the results so that it can never drift from them."""

from datetime import date

from pydantic import BaseModel
from sqlalchemy import Connection, select

from app.daily.calendar import ONE_DAY
from app.daily.tables import dailies, results


class Streak(BaseModel):
    current: int
    best: int


def days_won(conn: Connection, player_id: int | None) -> set[date]:
    if player_id is None:
        return set()
    return set(conn.scalars(select(dailies.c.day).join(results).filter_by(player_id=player_id)))


def streak_of(days: set[date], today: date) -> Streak:
    run_ending: dict[date, int] = {}
    for day in sorted(days):
        run_ending[day] = run_ending.get(day - ONE_DAY, 0) + 1
    return Streak(
        current=run_ending.get(today) or run_ending.get(today - ONE_DAY, 0),
        best=max(run_ending.values(), default=0),
    )
