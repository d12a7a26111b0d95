"""Awards medals to ranks 1 to 3 of each month's standings."""

from datetime import date

from sqlalchemy import (
    Connection,
    Date,
    delete,
    exists,
    func,
    insert,
    literal,
    select,
    tuple_,
    update,
)

from app.calendar import Calendar, Period
from app.daily.standings import in_period
from app.daily.tables import dailies, medals, results, settled_months, totals
from app.db.database import Database, upsert

PLAYER_TABLES = (medals,)

_MEDAL_RANKS = 3
_BEST_FIRST = ("withdrawn", "rank", "player_id")


def award_medals(database: Database, calendar: Calendar) -> None:
    """Awards the medals of every month that has closed and has none yet. A background job."""
    with database.read() as conn:
        months = {Period.of("month", day) for day in conn.scalars(select(dailies.c.day))}
        settled = set(conn.scalars(select(settled_months)))
    for month in months:
        if month.first_day not in settled and calendar.close_of(month.last_day) <= calendar.now():
            with database.write() as conn:
                _award(conn, month)


def _award(conn: Connection, month: Period) -> None:
    claim = upsert(conn, settled_months).values(month=month.first_day).on_conflict_do_nothing()
    if conn.execute(claim.returning(settled_months)).first() is None:
        return  # another worker has already awarded this month
    rank = func.rank().over(order_by=totals.c.score.desc()).label("rank")
    row = select(totals.c.player_id, literal(month.first_day, Date), rank, totals.c.wins)
    ranked = row.where(in_period(month)).subquery()
    winners = select(ranked).where(ranked.c.rank <= _MEDAL_RANKS)
    conn.execute(insert(medals).from_select(["player_id", "month", "rank", "wins"], winners))


def recheck_medals(conn: Connection, player_id: int) -> None:
    """Withdraws each medal that counted a win that is now void, and restores the rest."""
    wins = select(func.count()).select_from(results.join(dailies))
    wins = wins.where(results.c.player_id == player_id, ~results.c.late, ~results.c.void)
    for month in conn.scalars(select(medals.c.month).filter_by(player_id=player_id)).all():
        valid_wins = wins.where(dailies.c.day.in_(Period("month", month).days)).scalar_subquery()
        medal = update(medals).filter_by(player_id=player_id, month=month)
        conn.execute(medal.values(withdrawn=medals.c.wins > valid_wins))


def medals_of(conn: Connection, player_id: int | None) -> dict[date, int]:
    """Returns the player's medal rank by month, latest first, leaving out withdrawn medals."""
    query = select(*medals.c["month", "rank"]).filter_by(player_id=player_id, withdrawn=False)
    return dict(conn.execute(query.order_by(medals.c.month.desc())).all())


def merge_players(conn: Connection, guest_id: int, account_id: int) -> None:
    """Moves a guest's medals to an account, keeping the better of two for the same month."""
    both = (guest_id, account_id)
    other = medals.alias("other")
    has_better = exists().where(
        other.c.player_id.in_(both),
        other.c.month == medals.c.month,
        tuple_(*other.c[_BEST_FIRST]) < tuple_(*medals.c[_BEST_FIRST]),
    )
    conn.execute(delete(medals).where(medals.c.player_id.in_(both), has_better))
    conn.execute(update(medals).filter_by(player_id=guest_id).values(player_id=account_id))
    recheck_medals(conn, account_id)


def export_player(conn: Connection, player_id: int) -> dict[str, object]:
    won = medals_of(conn, player_id)
    return {"medals": [{"month": month, "rank": rank} for month, rank in won.items()]}
