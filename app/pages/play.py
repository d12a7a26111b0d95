"""The table. The page carries its game, so that the cards appear without a second request."""

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from app.challenges.rows import challenge_behind
from app.daily.routes import TheAttempts, TheCalendar
from app.deals.tables import deals
from app.games.rows import last_played, load_game
from app.games.tables import games
from app.games.view import view_of
from app.pages.rendering import ThePage
from app.pages.table_data import board_data, cost_of_help
from app.races.room import room_of_game
from app.races.view import view_of_room
from app.web.services import TheDatabase

router = APIRouter()


@router.get("/play/{game_id}")
def play(
    game_id: str, page: ThePage, attempts: TheAttempts, calendar: TheCalendar, database: TheDatabase
) -> Response:
    player_id = page.visitor.player_id
    now = calendar.now()
    with database.read() as conn:
        game = load_game(conn, player_id, game_id)
        variant = game.position.deal.variant
        room = room_of_game(conn, game.id, now) if game.mode == "race" else None
        if game.is_closed(now) and not game.position.is_won:
            return RedirectResponse(f"/race/{room.code}" if room else "/statistics")
        race = view_of_room(conn, room, player_id, now) if room and game.is_sealed(now) else None
        can_give_result = attempts.would_be_result(conn, game)
        challenge = challenge_behind(conn, game)
        played_before = last_played(
            conn,
            player_id,
            deals.c.variant == variant.name,
            games.c.id != game.id,
            games.c.version > 0,
        )
    table_data = board_data(game, page.visitor.preferences) | {
        "is_first_game": not played_before,
        "cost_of_help": cost_of_help(can_give_result=can_give_result, challenge=challenge),
        "idle_ms": max((now - game.updated_at).total_seconds(), 0) * 1000,
        "moves_to_beat": challenge.moves if challenge else None,
        "room": race.model_dump(mode="json") if race else None,
    }
    return page.render(
        "race/table.html" if race else "play/table.html",
        game=view_of(game),
        variant=variant,
        table_data=table_data,
        can_give_result=can_give_result,
        is_sealed=game.is_sealed(now),
        room=race,
        challenge=challenge,
    )
