"""The home page: today's deals, the streak, games to go on with, and the ways to play more."""

from datetime import date, datetime, timedelta
from typing import NamedTuple

from fastapi import APIRouter, Response
from sqlalchemy import Connection, func, select

from app.calendar import ONE_DAY
from app.daily.leaderboard import winners_and_rank
from app.daily.results import days_to_mend, days_won, streak_of
from app.daily.schemas import Result
from app.daily.service import find_daily, last_attempt, result_of
from app.deals.tables import deals
from app.engine.steps import count_moves
from app.engine.variants import VARIANTS, Variant
from app.games.continuing import unfinished_games
from app.games.game import Game
from app.games.schemas import view_of
from app.games.service import load_game
from app.games.tables import games
from app.languages import say
from app.pages.rendering import TheOffer, ThePage
from app.puzzles.service import lessons_done_by
from app.web.services import TheServices

router = APIRouter()


class DailyCard(NamedTuple):
    variant: Variant
    par: int | None = None
    moves_so_far: int = 0
    result: Result | None = None
    winners: int = 0
    rank: int | None = None
    review_opens_at: datetime | None = None


@router.get("/")
def home(page: ThePage, offer: TheOffer, services: TheServices) -> Response:
    calendar = page.visitor.calendar
    player_id = page.visitor.player_id
    now, today = calendar.now(), calendar.today()
    yesterday = today - ONE_DAY
    day_ends_at = calendar.end_of(today)
    with services.database.read() as conn:
        won = days_won(conn, player_id)
        cards = [_daily_card(conn, player_id, variant, today) for variant in VARIANTS.values()]
        # Each is offered for a day after its seal ends, which far to the east is two days on.
        reviews = [
            view_of(game, now)
            for variant in VARIANTS.values()
            for day in (yesterday, yesterday - ONE_DAY)
            if (game := _game_to_review(conn, player_id, variant, day))
            and game.sealed_until
            and game.sealed_until <= now < game.sealed_until + ONE_DAY
        ]
        played = (
            select(deals.c.variant)
            .join(games)
            .where(games.c.player_id == player_id, games.c.version > 0)
            .where(games.c.mode != "puzzle")
            .group_by(deals.c.variant)
            .order_by(func.max(games.c.updated_at).desc())
        )
        variants_played = list(conn.scalars(played))
        done = lessons_done_by(conn, player_id)
        to_learn = [each for each in VARIANTS.values() if (each.name, "basics") not in done]
        not_todays = (games.c.mode != "daily") | (games.c.day != today)
        unfinished = unfinished_games(conn, player_id, not_todays, or_untouched=False)
    return page.render(
        "home.html",
        today=today,
        day_ends_at=day_ends_at,
        ms_left=(day_ends_at - now) // timedelta(milliseconds=1),
        cards=cards,
        streak=streak_of(won, today),
        rescues={day: calendar.late_until(day) for day in days_to_mend(won, calendar)},
        unfinished=[view_of(game, now) for game in unfinished],
        reviews=reviews,
        offer=offer,
        to_learn=[] if variants_played else to_learn,
        last_variant=next(iter(variants_played or VARIANTS)),
        home_data={
            "today": today.isoformat(),
            "practice": [offer.usual[name].rules for name in variants_played],
            "titles": {name: say(variant.title) for name, variant in VARIANTS.items()},
            "unfinished": [view_of(game, now).model_dump(mode="json") for game in unfinished],
        },
        races=[room for room in services.rooms.of(player_id) if room.is_racing],
    )


def _daily_card(conn: Connection, player_id: int | None, variant: Variant, day: date) -> DailyCard:
    daily = find_daily(conn, variant, day)
    if daily is None:
        return DailyCard(variant)
    attempt = last_attempt(conn, player_id, daily)
    return DailyCard(
        variant,
        daily.par,
        count_moves(attempt.line) if attempt else 0,
        result_of(conn, player_id, daily),
        *winners_and_rank(conn, daily, player_id),
        attempt.sealed_until if attempt else None,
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
