"""The home page: today's deals, the streak, games to go on with, and practice."""

from datetime import date, timedelta
from typing import NamedTuple

from fastapi import APIRouter, Response
from sqlalchemy import Connection

from app.daily.attempts import Result, last_attempt, result_of
from app.daily.calendar import ONE_DAY
from app.daily.dailies import find_daily
from app.daily.leaderboard import winners_and_rank
from app.daily.routes import TheCalendar
from app.daily.streak import days_won, streak_of
from app.deals.tables import deals
from app.engine.variant import Variant
from app.engine.variants import VARIANTS
from app.games.game import Game
from app.games.rows import game_to_continue, load_game
from app.games.tables import games
from app.games.view import GameView, view_of
from app.pages.rendering import ThePage
from app.races.routes import TheRooms
from app.web.services import TheDatabase

router = APIRouter()


class DailyCard(NamedTuple):
    variant: Variant
    par: int | None = None
    attempt: GameView | None = None
    result: Result | None = None
    winners: int = 0
    rank: int | None = None


@router.get("/")
def home(page: ThePage, calendar: TheCalendar, rooms: TheRooms, database: TheDatabase) -> Response:
    player_id = page.visitor.player_id
    today = calendar.today()
    yesterday = today - ONE_DAY
    day_ends_at = calendar.end_of(today)
    with database.read() as conn:
        won = days_won(conn, player_id)
        cards = [_daily_card(conn, player_id, variant, today) for variant in VARIANTS.values()]
        streak_at_stake = yesterday not in won and yesterday - ONE_DAY in won
        rescues = [
            variant
            for variant in VARIANTS.values()
            if streak_at_stake and find_daily(conn, variant, yesterday)
        ]
        reviews = [
            view_of(game)
            for variant in VARIANTS.values()
            if (game := _game_to_review(conn, player_id, variant, yesterday))
            and not game.is_sealed(calendar.now())
        ]
        unfinished = _unfinished(conn, player_id, today)
    return page.render(
        "home.html",
        today=today,
        yesterday=yesterday,
        day_ends_at=day_ends_at,
        ms_left=(day_ends_at - calendar.now()) // timedelta(milliseconds=1),
        cards=cards,
        streak=streak_of(won, today),
        rescues=rescues,
        unfinished=unfinished,
        reviews=reviews,
        races=[room for room in rooms.of(player_id) if room.is_racing],
    )


def _daily_card(conn: Connection, player_id: int | None, variant: Variant, day: date) -> DailyCard:
    daily = find_daily(conn, variant, day)
    if daily is None:
        return DailyCard(variant)
    attempt = last_attempt(conn, player_id, daily)
    return DailyCard(
        variant,
        daily.par,
        view_of(attempt) if attempt else None,
        result_of(conn, player_id, daily),
        *winners_and_rank(conn, daily, player_id),
    )


def _game_to_review(
    conn: Connection, player_id: int | None, variant: Variant, day: date
) -> Game | None:
    """The win that is the player's result, or else their last attempt."""
    daily = find_daily(conn, variant, day)
    if daily is None:
        return None
    result = result_of(conn, player_id, daily)
    if result and result.game:
        return load_game(conn, player_id, result.game)
    attempt = last_attempt(conn, player_id, daily)
    return attempt if attempt and attempt.line else None


def _unfinished(conn: Connection, player_id: int | None, today: date) -> list[GameView]:
    """The last game of each kind, if it is not won. Today's deals and races are shown apart."""
    is_open_daily = (games.c.mode == "daily") & (games.c.day != today) & games.c.won_at.is_(None)
    may_continue = (games.c.mode == "practice") | is_open_daily
    latest = [
        game_to_continue(conn, player_id, deals.c.variant == name, may_continue, or_untouched=False)
        for name in VARIANTS
    ]
    return [view_of(game) for game in latest if game and not game.position.is_won]
