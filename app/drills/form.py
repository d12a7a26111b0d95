"""A player's form: how their first game on each deal went, week by week."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from math import sqrt
from statistics import NormalDist, correlation, fmean
from typing import NamedTuple

from pydantic import BaseModel, Field
from sqlalchemy import Connection, exists, select, tuple_

from app.calendar import ONE_DAY, Calendar
from app.deals.tables import deals
from app.engine.rules import Status
from app.engine.variants import Level
from app.games.game import stars_for
from app.games.tables import games

WEEKS = 12

# The chance of a false claim at one look. It is this small because players look again and again.
_SIGNIFICANCE = 0.005
_FEWEST_GAMES = 12

_earlier = games.alias("earlier")
_IS_FIRST_ON_DEAL = ~exists().where(
    _earlier.c.player_id == games.c.player_id,
    _earlier.c.deal_id == games.c.deal_id,
    _earlier.c.version > 0,
    tuple_(*_earlier.c["created_at", "id"]) < tuple_(*games.c["created_at", "id"]),
)
_FIRST_GAMES = (
    select(
        *deals.c["variant", "passes", "level", "par"],
        *games.c["created_at", "status", "moves", "assisted", "first_try"],
    )
    .join_from(games, deals)
    .where(games.c.version > 0, games.c.start_steps == 0, games.c.mode != "puzzle")
    .where(~games.c.typed, games.c.first_try | _IS_FIRST_ON_DEAL)
    .order_by(*games.c["created_at", "id"])
)


class Kind(BaseModel):
    passes: int | None
    level: Level | None


class Week(Kind):
    week: date = Field(description="Its Monday")
    games: int = Field(description="First games on a deal that were begun in it")
    first_try_wins: int
    average_stars: float = Field(description="A game that is not won has no stars")


class Form(NamedTuple):
    """Of one kind of deal."""

    variant: str
    kind: Kind
    weeks: list[Week]
    has_improved: bool


class _Outcome(NamedTuple):
    day: date
    stars: int
    is_first_try_win: bool


def form_of(conn: Connection, player_id: int | None, calendar: Calendar) -> list[Form]:
    """The last weeks' form at each kind of deal, the most played first."""
    first_day = _monday_of(calendar.today()) - timedelta(weeks=WEEKS - 1)
    is_recent = games.c.created_at >= calendar.end_of(first_day - ONE_DAY)
    rows = conn.execute(_FIRST_GAMES.where(games.c.player_id == player_id, is_recent))
    by_kind = defaultdict[tuple[str, int, Level | None], list[_Outcome]](list)
    for variant, passes, level, par, begun, status, moves, assisted, first_try in rows.all():
        is_won = status == Status.WON
        stars = stars_for(moves, par, assisted=assisted) if is_won else 0
        outcome = _Outcome(calendar.date_of(begun), stars, is_won and first_try and not assisted)
        by_kind[variant, passes, level].append(outcome)
    kinds = sorted(by_kind, key=lambda kind: -len(by_kind[kind]))
    rising = have_improved([[outcome.stars for outcome in by_kind[kind]] for kind in kinds])
    forms = []
    for (variant, passes, level), has_improved in zip(kinds, rising, strict=True):
        kind = Kind(passes=passes or None, level=level)
        weeks = _weeks_of(kind, by_kind[variant, passes, level])
        forms.append(Form(variant, kind, weeks, has_improved))
    return forms


def have_improved(series: Sequence[Sequence[int]]) -> list[bool]:
    """For each series of stars, whether it rises beyond chance.

    Each gets Mantel's one-sided test for trend, with Bonferroni's correction for how many do.
    """
    tested = sum(len(stars) >= _FEWEST_GAMES for stars in series)
    return [
        len(stars) >= _FEWEST_GAMES and _p_of_trend(stars) < _SIGNIFICANCE / tested
        for stars in series
    ]


def _p_of_trend(stars: Sequence[int]) -> float:
    if len(set(stars)) == 1:
        return 1
    z = correlation(range(len(stars)), stars) * sqrt(len(stars) - 1)
    return NormalDist().cdf(-z)


def _weeks_of(kind: Kind, outcomes: list[_Outcome]) -> list[Week]:
    by_week = defaultdict[date, list[_Outcome]](list)
    for outcome in outcomes:
        by_week[_monday_of(outcome.day)].append(outcome)
    return [
        Week(
            **dict(kind),
            week=monday,
            games=len(played),
            first_try_wins=sum(outcome.is_first_try_win for outcome in played),
            average_stars=fmean([outcome.stars for outcome in played]),
        )
        for monday, played in by_week.items()
    ]


def _monday_of(day: date) -> date:
    return date.fromordinal(day.toordinal() - day.weekday())
