"""Computes a player's *form*: weekly results, and whether they are improving.

Only the first game on each deal counts. A win scores 1 to 3 stars, and any other game 0.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from math import sqrt
from statistics import NormalDist, correlation, fmean
from typing import Any, NamedTuple

from pydantic import BaseModel, Field
from sqlalchemy import Connection, case, exists, select, tuple_

from app.calendar import ONE_DAY, Calendar, Period
from app.deals.tables import deals
from app.engine.variants import Level
from app.games.game import stars_for
from app.games.tables import games

WEEKS = 12

# Stricter than the usual 0.05, because the test is repeated every time a player views their form.
_SIGNIFICANCE = 0.005
_FEWEST_GAMES = 12

_KindKey = tuple[str, int, Level | None]  # variant, passes and level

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
        case((games.c.won_at.is_not(None), games.c.moves)),
        *games.c["assisted", "first_try"],
    )
    .join_from(games, deals)
    .where(games.c.version > 0, games.c.start_steps == 0, games.c.mode != "puzzle")
    .where(~games.c.typed, games.c.first_try | _IS_FIRST_ON_DEAL)
    .order_by(*games.c["created_at", "id"])
)


class Kind(BaseModel):
    """A kind of deal, within one variant."""

    passes: int | None
    level: Level | None


class Week(Kind):
    """One week's results on one kind of deal."""

    week: date = Field(description="The week's Monday")
    games: int = Field(description="Games begun that week, counting only the first on each deal")
    first_try_wins: int
    average_stars: float = Field(description="A game that is not won has no stars")


class Form(NamedTuple):
    """A player's weekly results on one kind of deal."""

    variant: str
    kind: Kind
    weeks: list[Week]
    has_improved: bool


@dataclass
class _Tally:
    stars: list[int] = field(default_factory=list)
    first_try_wins: int = 0


def form_of(conn: Connection, player_id: int | None, calendar: Calendar) -> list[Form]:
    """Returns the player's form on each kind of deal played in the last `WEEKS` weeks."""
    tallies = _tally(conn, player_id, calendar)
    rising = have_improved(
        [[stars for tally in weeks.values() for stars in tally.stars] for weeks in tallies.values()]
    )
    forms = []
    for (variant, passes, level), has_improved in zip(tallies, rising, strict=True):
        kind = Kind(passes=passes or None, level=level)
        weeks = [
            Week(
                **dict(kind),
                week=monday,
                games=len(tally.stars),
                first_try_wins=tally.first_try_wins,
                average_stars=fmean(tally.stars),
            )
            for monday, tally in tallies[variant, passes, level].items()
        ]
        forms.append(Form(variant, kind, weeks, has_improved))
    return forms


def _tally(
    conn: Connection, player_id: int | None, calendar: Calendar
) -> dict[_KindKey, dict[date, _Tally]]:
    """Groups the player's results by kind of deal and then by week, in the order of play."""
    this_monday = Period.of("week", calendar.today()).first_day
    mondays = [this_monday - timedelta(weeks=ago) for ago in range(WEEKS)]
    starts = [calendar.end_of(monday - ONE_DAY) for monday in mondays]
    # The condition on `updated_at` is redundant, but lets the query use an index.
    is_recent = (games.c.updated_at >= starts[-1]) & (games.c.created_at >= starts[-1])
    week = case(*((games.c.created_at >= start, ago) for ago, start in enumerate(starts)))
    query = _FIRST_GAMES.add_columns(week).where(games.c.player_id == player_id, is_recent)
    rows: Iterable[Sequence[Any]] = conn.execute(query)
    tallies = defaultdict[_KindKey, dict[date, _Tally]](lambda: defaultdict(_Tally))
    for variant, passes, level, par, moves_to_win, assisted, first_try, weeks_ago in rows:
        tally = tallies[variant, passes, level][mondays[weeks_ago]]
        if moves_to_win is None:
            tally.stars.append(0)
        else:
            tally.stars.append(stars_for(moves_to_win, par, assisted=assisted))
            tally.first_try_wins += first_try and not assisted
    return tallies


def have_improved(series: Sequence[Sequence[int]]) -> list[bool]:
    """Says for each series of stars whether it has a statistically significant upward trend.

    Uses Mantel's one-sided trend test, with a Bonferroni correction for the number of series
    tested.
    """
    tested = sum(len(stars) >= _FEWEST_GAMES for stars in series)
    return [
        len(stars) >= _FEWEST_GAMES and _trend_p_value(stars) < _SIGNIFICANCE / tested
        for stars in series
    ]


def _trend_p_value(stars: Sequence[int]) -> float:
    if len(set(stars)) == 1:
        return 1
    z = correlation(range(len(stars)), stars) * sqrt(len(stars) - 1)
    return NormalDist().cdf(-z)
