"""Ranks the players of a week or a month by their totals. Equal totals share a rank."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, func, select, tuple_

from app.calendar import Period
from app.daily.leaderboard import NEIGHBOURS, PUBLIC_NAME
from app.daily.schemas import Climb, Standing, Standings
from app.daily.tables import medals, totals
from app.daily.tallies import Totals
from app.players.tables import players

_Row = Row[*tuple[Any, ...]]

_PLACE = tuple_(totals.c.score, totals.c.player_id)  # highest first, and no two are equal
_BEST_FIRST = (totals.c.score.desc(), totals.c.player_id.desc())


def in_period(period: Period) -> ColumnElement[bool]:
    return (totals.c.period == period.kind) & (totals.c.first_day == period.first_day)


def standings_of(
    conn: Connection, period: Period, player_id: int | None, limit: int, offset: int = 0
) -> Standings:
    listed = select(totals.c.player_id).where(in_period(period))
    page = _rows(conn, period, listed.order_by(*_BEST_FIRST).limit(limit).offset(offset))
    own = conn.execute(
        select(totals).where(in_period(period)).filter_by(player_id=player_id)
    ).first()
    around: list[_Row] = []
    if own:
        place = (own.score, own.player_id)
        above = listed.where(place < _PLACE).order_by(totals.c.score, totals.c.player_id)
        from_own = listed.where(place >= _PLACE).order_by(*_BEST_FIRST)
        around += _rows(conn, period, above.limit(NEIGHBOURS))
        around += _rows(conn, period, from_own.limit(NEIGHBOURS + 1))
    around_you = _ranked(conn, period, around, player_id)
    return Standings(
        first_day=period.first_day,
        last_day=period.last_day,
        entries=_ranked(conn, period, page, player_id),
        you=next((each for each in around_you if each.is_you), None),
        around_you=around_you,
        climb=_climb(conn, period, own) if own else None,
        # Read last, so that a win landing meanwhile cannot make anyone "2 of 1".
        total=_count(conn, period),
    )


def _rows(conn: Connection, period: Period, player_ids: Select[int]) -> Sequence[_Row]:
    """These players' totals, best first. Only their rows are joined, however far down they lie."""
    medal = select(medals.c.rank).where(
        medals.c.player_id == totals.c.player_id,
        medals.c.month == totals.c.first_day,
        totals.c.period == "month",
        ~medals.c.withdrawn,
    )
    query = (
        select(totals, *PUBLIC_NAME, medal.label("medal"))
        .join_from(totals, players)
        .where(in_period(period), totals.c.player_id.in_(player_ids.correlate(None)))
    )
    return conn.execute(query.order_by(*_BEST_FIRST)).all()


def _ranked(
    conn: Connection, period: Period, rows: Sequence[_Row], player_id: int | None
) -> list[Standing]:
    """Entries for rows that follow one another. Only the first one's rank has to be counted."""
    if not rows:
        return []
    top = rows[0]
    better = _count(conn, period, totals.c.score > top.score)
    ahead_in_tie = _count(
        conn, period, totals.c.score == top.score, totals.c.player_id > top.player_id
    )
    ranks = {top.score: better + 1}
    return [
        Standing(
            **row._asdict(),
            rank=ranks.setdefault(row.score, place),
            is_you=row.player_id == player_id,
        )
        for place, row in enumerate(rows, better + ahead_in_tie + 1)
    ]


def _climb(conn: Connection, period: Period, own: _Row) -> Climb | None:
    """The fewest further stars that are sure to pass someone, while the others stand still."""
    ahead = select(totals).where(in_period(period), totals.c.score > own.score)
    rival = conn.execute(ahead.order_by(totals.c.score).limit(1)).first()
    if rival is None:
        return None
    stars = max(own.stars + 1, rival.stars + (rival.first_tries >= own.first_tries))
    # Their moves over par are unknown, so they would win only against fewer first tries.
    at_worst = Totals(stars, own.first_tries - 1, own.wins, over_par=0).score
    still_ahead = _count(conn, period, totals.c.score > at_worst)
    return Climb(stars=stars - own.stars, rank=still_ahead + 1)


def _count(conn: Connection, period: Period, *conditions: ColumnElement[bool]) -> int:
    query = select(func.count()).select_from(totals).where(in_period(period), *conditions)
    return conn.execute(query).scalar_one()
