"""Season: stars and first tries on results, totals, medals, and the leagues' finished weeks"""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"

ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")
DAY = timedelta(days=1)
WEEK = 7 * DAY
WEEKS_SETTLED = 52
USUAL_CLOSE = time(14, tzinfo=UTC)  # on the next date

RESULTS_OF_DATES = """results JOIN dailies ON dailies.id = daily_id JOIN deals ON deals.id = deal_id
    WHERE ranked AND day BETWEEN :first AND :last"""
OVER_PAR = "coalesce(sum(moves - par), 0)"
FIRST_TRIES = "count(CASE WHEN first_try THEN 1 END)"

MARK_RESULTS = """UPDATE results SET
    stars = (
        SELECT CASE WHEN results.assisted THEN 1 WHEN results.moves <= par + par / 10 THEN 3
                    WHEN results.moves <= par + par / 4 THEN 2 ELSE 1 END
        FROM dailies JOIN deals ON deals.id = deal_id WHERE dailies.id = daily_id),
    first_try = NOT assisted
        AND EXISTS (SELECT 1 FROM games WHERE games.id = game_id AND games.first_try)"""
COUNT_FIRST_TRIES = """UPDATE score_counts SET first_tries = (
    SELECT count(*) FROM results
    WHERE daily_id = score_counts.daily_id AND ranked = true AND assisted = score_counts.assisted
        AND moves = score_counts.moves AND first_try)"""
ADD_TOTALS = f"""INSERT INTO totals
    SELECT player_id, :period, :first, sum(stars), {FIRST_TRIES}, count(*), {OVER_PAR},
        sum(stars) * 1000000000 + {FIRST_TRIES} * 1000000 - {OVER_PAR}
    FROM {RESULTS_OF_DATES} AND player_id IS NOT NULL GROUP BY player_id"""
# The rule until now: days won, then wins without help, then all wins, then fewer moves over par.
ADD_WEEK_WINNERS = f"""INSERT INTO week_winners (league_id, first_day, player_id)
    SELECT :league, :first, player_id FROM (
        SELECT player_id, rank() OVER (ORDER BY count(DISTINCT day) DESC,
            count(CASE WHEN NOT assisted THEN 1 END) DESC, count(*) DESC, {OVER_PAR}) AS place
        FROM {RESULTS_OF_DATES}
            AND player_id IN (SELECT player_id FROM league_members WHERE group_id = :league)
        GROUP BY player_id
    ) AS week WHERE place = 1 ORDER BY player_id"""


def upgrade() -> None:
    _add_tables()
    op.execute(MARK_RESULTS)
    op.execute(COUNT_FIRST_TRIES)
    closes = _stored_closes()
    for period, first, last in _periods_of(set(closes)):
        _execute(ADD_TOTALS, period=period, first=first, last=last)
        if period == "month" and _has_closed(last, closes):
            _execute("INSERT INTO settled_months VALUES (:first)", first=first)
    _settle_leagues(closes)
    # About half of them are too easy for what medium now means, and the shelf refills in seconds.
    op.execute("UPDATE deals SET shelf = 'retired' WHERE shelf = 'heart-medium'")


def _add_tables() -> None:
    op.add_column("results", sa.Column("stars", sa.Integer, nullable=False, server_default="1"))
    op.add_column(
        "results", sa.Column("first_try", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.add_column(
        "score_counts", sa.Column("first_tries", sa.Integer, nullable=False, server_default="0")
    )
    op.create_table(
        "totals",
        _player_key(),
        sa.Column("period", sa.String(8), primary_key=True),
        sa.Column("first_day", sa.Date, primary_key=True),
        sa.Column("stars", sa.Integer, nullable=False),
        sa.Column("first_tries", sa.Integer, nullable=False),
        sa.Column("wins", sa.Integer, nullable=False),
        sa.Column("over_par", sa.Integer, nullable=False),
        sa.Column("score", sa.BigInteger, nullable=False),
    )
    op.create_index("ix_totals_ranking", "totals", ["period", "first_day", "score", "player_id"])
    op.create_table(
        "medals",
        _player_key(),
        sa.Column("month", sa.Date, primary_key=True),
        sa.Column("rank", sa.Integer, nullable=False),
        sa.Column("wins", sa.Integer, nullable=False),
    )
    op.create_table("settled_months", sa.Column("month", sa.Date, primary_key=True))


def _player_key() -> sa.Column[int]:
    key = sa.ForeignKey("players.id", ondelete="CASCADE")
    return sa.Column("player_id", ID, key, primary_key=True)


def _stored_closes() -> dict[date, datetime]:
    query = sa.text("SELECT day, sealed_until FROM dailies JOIN deals ON deals.id = deal_id")
    rows = op.get_bind().execute(query.columns(day=sa.Date, sealed_until=sa.DateTime))
    return {day: _in_utc(close) for day, close in rows}


def _has_closed(day: date, closes: dict[date, datetime]) -> bool:
    return closes.get(day, datetime.combine(day + DAY, USUAL_CLOSE)) <= datetime.now(UTC)


def _periods_of(days: set[date]) -> Iterator[tuple[str, date, date]]:
    for monday in {_monday_of(day) for day in days}:
        yield "week", monday, monday + WEEK - DAY
    for first in {day.replace(day=1) for day in days}:
        yield "month", first, (first + 31 * DAY).replace(day=1) - DAY


def _settle_leagues(closes: dict[date, datetime]) -> None:
    # In the east it may be Monday already.
    until = _monday_of(datetime.now(UTC).date() + DAY)
    while not _has_closed(until - DAY, closes):
        until -= WEEK
    query = sa.text("SELECT id, created_at, settled_until FROM leagues")
    leagues = op.get_bind().execute(query.columns(created_at=sa.DateTime, settled_until=sa.Date))
    for league, created_at, settled_until in leagues.all():
        first = _monday_of(_in_utc(created_at).date())
        monday = max(first, settled_until or first, until - WEEKS_SETTLED * WEEK)
        while monday < until:
            _execute(ADD_WEEK_WINNERS, league=league, first=monday, last=monday + WEEK - DAY)
            monday += WEEK
        _execute("UPDATE leagues SET settled_until = :day WHERE id = :id", day=monday, id=league)


def _execute(sql: str, **parameters: object) -> None:
    op.execute(sa.text(sql).bindparams(**parameters))


def _monday_of(day: date) -> date:
    return day - day.weekday() * DAY


def _in_utc(moment: datetime) -> datetime:
    """SQLite's moments are in UTC, and do not say so."""
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
