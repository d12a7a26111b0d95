"""The pages that need little or nothing from the database."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse, RedirectResponse

from app.games.routes import TheGames
from app.pages.rendering import ThePage
from app.web.fields import VariantInPath
from app.web.services import service_of
from app.web.static_files import StaticFiles

router = APIRouter()


@router.get("/settings")
def settings(page: ThePage, games: TheGames) -> Response:
    latest = games.history(page.visitor.player_id, limit=1)
    in_play = [game.public_id for game in latest if not game.position.is_won]
    return page.render("settings.html", game_in_play=in_play[0] if in_play else None)


@router.get("/own-deal")
def own_deal(page: ThePage) -> Response:
    return page.render("own_deal.html")


@router.get("/how-to-play")
async def first_rules() -> Response:
    return RedirectResponse("/how-to-play/pyramid")


@router.get("/how-to-play/{variant}")
def how_to_play(variant: VariantInPath, page: ThePage) -> Response:
    return page.render(f"how_to_play/{variant.name}.html", variant=variant)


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
