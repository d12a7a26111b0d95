"""The statistics page: a player's records, awards, mistakes, weekly results and game history."""

from fastapi import APIRouter, Response

from app.daily.archive import complete_months, marks_of
from app.daily.medals import medals_of
from app.daily.results import days_won, streak_of
from app.drills.form import form_of
from app.drills.insights import MIN_LOSSES_FOR_USUAL, mistakes_of
from app.engine.variants import VARIANTS
from app.games.allowed import is_allowed
from app.games.records import records_of
from app.games.schemas import view_of
from app.games.service import last_played
from app.games.tables import games
from app.languages import request_language
from app.pages.rendering import ThePage
from app.puzzles.ratings import rating_of
from app.web.fields import Offset
from app.web.services import TheServices

router = APIRouter()

_PAGE_SIZE = 15


@router.get("/statistics")
def statistics(page: ThePage, services: TheServices, offset: Offset = 0) -> Response:
    calendar = page.visitor.calendar
    player_id = page.visitor.player_id
    now = calendar.now()
    with services.database.read() as conn:
        records = records_of(conn, player_id)
        streak = streak_of(days_won(conn, player_id), calendar.today())
        trophies = complete_months(marks_of(conn, player_id))
        medals = medals_of(conn, player_id)
        ratings = {name: rating_of(conn, player_id, name) for name in VARIANTS}
        # A game's version counts its moves and undos, so 0 means untouched.
        was_played = (games.c.version > 0) & (games.c.mode != "puzzle")
        history = last_played(conn, player_id, was_played, limit=_PAGE_SIZE + 1, offset=offset)
        mistakes = mistakes_of(conn, player_id, now)
        weekly_results = form_of(conn, player_id, calendar)
    return page.render(
        "statistics.html",
        records=records,
        trophies=trophies,
        medals=medals,
        ratings={name: rating for name, rating in ratings.items() if rating.history},
        streak=streak,
        mistakes=mistakes,
        losses_to_tell=MIN_LOSSES_FOR_USUAL,
        forms={(form.variant, form.kind.passes, form.kind.level): form for form in weekly_results},
        history=[
            (
                view_of(game, now),
                request_language().date(calendar.date_of(game.updated_at), "short"),
                is_allowed("change", game, now),
            )
            for game in history[:_PAGE_SIZE]
        ],
        newer=max(offset - _PAGE_SIZE, 0) if offset else None,
        older=offset + _PAGE_SIZE if len(history) > _PAGE_SIZE else None,
    )
