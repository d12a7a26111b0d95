"""The training page, which lists lessons, puzzles and drills, and suggests what to do next.

A drill is a puzzle made from one of the player's own mistakes.
"""

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from app.drills.insights import Mistakes, mistakes_of
from app.drills.service import variant_to_drill
from app.engine.variants import PYRAMID, VARIANTS
from app.pages.rendering import ThePage
from app.puzzles.lessons import Lesson, find_lesson, lessons_of
from app.puzzles.ratings import rating_of
from app.puzzles.service import lessons_done_by
from app.web.services import TheServices

router = APIRouter()


@router.get("/train")
def train(page: ThePage, services: TheServices) -> Response:
    player_id, calendar = page.visitor.player_id, page.visitor.calendar
    with services.database.read() as conn:
        mistakes = mistakes_of(conn, player_id, calendar.now())
        to_drill = variant_to_drill(conn, player_id, calendar.now())
        ratings = {name: rating_of(conn, player_id, name) for name in VARIANTS}
        done = lessons_done_by(conn, player_id)
    played = page.load_profile().played
    is_newcomer = not (played or done or any(rating.history for rating in ratings.values()))
    to_learn = find_lesson(PYRAMID, "basics") if is_newcomer else _suggested_lesson(mistakes, done)
    return page.render(
        "train.html",
        mistakes=mistakes,
        date_of=calendar.date_of,
        ratings=ratings,
        lessons={name: lessons_of(variant) for name, variant in VARIANTS.items()},
        done=done,
        to_drill=to_drill,
        to_learn=to_learn,
        to_solve=VARIANTS[played[0]] if played else PYRAMID,
    )


@router.get("/puzzles")
def puzzles() -> Response:
    return RedirectResponse("/train", status_code=308)


def _suggested_lesson(mistakes: dict[str, Mistakes], done: set[tuple[str, str]]) -> Lesson | None:
    """Returns a lesson not yet done that covers the player's commonest mistake in a variant."""
    for name, in_variant in mistakes.items():
        commonest = in_variant.usual
        if commonest and (name, commonest.lesson) not in done:
            return find_lesson(VARIANTS[name], commonest.lesson)
    return None
