"""Summarises a player's training data: mistakes by cause, drills due, and weekly results."""

from datetime import datetime
from typing import NamedTuple

from pydantic import BaseModel, Field
from sqlalchemy import Connection, case, func, select

from app.calendar import Calendar
from app.drills.form import Kind, Week, form_of
from app.drills.service import visible_mistakes
from app.drills.tables import mistakes
from app.engine.variants import VARIANTS
from app.solver.causes import Cause

MIN_LOSSES_FOR_USUAL = 5  # mistakes needed before the commonest cause is called the usual one

_LESSONS = {
    Cause.WRONG_TWIN: "twins",
    Cause.LAST_PARTNER: "covers",
    Cause.TOO_SOON: "wait",
    Cause.MISSED_PAIR: "waste",
    Cause.NO_DIGGING: "passes",
}


class CauseCount(BaseModel):
    cause: Cause
    count: int
    lesson: str
    drills: int = Field(description="How many of these mistakes are still scheduled as drills")


class Insights(BaseModel):
    losses: list[CauseCount] = Field(description="Commonest first")
    drills_due: int
    form: list[Week] = Field(
        description="Weekly results by kind of deal, for up to 12 weeks, oldest first"
    )
    improved: list[Kind] = Field(
        description="The kinds of deal with a significant upward trend in stars"
    )


class Mistakes(NamedTuple):
    """A summary of one player's mistakes in one variant."""

    causes: list[CauseCount]  # commonest first
    drills_due: int
    next_due_at: datetime | None

    @property
    def total(self) -> int:
        return sum(each.count for each in self.causes)

    @property
    def usual(self) -> CauseCount | None:
        """The commonest cause, or None if there are too few mistakes to tell."""
        return self.causes[0] if self.total >= MIN_LOSSES_FOR_USUAL else None


def mistakes_of(conn: Connection, player_id: int | None, now: datetime) -> dict[str, Mistakes]:
    """Returns a summary for each variant. Of equally common causes, the latest comes first."""
    query = (
        select(
            *mistakes.c["variant", "cause"],
            func.count().label("losses"),
            func.count(mistakes.c.due_at).label("drills"),
            func.count(case((mistakes.c.due_at <= now, 1))).label("due"),
            func.min(mistakes.c.due_at).label("due_at"),
        )
        .where(visible_mistakes(player_id))
        .group_by(*mistakes.c["variant", "cause"])
        .order_by(func.count().desc(), func.max(mistakes.c.id).desc())
    )
    rows = conn.execute(query).all()
    found = {}
    for name in VARIANTS:
        own = [row for row in rows if row.variant == name]
        causes = [
            CauseCount(
                cause=row.cause, count=row.losses, lesson=_LESSONS[row.cause], drills=row.drills
            )
            for row in own
        ]
        next_due_at = min((row.due_at for row in own if row.due_at), default=None)
        found[name] = Mistakes(causes, sum(row.due for row in own), next_due_at)
    return found


def insights_of(conn: Connection, player_id: int | None, calendar: Calendar) -> dict[str, Insights]:
    forms = form_of(conn, player_id, calendar)
    return {
        name: Insights(
            losses=own.causes,
            drills_due=own.drills_due,
            form=[week for form in forms if form.variant == name for week in form.weeks],
            improved=[form.kind for form in forms if form.variant == name and form.has_improved],
        )
        for name, own in mistakes_of(conn, player_id, calendar.now()).items()
    }
