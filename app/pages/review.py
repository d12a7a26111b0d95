"""Pages that step through a game: the review of a player's own, and playback of a leaderboard win.

Both reveal a solution, which counts as help and marks later wins on that deal as assisted. A GET
must not change state, so the page's script fetches the solution afterwards.
"""

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from app.challenges.service import is_challenge_at_stake
from app.coach.report import first_win
from app.daily.playback import listed_win
from app.engine.deal import Deal
from app.engine.position import start
from app.games.allowed import is_allowed, require
from app.games.help import was_helped
from app.games.schemas import GameView, view_of
from app.languages import request_language
from app.pages.rendering import Page, ThePage
from app.pages.table import room_of, variant_json
from app.players.service import load_player
from app.web.fields import IdInPath
from app.web.services import TheServices

router = APIRouter()


@router.get("/review/{game_id}")
def review(game_id: str, page: ThePage, services: TheServices) -> Response:
    """Renders the review page.

    While the deal is sealed (its solution is hidden until the daily or race ends), the page shows
    a more limited report instead, which exists only for the player's first win.
    """
    game = services.play.game(page.visitor.player_id, game_id)
    now = services.clock()
    is_sealed = game.is_sealed(now)
    if not is_sealed:
        require("review", game, now)
    with services.database.read() as conn:
        room = room_of(conn, game, now)
        id_to_review = first_win(conn, game.player_id, game.deal_id) if is_sealed else game_id
        # "At stake": the player can still get a daily or challenge result, which help would mark.
        is_daily_at_stake = services.attempts.daily_awaiting_result(conn, game) is not None
        is_at_stake = is_daily_at_stake or is_challenge_at_stake(conn, game)
        is_first_help = not (is_sealed or was_helped(conn, game))
    view = view_of(game, now)
    way_back = f"/race/{room.code}" if room else f"/play/{game.public_id}"
    if is_sealed and not game.position.is_won:
        return page.render("review/sealed.html", game=view, way_back=way_back)
    if id_to_review != game_id:
        return RedirectResponse(f"/review/{id_to_review}")
    is_under_way = game.version > 0 and is_allowed("change", game, now)
    deal = game.position.deal
    table_data = _viewer_data(page, view, deal) | {
        "room": room.model_dump(mode="json") if room else None,
        "is_sealed": is_sealed,
    }
    return page.render(
        "review/review.html",
        game=view,
        way_back=way_back,
        variant=deal.variant,
        room=room if room and room.you else None,
        table_data=table_data,
        usual=page.load_profile().usual,
        is_sealed=is_sealed,
        asks_first=is_first_help and (is_at_stake or is_under_way),
        is_daily_at_stake=is_daily_at_stake,
        is_at_stake=is_at_stake,
    )


@router.get("/watch/{result_id}")
def watch(result_id: IdInPath, page: ThePage, services: TheServices) -> Response:
    """Renders the page that plays back a win from a daily's leaderboard."""
    player_id, now = page.visitor.player_id, services.clock()
    with services.database.read() as conn:
        win = listed_win(conn, result_id, now)
        winner = load_player(conn, win.player_id)
        has_won = first_win(conn, player_id, win.deal_id) is not None
    deal = win.position.deal
    # Embed only the starting position, without the winner's moves or game id.
    view = view_of(win._replace(public_id="", line=(), position=start(deal), played_ms=0), now)
    return page.render(
        "review/playback.html",
        game=view,
        winner=None if winner.is_anonymous else winner.name,
        way_back=f"/leaderboard/{deal.variant.name}/{win.day}",
        variant=deal.variant,
        table_data=_viewer_data(page, view, deal) | {"playback_of": result_id},
        usual=page.load_profile().usual,
        asks_first=not has_won,
    )


def _viewer_data(page: Page, view: GameView, deal: Deal) -> dict[str, object]:
    return {
        "game": view.model_dump(mode="json"),
        "cards": [str(card) for card in deal.cards],
        "variant": variant_json(deal.variant, request_language()),
        "settings": page.visitor.preferences.model_dump(mode="json"),
    }
