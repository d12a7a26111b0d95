"""One deal a day for each game, a player's attempts at it, and the result of their first win."""

from datetime import date, datetime, timedelta
from random import Random
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, delete, exists, select, update

from app.calendar import ONE_DAY, Calendar
from app.daily.schemas import Result
from app.daily.tables import dailies, results
from app.daily.tallies import count_scores, count_try, is_hidden, recount_totals
from app.db.database import Database, upsert
from app.deals.recipes import Recipe
from app.deals.service import NO_DEAL, find_deal, store_deal
from app.deals.tables import deals
from app.engine.messages import Message
from app.engine.steps import count_moves
from app.engine.variants import VARIANTS, Level, Variant
from app.errors import Code, Problem
from app.games.continuing import game_to_continue
from app.games.game import Game, Mode
from app.games.service import add_game, last_played, take_from_hand
from app.games.tables import games
from app.players.tables import players
from app.search.pool import SolverPool
from app.search.service import Searches
from app.web.waiting import KeyedLocks

_MOST_WAITING = 32  # requests, for dailies that are being dealt
_LONGEST_OPEN = timedelta(days=3)  # from a date, in any zone, to its close in any other
_KEPT_IN_HAND = timedelta(days=7)
_DELETED_AT_ONCE = 500

_DAILY = (
    select(dailies, *deals.c["par", "sealed_until", "level"])
    .join(deals)
    .where(dailies.c.variant == bindparam("variant"), dailies.c.day == bindparam("day"))
)
_RESULT = (
    select(*results.c["moves", "stars", "first_try", "assisted", "late", "void", "won_at"])
    .add_columns(games.c.public_id.label("game"))
    .outerjoin(games)
    .where(results.c.player_id == bindparam("player"), results.c.daily_id == bindparam("daily"))
)
_ATTEMPT = exists().where(
    games.c.player_id == players.c.id,
    games.c.deal_id == bindparam("deal"),
    games.c.day == bindparam("day"),
)
_PARTICIPATION = select(
    _ATTEMPT.where(~games.c.in_hand),
    _ATTEMPT.where(games.c.in_hand),
    exists().where(results.c.player_id == players.c.id, results.c.daily_id == bindparam("daily")),
    players.c.hidden,
).where(players.c.id == bindparam("player"))


class Daily(NamedTuple):
    id: int
    variant: str
    day: date
    deal_id: int
    tried: int  # how many players began it in time
    par: int | None
    closes_at: datetime
    level: Level | None


class _Participation(NamedTuple):
    """What a player has done on a daily so far."""

    has_attempt: bool = False
    has_one_in_hand: bool = False
    has_result: bool = False
    is_hidden: bool = False

    @property
    def adds_a_try(self) -> bool:
        """Whether an attempt that is begun in time makes them one more player who tried."""
        return not (self.has_attempt or self.is_hidden)


class Dailies:
    """Finds and deals each date's dailies."""

    def __init__(
        self, database: Database, calendar: Calendar, searches: Searches, rng: Random
    ) -> None:
        self._database = database
        self._calendar = calendar
        self._searches = searches
        self._rng = rng
        self._making = KeyedLocks(_MOST_WAITING)

    def get(self, variant: Variant, day: date, today: date, player_id: int | None = None) -> Daily:
        """The daily, made on demand if it is the reader's `today` and missing."""
        daily = self.find(variant, day)
        if day > today:
            with self._database.read() as conn:
                # Someone who has flown west may have played it already.
                if not (daily and last_attempt(conn, player_id, daily)):
                    raise still_to_come(day)
        if daily is None and day != today:
            raise no_daily_on(day)
        return daily or self.make(variant, day)

    def make(self, variant: Variant, day: date, player_id: int | None = None) -> Daily:
        """Deals the daily unless that is done. The search counts against the player, if given."""
        # The lock only avoids duplicate searches. A unique constraint keeps a day to one deal.
        with self._making.holding((variant, day)):
            while not (daily := self.find(variant, day)):
                with self._searches.for_player(player_id, NO_DEAL) as pool:
                    self._deal(variant, day, pool)
        return daily

    def make_ahead(self, pool: SolverPool) -> None:
        """Deals today's and tomorrow's, since somewhere it may be tomorrow already."""
        today = self._calendar.today()
        for variant in VARIANTS.values():
            for day in (today, today + ONE_DAY):
                if not self.find(variant, day):
                    self._deal(variant, day, pool)

    def find(self, variant: Variant, day: date) -> Daily | None:
        with self._database.read() as conn:
            return find_daily(conn, variant, day)

    def preview(self, variant: Variant, day: date) -> Daily:
        """The daily, or what can be said of one that nobody has had dealt yet. That has id 0."""
        level = Recipe.daily(variant, day).level
        undealt = Daily(0, variant.name, day, 0, 0, None, self._calendar.close_of(day), level)
        return self.find(variant, day) or undealt

    def set_closes(self) -> None:
        """Recomputes the close of each date that is not yet over, as the zone may have changed."""
        now = self._calendar.now()
        recent = (
            select(dailies.c.day, *deals.c["id", "sealed_until"])
            .join_from(dailies, deals)
            .where(dailies.c.day >= now.date() - _LONGEST_OPEN)
        )
        with self._database.read() as conn:
            rows = conn.execute(recent).all()
        for day, deal_id, stored in rows:
            close = self._calendar.close_of(day)
            if stored != close and now < max(stored, close):
                with self._database.write() as conn:
                    conn.execute(update(deals).filter_by(id=deal_id).values(sealed_until=close))

    def _deal(self, variant: Variant, day: date, pool: SolverPool) -> None:
        checked = find_deal(pool, Recipe.daily(variant, day), self._rng)
        closes_at = self._calendar.close_of(day)
        with self._database.write() as conn:
            deal_id = store_deal(conn, checked, self._calendar.now(), sealed_until=closes_at)
            added = conn.execute(
                upsert(conn, dailies)
                .values(variant=variant.name, day=day, deal_id=deal_id)
                .on_conflict_do_nothing()
                .returning(dailies.c.id)
            ).first()
            if added is None:
                conn.rollback()


def find_daily(conn: Connection, variant: Variant, day: date) -> Daily | None:
    row = conn.execute(_DAILY, {"variant": variant.name, "day": day}).first()
    return Daily(*row) if row else None


def no_daily_on(day: date) -> Problem:
    return Problem(Code.NOT_FOUND, Message("There was no daily deal on {day}.", day=day))


def still_to_come(day: date) -> Problem:
    return Problem(Code.NOT_FOUND, Message("The deal of {day} is still to come.", day=day))


class Attempts:
    """A player's games on a daily, and the result of their first win."""

    def __init__(self, database: Database, calendar: Calendar) -> None:
        self._database = database
        self._calendar = calendar

    def open(
        self, conn: Connection, player_id: int, daily: Daily, today: date, *, in_hand: bool = False
    ) -> tuple[Game, bool]:
        """A locked player's attempt to go on with, or else a new one; and whether it is new."""
        so_far = _participation(conn, player_id, daily)
        if so_far.has_attempt and (game := last_attempt(conn, player_id, daily)):
            return game, False
        if daily.day > today:
            raise still_to_come(daily.day)
        if so_far.has_one_in_hand:
            [held] = last_played(conn, player_id, *_attempts_at(daily), in_hand=True)
            return (held, False) if in_hand else (self.begin(conn, held), True)
        return self._add(conn, player_id, daily, so_far, in_hand=in_hand), True

    def add(
        self, conn: Connection, player_id: int, daily: Daily, public_id: str | None = None
    ) -> Game:
        """A locked player's further attempt."""
        so_far = _participation(conn, player_id, daily)
        return self._add(conn, player_id, daily, so_far, public_id=public_id)

    def begin(self, conn: Connection, game: Game) -> Game:
        """Starts a locked player's game in hand, as if it had been dealt at this moment."""
        in_time = None
        if daily := daily_of(conn, game):
            so_far = _participation(conn, game.player_id, daily)
            in_time = self._calendar.now() < daily.closes_at
            if in_time and so_far.adds_a_try:
                count_try(conn, daily.id)
            game = game._replace(mode=self._mode_for(daily, so_far))
        return take_from_hand(conn, game, self._calendar.now(), begun_in_time=in_time)

    def delete_old_dailies_in_hand(self) -> None:
        """Deletes dailies that were dealt ahead and never played. Late moves get a new attempt."""
        is_old = games.c.in_hand & (games.c.day < self._calendar.today() - _KEPT_IN_HAND)
        while True:
            with self._database.read() as conn:
                ids = conn.scalars(select(games.c.id).where(is_old).limit(_DELETED_AT_ONCE)).all()
            if not ids:
                return
            with self._database.write() as conn:
                conn.execute(delete(games).where(games.c.id.in_(ids), games.c.in_hand))

    def record_result(self, conn: Connection, game: Game) -> None:
        """Stores the result of a first win, in the transaction of the winning change."""
        daily = daily_of(conn, game) if game.position.is_won and game.mode == "daily" else None
        if daily is None or game.updated_at >= self._calendar.late_until(daily.day):
            return
        is_late = game.updated_at >= daily.closes_at
        result = upsert(conn, results).values(
            daily_id=daily.id,
            player_id=game.player_id,
            game_id=game.id,
            moves=count_moves(game.line),
            stars=game.stars,
            first_try=game.first_try,
            assisted=game.assisted,
            late=is_late,
            ranked=not (is_late or is_hidden(conn, game.player_id)),
            won_at=game.updated_at,
        )
        if result_id := conn.scalar(result.on_conflict_do_nothing().returning(results.c.id)):
            recount_totals(conn, game.player_id, daily.day)
            count_scores(conn, results.c.id == result_id, 1)

    def daily_at_stake(self, conn: Connection, game: Game) -> Daily | None:
        """The daily of this game's deal, if its player can still get a result there."""
        daily = daily_of(conn, game)
        if daily and self._mode_for(daily, _participation(conn, game.player_id, daily)) == "daily":
            return daily
        return None

    def _add(
        self,
        conn: Connection,
        player_id: int,
        daily: Daily,
        so_far: _Participation,
        *,
        in_hand: bool = False,
        public_id: str | None = None,
    ) -> Game:
        now = self._calendar.now()
        in_time = None if in_hand else now < daily.closes_at
        game = add_game(
            conn,
            player_id,
            daily.deal_id,
            now,
            self._mode_for(daily, so_far),
            daily.day,
            in_hand=in_hand,
            public_id=public_id,
            begun_in_time=in_time,
        )
        if in_time and so_far.adds_a_try:
            # Last, as everyone who begins this daily waits for its row until the commit.
            count_try(conn, daily.id)
        return game

    def _mode_for(self, daily: Daily, so_far: _Participation) -> Mode:
        """An attempt is practice once it can give no result."""
        in_time = self._calendar.now() < self._calendar.late_until(daily.day)
        return "daily" if in_time and not so_far.has_result else "practice"


def last_attempt(conn: Connection, player_id: int | None, daily: Daily) -> Game | None:
    return game_to_continue(conn, player_id, *_attempts_at(daily))


def _participation(conn: Connection, player_id: int, daily: Daily) -> _Participation:
    which = {"player": player_id, "daily": daily.id, "deal": daily.deal_id, "day": daily.day}
    return _Participation(*conn.execute(_PARTICIPATION, which).first() or ())


def _attempts_at(daily: Daily) -> tuple[ColumnElement[bool], ...]:
    return games.c.deal_id == daily.deal_id, games.c.day == daily.day


def daily_of(conn: Connection, game: Game) -> Daily | None:
    return find_daily(conn, game.position.deal.variant, game.day) if game.day else None


def result_of(conn: Connection, player_id: int | None, daily: Daily) -> Result | None:
    if player_id is None:
        return None
    row = conn.execute(_RESULT, {"player": player_id, "daily": daily.id}).first()
    return Result(**row._asdict()) if row else None
