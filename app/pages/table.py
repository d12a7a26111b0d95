"""The page on which a game is played (the "table"), for ordinary games, puzzles and races.

The game is embedded in the HTML, so the cards are drawn without a second request.
"""

from datetime import datetime
from functools import cache

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse
from sqlalchemy import Connection

from app.api.table import load_table_game
from app.api.variants import describe
from app.drills.service import variant_to_drill
from app.engine.messages import Message
from app.engine.variants import VARIANTS, Variant
from app.games.allowed import is_allowed, replays_in_place
from app.games.game import Game
from app.languages import Language, request_language
from app.pages.rendering import Page, ThePage
from app.puzzles.lessons import Lesson, find_lesson, lessons_of
from app.races.room import room_of_game
from app.races.schemas import RoomView
from app.races.view import view_of_room
from app.web.sentence_parts import say_in_parts
from app.web.services import TheServices

router = APIRouter()


@router.get("/play/{game_id}")
def play(game_id: str, page: ThePage, services: TheServices) -> Response:
    player_id, calendar = page.visitor.player_id, page.visitor.calendar
    now = calendar.now()
    with services.database.read() as conn:
        game, table_game = load_table_game(conn, player_id, calendar, game_id)
        room = room_of(conn, game, now)
        # A drill is a puzzle made from one of the player's own mistakes.
        is_drill = game.puzzle and game.puzzle.get("drill")
        next_drill = variant_to_drill(conn, player_id, now, after=game) if is_drill else None
    if not (game.position.is_won or is_allowed("change", game, now)):
        return RedirectResponse(f"/race/{room.code}" if room else "/statistics")
    profile = page.load_profile()
    data = {"table": table_game.model_dump(mode="json"), "profile": profile.model_dump(mode="json")}
    variant = game.position.deal.variant
    if game.puzzle:
        lesson, next_lesson = _lesson_and_next(variant, game.puzzle["lesson"])
        return page.render(
            "play/puzzle.html",
            **table_context(page, variant, **data, lesson=lesson and _lesson_texts(lesson)),
            game=table_game.game,
            lesson=lesson,
            next_lesson=next_lesson,
            next_drill=next_drill,
            usual=profile.usual,
        )
    if room and replays_in_place(game, now):  # the race is still running
        context = table_context(page, variant, **data, room=room.model_dump(mode="json"))
        return page.render("race/table.html", **context, room=room, usual=profile.usual)
    return page.render("play/table.html", **table_context(page, None, **data))


def table_context(page: Page, variant: Variant | None, **data: object) -> dict[str, object]:
    """Returns the template variables for a game page. `data` is passed to its script as JSON.

    If `variant` is None, the page includes every variant's board, so it can open any game.
    """
    shown = [variant] if variant else VARIANTS.values()
    table_data = {
        "variants": {each.name: variant_json(each, request_language()) for each in shown},
        "settings": page.visitor.preferences.model_dump(mode="json"),
    }
    return {"variant": variant, "table_data": table_data | data}


@cache
def variant_json(variant: Variant, _language: Language) -> dict[str, object]:
    """Returns the variant's translated description. `_language` only serves as a cache key."""
    return describe(variant).model_dump(mode="json")


def _lesson_and_next(variant: Variant, name: str | None) -> tuple[Lesson | None, Lesson | None]:
    if name is None:
        return None, None
    lesson = find_lesson(variant, name)
    lessons = lessons_of(variant)
    later = lessons[lessons.index(lesson) + 1 :]
    return lesson, later[0] if later else None


def _lesson_texts(lesson: Lesson) -> dict[str, object]:
    def parts(message: Message) -> list[dict[str, object]]:
        return [part.model_dump() for part in say_in_parts(message)]

    guide = [(step, parts(advice)) for step, advice in lesson.guide]
    texts = {"task": parts(lesson.task), "moral": parts(lesson.moral), "guide": guide}
    return {**texts, "about": lesson.about}


def room_of(conn: Connection, game: Game, now: datetime) -> RoomView | None:
    """Returns the race room that the game belongs to, if any."""
    room = room_of_game(conn, game.id, now) if game.mode == "race" else None
    return view_of_room(room, game.player_id) if room else None
