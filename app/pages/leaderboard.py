"""The pages for a day's leaderboard, and for the standings of a week or a month."""

from datetime import date

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse
from sqlalchemy import Connection

from app.accounts.operator import is_host
from app.calendar import ONE_DAY, Calendar, PeriodKind
from app.coach.report import load_first_win, share_text_for
from app.daily.attempts import result_of
from app.daily.leaderboard import leaderboard_of
from app.daily.results import days_won, streak_of
from app.daily.service import Dailies, Daily, find_daily
from app.daily.standings import standings_of
from app.engine.variants import VARIANTS, Variant
from app.games.game import move_limit
from app.games.schemas import view_of
from app.pages.charts import histogram_bars
from app.pages.rendering import ThePage
from app.web.fields import DateInPath, Offset, VariantInPath
from app.web.services import TheServices

router = APIRouter()

_ROWS = 10
_FEWEST_FOR_CHART = 10  # ranked results needed to show the histogram
_MOST_DAYS_AHEAD = 2  # the largest difference between the dates in two time zones


@router.get("/leaderboard")
def todays_leaderboard(page: ThePage) -> Response:
    """Redirects to today's leaderboard for the variant that the player played last."""
    variant = next(iter(page.load_profile().played or VARIANTS))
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
    daily = _daily_to_show(services.dailies, calendar, variant, day, player_id)
    if daily is None:
        opens_at = calendar.end_of(day - ONE_DAY)
        return page.render("not_yet.html", variant=variant, day=day, opens_at=opens_at)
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
            star_limits=daily.par and {3: move_limit(daily.par, 3), 2: move_limit(daily.par, 2)},
            result=result_of(conn, player_id, daily),
            win=view_of(win, now) if win else None,
            share=share_text_for(conn, win, calendar) if win else None,
            streak=streak_of(days_won(conn, player_id), today),
            earlier=day - ONE_DAY if can_open(conn, calendar, variant, day - ONE_DAY) else None,
            later=day + ONE_DAY if can_open(conn, calendar, variant, day + ONE_DAY) else None,
            tabs=[
                each
                for each in VARIANTS.values()
                if each is variant or can_open(conn, calendar, each, day)
            ],
        )


def _daily_to_show(
    dailies: Dailies, calendar: Calendar, variant: Variant, day: date, player_id: int | None
) -> Daily | None:
    """Returns the daily for a leaderboard page, or None if it opens soon for this player.

    A link from a friend in another time zone can be a day or two early. Later dates raise 404.
    """
    today = calendar.today()
    if calendar.is_in_archive(day):
        return dailies.preview(variant, day)
    if today < day <= today + _MOST_DAYS_AHEAD * ONE_DAY:
        return dailies.find_attempted(variant, day, player_id)
    return dailies.get(variant, day, today, player_id)


def can_open(conn: Connection, calendar: Calendar, variant: Variant, day: date) -> bool:
    """Whether a daily has a page: its date is playable, or is older and has a stored deal."""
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
    # The tip on how to move up is shown only if enough stars can still be won.
    stars_left = 3 * (len(to_play) + len(VARIANTS) * days_left)
    return page.render(
        "standings.html",
        period=shown,
        board=board,
        is_current=is_current,
        is_open=calendar.now() < calendar.close_of(shown.last_day),
        climb=board.climb if board.climb and board.climb.stars <= stars_left else None,
        to_play=to_play,
        has_won=has_won,
        offset=offset,
        rows=_ROWS,
        earlier=shown.first_day - ONE_DAY if calendar.is_in_archive(shown.first_day) else None,
        later=shown.last_day + ONE_DAY if shown.last_day < today else None,
    )
