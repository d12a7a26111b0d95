"""A player's attempts at a daily, and the result that their first win makes."""

from datetime import datetime

from pydantic import BaseModel, Field
from sqlalchemy import Connection, select

from app.daily.calendar import Calendar
from app.daily.dailies import Daily, find_daily
from app.daily.tables import results
from app.daily.tallies import count_scores, count_try, is_hidden
from app.db.database import Database, upsert
from app.engine.steps import count_moves
from app.games.game import Game, Mode
from app.games.rows import add_game, game_to_continue, load_game, mark_replaced
from app.games.tables import games
from app.players.players import lock_player


class Result(BaseModel):
    moves: int
    assisted: bool
    late: bool = Field(description="Won after the day closed: keeps the streak, is not ranked")
    won_at: datetime
    game: str | None = Field(description="The id of the game that was won")


class Attempts:
    def __init__(self, database: Database, calendar: Calendar) -> None:
        self._database = database
        self._calendar = calendar

    def resume_or_start(self, player_id: int, daily: Daily) -> tuple[Game, bool]:
        """The attempt to go on with, or else a new one; and whether it is new."""
        with self._database.write() as conn:
            lock_player(conn, player_id)
            if game := last_attempt(conn, player_id, daily):
                return game, False
            return self._add_attempt(conn, player_id, daily), True

    def replay(self, player_id: int | None, public_id: str) -> Game:
        """A new game on the same deal, which is an attempt if that deal is an open daily."""
        with self._database.write() as conn:
            game = load_game(conn, player_id, public_id)
            lock_player(conn, game.player_id)
            if daily := daily_of(conn, game):
                replay = self._add_attempt(conn, game.player_id, daily)
            else:
                replay = add_game(conn, game.player_id, game.deal_id, self._calendar.now())
            mark_replaced(conn, game, replay)
            return replay

    def record_win(self, conn: Connection, game: Game) -> None:
        """Runs in the transaction of every step, so a win and its result land together."""
        daily = daily_of(conn, game) if game.position.is_won and game.mode == "daily" else None
        if daily is None or game.updated_at >= self._calendar.last_chance_of(daily.day):
            return
        is_late = game.updated_at >= daily.closes_at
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

    def would_be_result(self, conn: Connection, game: Game) -> bool:
        """Whether a win in this game would become its player's daily result."""
        daily = daily_of(conn, game) if game.mode == "daily" else None
        return daily is not None and self._can_give_result(conn, game.player_id, daily)

    def _can_give_result(self, conn: Connection, player_id: int, daily: Daily) -> bool:
        in_time = self._calendar.now() < self._calendar.last_chance_of(daily.day)
        return in_time and not result_of(conn, player_id, daily)

    def _add_attempt(self, conn: Connection, player_id: int, daily: Daily) -> Game:
        now = self._calendar.now()
        is_first = last_attempt(conn, player_id, daily) is None
        if is_first and now < daily.closes_at and not is_hidden(conn, player_id):
            count_try(conn, daily.id, 1)
        mode: Mode = "daily" if self._can_give_result(conn, player_id, daily) else "practice"
        return add_game(conn, player_id, daily.deal_id, now, mode, daily.day)


def last_attempt(conn: Connection, player_id: int | None, daily: Daily) -> Game | None:
    on_its_deal = (games.c.deal_id == daily.deal_id, games.c.day == daily.day)
    return game_to_continue(conn, player_id, *on_its_deal, or_untouched=True)


def daily_of(conn: Connection, game: Game) -> Daily | None:
    return find_daily(conn, game.position.deal.variant, game.day) if game.day else None


def result_of(conn: Connection, player_id: int | None, daily: Daily) -> Result | None:
    if player_id is None:
        return None
    row = conn.execute(
        select(*results.c["moves", "assisted", "late", "won_at"], games.c.public_id.label("game"))
        .outerjoin(games)
        .where(results.c.player_id == player_id, results.c.daily_id == daily.id)
    ).first()
    return Result.model_validate(row, from_attributes=True) if row else None
