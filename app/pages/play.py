"""The table. The page carries its game, so that the cards appear without a second request."""

from fastapi import APIRouter, Response

from app.api.variants import describe
from app.daily.attempts import daily_of
from app.daily.routes import TheAttempts, TheCalendar
from app.deals.tables import deals
from app.games.rows import last_played, load_game
from app.games.tables import games
from app.games.view import view_of
from app.pages.rendering import ThePage
from app.web.services import TheDatabase

router = APIRouter()


@router.get("/play/{game_id}")
def play(
    game_id: str, page: ThePage, attempts: TheAttempts, calendar: TheCalendar, database: TheDatabase
) -> Response:
    player_id = page.visitor.player_id
    with database.read() as conn:
        game = load_game(conn, player_id, game_id)
        variant = game.position.deal.variant
        daily = daily_of(conn, game) if game.mode == "daily" else None
        can_give_result = bool(daily and attempts.can_give_result(conn, game.player_id, daily))
        played_before = last_played(
            conn,
            player_id,
            deals.c.variant == variant.name,
            games.c.id != game.id,
            games.c.version > 0,
        )
    view = view_of(game)
    table_data = {
        "game": view.model_dump(mode="json"),
        "variant": describe(variant).model_dump(mode="json"),
        "settings": page.visitor.preferences.model_dump(mode="json"),
        "is_first_game": not played_before,
        "can_give_result": can_give_result,
        "idle_ms": max((calendar.now() - game.updated_at).total_seconds(), 0) * 1000,
    }
    return page.render(
        "play/table.html",
        game=view,
        variant=variant,
        table_data=table_data,
        is_sealed=game.is_sealed(calendar.now()),
    )
