"""One deal a day for each game, a player's attempts at it, and the result of their first win."""

import threading
from datetime import date, datetime
from random import Random
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, select, update

from app.daily.calendar import ONE_DAY, Calendar
from app.daily.schemas import Result
from app.daily.tables import dailies, results
from app.daily.tallies import count_scores, count_try, is_hidden
from app.db.database import Database, upsert
from app.deals.recipes import Recipe
from app.deals.service import store_deal
from app.deals.solver_pool import SolverPool
from app.deals.tables import deals
from app.engine.messages import Message
from app.engine.steps import count_moves
from app.engine.variant import Variant
from app.engine.variants import VARIANTS
from app.errors import Code, Problem
from app.games.continuing import game_to_continue
from app.games.game import Game, Mode
from app.games.service import add_game, last_played, take_from_hand
from app.games.tables import games
from app.players.service import load_player, lock_player

_DAILY = (
    select(dailies, *deals.c["par", "closes_everywhere_at"])
    .join(deals)
    .where(dailies.c.variant == bindparam("variant"), dailies.c.day == bindparam("day"))
)
_RESULT = (
    select(*results.c["moves", "assisted", "late", "won_at"], games.c.public_id.label("game"))
    .outerjoin(games)
    .where(results.c.player_id == bindparam("player"), results.c.daily_id == bindparam("daily"))
)
_ANY_ATTEMPT = (
    select(games.c.id)
    .filter_by(**{name: bindparam(name) for name in ("player_id", "deal_id", "day", "in_hand")})
    .limit(1)
)


class Daily(NamedTuple):
    id: int
    variant: str
    day: date
    deal_id: int
    closes_at: datetime  # in the site's zone
    tried: int
    par: int | None
    closes_everywhere_at: datetime | None

    def closes_for(self, calendar: Calendar) -> datetime:
        return calendar.close_of(self.day) if calendar.stays else self.closes_at


class Dailies:
    """The dailies of all players. It knows only the site's calendar, so none can move another's."""

    def __init__(
        self, database: Database, calendar: Calendar, pool: SolverPool, rng: Random
    ) -> None:
        self._database = database
        self._calendar = calendar
        self._pool = pool
        self._rng = rng
        self._making = {variant: threading.Lock() for variant in VARIANTS.values()}

    def get(self, variant: Variant, day: date, today: date, player_id: int | None = None) -> Daily:
        """The daily, made on demand if it is the reader's `today` and missing."""
        daily = self.find(variant, day)
        if day > today:
            with self._database.read() as conn:
                # Someone who has flown west may have played it already.
                if not (daily and last_attempt(conn, player_id, daily)):
                    raise still_to_come(day)
        if daily is None and day != today:
            raise Problem(Code.NOT_FOUND, Message("There was no daily deal on {day}.", day=day))
        return daily or self.make(variant, day)

    def make(self, variant: Variant, day: date) -> Daily:
        # The lock only spares searches; the unique constraint is what keeps a day to one deal.
        with self._making[variant]:
            self._make_if_missing(variant, day, self._pool)
        daily = self.find(variant, day)
        assert daily
        return daily

    def make_ahead(self, pool: SolverPool) -> None:
        """Somewhere it may already be tomorrow, or still yesterday."""
        today = self._calendar.today()
        for variant in VARIANTS.values():
            self.find(variant, today - ONE_DAY)
            for day in (today, today + ONE_DAY):
                self._make_if_missing(variant, day, pool)

    def find(self, variant: Variant, day: date) -> Daily | None:
        with self._database.read() as conn:
            daily = find_daily(conn, variant, day)
        if daily and day >= self._calendar.today() - ONE_DAY:
            return self._follow_operator(daily)
        return daily

    def _follow_operator(self, daily: Daily) -> Daily:
        """The operator may have set the site's zone, or upgraded, after this deal was made."""
        is_past = daily.day < self._calendar.today()
        closes_at = daily.closes_at if is_past else self._calendar.close_of(daily.day)
        everywhere = self._calendar.close_everywhere_of(daily.day)
        if (daily.closes_at, daily.closes_everywhere_at) != (closes_at, everywhere):
            seal = {"sealed_until": closes_at, "closes_everywhere_at": everywhere}
            with self._database.write() as conn:
                conn.execute(update(dailies).filter_by(id=daily.id).values(closes_at=closes_at))
                conn.execute(update(deals).filter_by(id=daily.deal_id).values(seal))
        return daily._replace(closes_at=closes_at, closes_everywhere_at=everywhere)

    def _make_if_missing(self, variant: Variant, day: date, pool: SolverPool) -> None:
        if self.find(variant, day):
            return
        checked = pool.find(Recipe.daily(variant), self._rng)
        closes_at = self._calendar.close_of(day)
        with self._database.write() as conn:
            deal_id = store_deal(conn, checked, self._calendar.now(), sealed_until=closes_at)
            everywhere = self._calendar.close_everywhere_of(day)
            conn.execute(
                update(deals).filter_by(id=deal_id).values(closes_everywhere_at=everywhere)
            )
            added = conn.execute(
                upsert(conn, dailies)
                .values(variant=variant.name, day=day, deal_id=deal_id, closes_at=closes_at)
                .on_conflict_do_nothing()
                .returning(dailies.c.id)
            ).first()
            if added is None:
                conn.rollback()


def find_daily(conn: Connection, variant: Variant, day: date) -> Daily | None:
    row = conn.execute(_DAILY, {"variant": variant.name, "day": day}).first()
    return Daily(*row) if row else None


def still_to_come(day: date) -> Problem:
    return Problem(Code.NOT_FOUND, Message("The deal of {day} is still to come.", day=day))


class Attempts:
    def __init__(self, database: Database, calendar: Calendar) -> None:
        self._database = database
        self._calendar = calendar

    def resume_or_start(self, player_id: int, daily: Daily, *, in_hand: bool) -> tuple[Game, bool]:
        """The attempt to go on with, or else a new one; and whether it is new."""
        with self._database.write() as conn:
            lock_player(conn, player_id)
            return self.open(conn, player_id, daily, in_hand=in_hand)

    def open(
        self, conn: Connection, player_id: int, daily: Daily, *, in_hand: bool = False
    ) -> tuple[Game, bool]:
        """As `resume_or_start`, for a locked player."""
        if game := last_attempt(conn, player_id, daily):
            return game, False
        if daily.day > self._calendar_of(conn, player_id).today():
            raise still_to_come(daily.day)
        if _has_attempt(conn, player_id, daily, in_hand=True):
            [held] = last_played(conn, player_id, *_attempts_at(daily), in_hand=True)
            return (held, False) if in_hand else (self.begin(conn, held), True)
        return self.add(conn, player_id, daily, in_hand=in_hand), True

    def add(
        self,
        conn: Connection,
        player_id: int,
        daily: Daily,
        *,
        in_hand: bool = False,
        public_id: str | None = None,
    ) -> Game:
        """A locked player's new attempt, which is practice once it can give no result."""
        in_time = None if in_hand else self._count_try(conn, player_id, daily)
        mode: Mode = "daily" if self._can_give_result(conn, player_id, daily) else "practice"
        now = self._calendar.now()
        return add_game(
            conn,
            player_id,
            daily.deal_id,
            now,
            mode,
            daily.day,
            in_hand=in_hand,
            public_id=public_id,
            begun_in_time=in_time,
        )

    def begin(self, conn: Connection, game: Game) -> Game:
        """Lets a locked player's game in hand count, and with it their try at its daily."""
        daily = daily_of(conn, game)
        in_time = self._count_try(conn, game.player_id, daily) if daily else None
        return take_from_hand(conn, game, self._calendar.now(), begun_in_time=in_time)

    def _calendar_of(self, conn: Connection, player_id: int) -> Calendar:
        return self._calendar.of(load_player(conn, player_id).stays)

    def _count_try(self, conn: Connection, player_id: int, daily: Daily) -> bool:
        """Whether the day is still open for the player."""
        in_time = self._calendar.now() < daily.closes_for(self._calendar_of(conn, player_id))
        is_first = not _has_attempt(conn, player_id, daily)
        if is_first and in_time and not is_hidden(conn, player_id):
            count_try(conn, daily.id, 1)
        return in_time

    def record_result(self, conn: Connection, game: Game) -> None:
        """Stores the result of a first win, in the transaction of the winning change."""
        daily = daily_of(conn, game) if game.position.is_won and game.mode == "daily" else None
        if daily is None:
            return
        calendar = self._calendar_of(conn, game.player_id)
        if game.updated_at >= calendar.last_chance_of(daily.day):
            return
        # A merge may have brought the game here from a zone where its day had closed.
        begun_late = conn.scalar(select(games.c.begun_in_time).filter_by(id=game.id)) is False
        is_late = begun_late or game.updated_at >= daily.closes_for(calendar)
        result = upsert(conn, results).values(
            daily_id=daily.id,
            player_id=game.player_id,
            game_id=game.id,
            moves=count_moves(game.line),
            assisted=game.assisted,
            late=is_late,
            ranked=not (is_late or is_hidden(conn, game.player_id)),
            won_at=game.updated_at,
        )
        if result_id := conn.scalar(result.on_conflict_do_nothing().returning(results.c.id)):
            count_scores(conn, results.c.id == result_id, 1)

    def daily_at_stake(self, conn: Connection, game: Game) -> Daily | None:
        """The daily of this game's deal, if its player can still get a result there."""
        daily = daily_of(conn, game)
        return daily if daily and self._can_give_result(conn, game.player_id, daily) else None

    def _can_give_result(self, conn: Connection, player_id: int, daily: Daily) -> bool:
        in_time = self._calendar.now() < self._calendar_of(conn, player_id).last_chance_of(
            daily.day
        )
        return in_time and not result_of(conn, player_id, daily)


def last_attempt(conn: Connection, player_id: int | None, daily: Daily) -> Game | None:
    if not _has_attempt(conn, player_id, daily):
        return None
    return game_to_continue(conn, player_id, *_attempts_at(daily), or_untouched=True)


def _has_attempt(
    conn: Connection, player_id: int | None, daily: Daily, *, in_hand: bool = False
) -> bool:
    """Far cheaper than finding it, and in the rush for a new daily nobody has one."""
    which = {"player_id": player_id, "deal_id": daily.deal_id, "day": daily.day, "in_hand": in_hand}
    return conn.scalar(_ANY_ATTEMPT, which) is not None


def _attempts_at(daily: Daily) -> tuple[ColumnElement[bool], ...]:
    return games.c.deal_id == daily.deal_id, games.c.day == daily.day


def daily_of(conn: Connection, game: Game) -> Daily | None:
    return find_daily(conn, game.position.deal.variant, game.day) if game.day else None


def result_of(conn: Connection, player_id: int | None, daily: Daily) -> Result | None:
    if player_id is None:
        return None
    row = conn.execute(_RESULT, {"player": player_id, "daily": daily.id}).first()
    return Result.model_validate(row, from_attributes=True) if row else None
