"""The review of a game. Its script asks for the findings, as asking may count as help."""

from fastapi import APIRouter, Response

from app.challenges.rows import challenge_behind
from app.daily.routes import TheAttempts, TheCalendar
from app.games.rows import load_game
from app.games.view import view_of
from app.pages.rendering import ThePage
from app.pages.table_data import board_data, cost_of_help
from app.races.room import room_of_game
from app.races.view import view_of_room
from app.web.services import TheDatabase

router = APIRouter()


@router.get("/review/{game_id}")
def review(
    game_id: str, page: ThePage, attempts: TheAttempts, calendar: TheCalendar, database: TheDatabase
) -> Response:
    player_id = page.visitor.player_id
    now = calendar.now()
    with database.read() as conn:
        game = load_game(conn, player_id, game_id)
        can_give_result = attempts.would_be_result(conn, game)
        cost = cost_of_help(can_give_result=can_give_result, challenge=challenge_behind(conn, game))
        room = room_of_game(conn, game.id, now)
        race = view_of_room(conn, room, player_id, now) if room else None
    shown = {
        "game": view_of(game),
        "way_back": f"/race/{room.code}" if room else f"/play/{game_id}",
    }
    if game.is_sealed(now):
        return page.render("review/sealed.html", **shown)
    can_be_marked = not (game.position.is_won or game.assisted or game.is_closed(now))
    return page.render(
        "review/review.html",
        **shown,
        variant=game.position.deal.variant,
        asks_first=can_be_marked and bool(cost or game.version),
        cost_of_help=cost,
        room=race if race and race.you else None,
        table_data=board_data(game, page.visitor.preferences)
        | {"room": race.model_dump(mode="json") if race else None},
    )
