"""The review of a game. Its script asks for the findings, as asking may count as help."""

from fastapi import APIRouter, Response

from app.api.variants import describe
from app.daily.attempts import daily_of
from app.daily.routes import TheAttempts, TheCalendar
from app.games.rows import load_game
from app.games.view import view_of
from app.pages.rendering import ThePage
from app.web.services import TheDatabase

router = APIRouter()


@router.get("/review/{game_id}")
def review(
    game_id: str, page: ThePage, attempts: TheAttempts, calendar: TheCalendar, database: TheDatabase
) -> Response:
    player_id = page.visitor.player_id
    with database.read() as conn:
        game = load_game(conn, player_id, game_id)
        daily = daily_of(conn, game)
        can_give_result = bool(daily and attempts.can_give_result(conn, game.player_id, daily))
    view = view_of(game)
    if game.is_sealed(calendar.now()):
        return page.render("review/sealed.html", game=view)
    variant = game.position.deal.variant
    is_first_help = not (game.position.is_won or game.assisted)
    return page.render(
        "review/review.html",
        game=view,
        variant=variant,
        asks_first=is_first_help and (can_give_result or game.version > 0),
        can_give_result=can_give_result,
        table_data={
            "game": view.model_dump(mode="json"),
            "variant": describe(variant).model_dump(mode="json"),
            "settings": page.visitor.preferences.model_dump(mode="json"),
        },
    )
