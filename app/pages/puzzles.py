"""The way in to puzzles and lessons."""

from fastapi import APIRouter, Response

from app.engine.variants import VARIANTS
from app.pages.rendering import ThePage
from app.puzzles.lessons import lessons_of
from app.puzzles.ratings import rating_of
from app.puzzles.service import lessons_done_by
from app.web.services import TheServices

router = APIRouter()


@router.get("/puzzles")
def puzzles(page: ThePage, services: TheServices) -> Response:
    player_id = page.visitor.player_id
    with services.database.read() as conn:
        return page.render(
            "puzzles.html",
            ratings={name: rating_of(conn, player_id, name) for name in VARIANTS},
            lessons={name: lessons_of(variant) for name, variant in VARIANTS.items()},
            done=lessons_done_by(conn, player_id),
        )
