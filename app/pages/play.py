"""The table. The page carries its game, so that the cards appear without a second request."""

from fastapi import APIRouter, Response

from app.api.variants import describe
from app.deals.tables import deals
from app.games.rows import last_played, load_game
from app.games.tables import games
from app.games.view import view_of
from app.pages.rendering import ThePage
from app.web.services import TheDatabase

router = APIRouter()


@router.get("/play/{game_id}")
def play(game_id: str, page: ThePage, database: TheDatabase) -> Response:
    player_id = page.visitor.player_id
    with database.read() as conn:
        game = load_game(conn, player_id, game_id)
        variant = game.position.deal.variant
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
    }
    return page.render("play/table.html", game=view, variant=variant, table_data=table_data)
