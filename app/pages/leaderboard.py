"""The leaderboard of a day, and the standings of a week or a month."""

from datetime import date

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse
from sqlalchemy import Connection

from app.accounts.operator import is_host
from app.calendar import ONE_DAY, Calendar, PeriodKind
from app.coach.report import load_first_win, share_of
from app.daily.attempts import result_of
from app.daily.leaderboard import leaderboard_of
from app.daily.results import days_won, streak_of
from app.daily.service import find_daily, last_attempt
from app.daily.standings import standings_of
from app.engine.variants import VARIANTS, Variant
from app.games.game import most_moves
from app.games.schemas import view_of
from app.pages.charts import histogram_bars
from app.pages.rendering import ThePage
from app.web.fields import DateInPath, Offset, VariantInPath
from app.web.services import TheServices

router = APIRouter()

_ROWS = 10
_FEWEST_FOR_CHART = 10
_DATES_AT_ONCE = 2  # how far ahead of the reader's date a friend's can be


@router.get("/leaderboard")
def todays_leaderboard(page: ThePage) -> Response:
    """Of the game that the player played last."""
    variant, *_ = *page.load_profile().played, *VARIANTS
    return RedirectResponse(f"/leaderboard/{variant}/today")


@router.get("/leaderboard/{variant}/{date}")
def leaderboard(
    date: DateInPath,
    variant: VariantInPath,
    page: ThePage,
    services: TheServices,
    offset: Offset = 0,
    first_try: bool = False,
) -> Response:
    calendar = page.visitor.calendar
    day = calendar.read_day(date)
    player_id = page.visitor.player_id
    now, today = calendar.now(), calendar.today()
    if today < day <= today + _DATES_AT_ONCE * ONE_DAY:
        with services.database.read() as conn:
            ahead = find_daily(conn, variant, day)
            has_begun = ahead and last_attempt(conn, player_id, ahead)
        if not has_begun:
            opens_at = calendar.end_of(day - ONE_DAY)
            return page.render("not_yet.html", variant=variant, day=day, opens_at=opens_at)
    if calendar.is_in_archive(day):
        daily = services.dailies.preview(variant, day)
    else:
        daily = services.dailies.get(variant, day, today, player_id)
    with services.database.read() as conn:
        board = leaderboard_of(conn, daily, player_id, _ROWS, offset, first_try=first_try)
        win = load_first_win(conn, player_id, daily.deal_id)
        return page.render(
            "leaderboard.html",
            variant=variant,
            daily=daily,
            is_today=day == today,
            is_open=now < daily.closes_at,
            keeps_streak=now < calendar.late_until(day),
            offset=offset,
            rows=_ROWS,
            is_host=player_id and is_host(conn, player_id),
            first_try=first_try,
            board=board,
            bars=histogram_bars(board) if board.total >= _FEWEST_FOR_CHART else None,
            star_limits=daily.par and {3: most_moves(daily.par, 3), 2: most_moves(daily.par, 2)},
            result=result_of(conn, player_id, daily),
            win=view_of(win, now) if win else None,
            share=share_of(conn, win, calendar) if win else None,
            streak=streak_of(days_won(conn, player_id), today),
            earlier=day - ONE_DAY if can_open(conn, calendar, variant, day - ONE_DAY) else None,
            later=day + ONE_DAY if can_open(conn, calendar, variant, day + ONE_DAY) else None,
            tabs=[
                each
                for each in VARIANTS.values()
                if each is variant or can_open(conn, calendar, each, day)
            ],
        )


def can_open(conn: Connection, calendar: Calendar, variant: Variant, day: date) -> bool:
    """Whether the daily is in the archive, or older and was dealt in its time."""
    if calendar.is_in_archive(day):
        return True
    return day < calendar.today() and find_daily(conn, variant, day) is not None


@router.get("/standings/{period}/{date}")
def standings(
    period: PeriodKind, date: DateInPath, page: ThePage, services: TheServices, offset: Offset = 0
) -> Response:
    calendar, player_id = page.visitor.calendar, page.visitor.player_id
    shown = calendar.read_period(period, date)
    today = calendar.today()
    days_left = sum(day > today for day in shown.days)
    is_current = today in shown.days
    todays = [services.dailies.preview(each, today) for each in VARIANTS.values() if is_current]
    with services.database.read() as conn:
        board = standings_of(conn, shown, player_id, _ROWS, offset)
        to_play = [daily for daily in todays if not result_of(conn, player_id, daily)]
        has_won = not days_won(conn, player_id).isdisjoint(shown.days)
    most_stars = 3 * (len(to_play) + len(VARIANTS) * days_left)
    return page.render(
        "standings.html",
        period=shown,
        board=board,
        is_current=is_current,
        is_open=calendar.now() < calendar.close_of(shown.last_day),
        climb=board.climb if board.climb and board.climb.stars <= most_stars else None,
        to_play=to_play,
        has_won=has_won,
        offset=offset,
        rows=_ROWS,
        earlier=shown.first_day - ONE_DAY if calendar.is_in_archive(shown.first_day) else None,
        later=shown.last_day + ONE_DAY if shown.last_day < today else None,
    )
