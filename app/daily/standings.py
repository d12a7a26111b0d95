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

_SORT_KEY = tuple_(totals.c.score, totals.c.player_id)  # higher is better; the id breaks ties
_BEST_FIRST = (totals.c.score.desc(), totals.c.player_id.desc())


def in_period(period: Period) -> ColumnElement[bool]:
    return (totals.c.period == period.kind) & (totals.c.first_day == period.first_day)


def standings_of(
    conn: Connection, period: Period, player_id: int | None, limit: int, offset: int = 0
) -> Standings:
    """Returns one page of the standings, and the player's own entry with its neighbours."""
    listed = select(totals.c.player_id).where(in_period(period))
    page = _rows(conn, period, listed.order_by(*_BEST_FIRST).limit(limit).offset(offset))
    own = conn.execute(
        select(totals).where(in_period(period)).filter_by(player_id=player_id)
    ).first()
    around: list[_Row] = []
    if own:
        own_key = (own.score, own.player_id)
        above = listed.where(own_key < _SORT_KEY).order_by(totals.c.score, totals.c.player_id)
        from_own = listed.where(own_key >= _SORT_KEY).order_by(*_BEST_FIRST)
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
        # Count after reading the rows, so that a concurrent win cannot produce "rank 2 of 1".
        total=_count(conn, period),
    )


def _rows(conn: Connection, period: Period, player_ids: Select[int]) -> Sequence[_Row]:
    """Returns these players' totals, names and medals, best first.

    Taking the ids as a subquery avoids joining the rows that an offset skips.
    """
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
    """Adds ranks to consecutive rows of the standings, querying only for the first row's position.

    With scores 9, 9, 9, 7 and rows that start at the second, the positions are 2, 3, 4 and the
    ranks are 1, 1, 4.
    """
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
            rank=ranks.setdefault(row.score, position),
            is_you=row.player_id == player_id,
        )
        for position, row in enumerate(rows, better + ahead_in_tie + 1)
    ]


def _climb(conn: Connection, period: Period, own: _Row) -> Climb | None:
    """Returns the fewest extra stars that guarantee passing the next player, and the rank gained.

    Assumes that nobody else scores. Returns None if the player is first.
    """
    ahead = select(totals).where(in_period(period), totals.c.score > own.score)
    rival = conn.execute(ahead.order_by(totals.c.score).limit(1)).first()
    if rival is None:
        return None
    # Equalling the rival's stars is enough only with more first tries.
    stars = max(own.stars + 1, rival.stars + (rival.first_tries >= own.first_tries))
    # Future moves over par are unknown, so assume that every tie on stars and first tries is lost.
    at_worst = Totals(stars, own.first_tries - 1, own.wins, over_par=0).score
    still_ahead = _count(conn, period, totals.c.score > at_worst)
    return Climb(stars=stars - own.stars, rank=still_ahead + 1)


def _count(conn: Connection, period: Period, *conditions: ColumnElement[bool]) -> int:
    query = select(func.count()).select_from(totals).where(in_period(period), *conditions)
    return conn.execute(query).scalar_one()
