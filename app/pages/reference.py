"""The pages that need little or nothing from the database."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse, RedirectResponse

from app.engine.variant import Variant
from app.games.play import Games
from app.games.routes import TheGames
from app.pages.rendering import Page, ThePage
from app.web.fields import VariantInPath
from app.web.services import TheSettings, service_of
from app.web.static_files import StaticFiles

router = APIRouter()


def _game_in_play(page: Page, games: Games, variant: Variant | None = None) -> str | None:
    """The id of the table that the player has most likely just left."""
    for game in games.history(page.visitor.player_id, limit=1):
        if (
            not game.position.is_won
            and game.mode != "race"
            and variant in (None, game.position.deal.variant)
        ):
            return game.public_id
    return None


@router.get("/settings")
def settings(page: ThePage, games: TheGames) -> Response:
    return page.render("settings.html", game_in_play=_game_in_play(page, games))


@router.get("/solve")
def solve(page: ThePage) -> Response:
    return page.render("solve.html")


@router.get("/privacy")
def privacy(page: ThePage, settings: TheSettings) -> Response:
    return page.render("privacy.html", sends_mail=bool(settings.smtp_url))


@router.get("/how-to-play")
async def first_rules() -> Response:
    return RedirectResponse("/how-to-play/pyramid")


@router.get("/how-to-play/{variant}")
def how_to_play(variant: VariantInPath, page: ThePage, games: TheGames) -> Response:
    template = f"how_to_play/{variant.name}.html"
    return page.render(template, variant=variant, game_in_play=_game_in_play(page, games, variant))


@router.get("/favicon.ico")
async def favicon(request: Request) -> Response:
    return RedirectResponse(service_of(request, StaticFiles).url("img/icon-192.png"))


@router.get("/manifest.webmanifest")
async def manifest(request: Request) -> Response:
    url = service_of(request, StaticFiles).url
    icons = [
        {
            "src": url(f"img/icon-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": purpose,
        }
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    content = {
        "id": "/",
        "name": "Heart & Pyramid",
        "short_name": "Heart&Pyramid",
        "description": "Pyramid and Heart to Heart solitaire. Every deal can be won.",
        "start_url": "/",
        "display": "standalone",
        "background_color": "#0d3b2b",
        "theme_color": "#0d3b2b",
        "icons": icons,
    }
    return JSONResponse(content, media_type="application/manifest+json")
