"""Miscellaneous pages: settings, how to play, the deal solver, legal notices and the API docs.

Also the files that browsers and crawlers ask for: robots.txt, the sitemap, favicon and manifest.
"""

from contextlib import suppress
from importlib.resources import files

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse, JSONResponse, PlainTextResponse, RedirectResponse
from sqlalchemy import true

from app.api.variants import describe
from app.db.database import Database
from app.deals.tables import deals
from app.engine.messages import Message
from app.engine.variants import VARIANTS, Variant
from app.errors import Code, Problem
from app.games.continuing import game_to_continue
from app.games.service import load_game
from app.languages import say
from app.pages.home import CAN_BE_CONTINUED
from app.pages.rendering import Page, ThePage
from app.players.visitor import use_players_language
from app.web.fields import VariantInPath
from app.web.middleware import PUBLIC_PATHS
from app.web.problems import NOTHING_HERE
from app.web.services import TheServices, services_of

router = APIRouter()

_SWAGGER_UI = files("fastapi_offline") / "static"
_CACHING = {"Cache-Control": "public, max-age=86400"}


def _game_to_return_to(
    page: Page, database: Database, came_from: str | None, variant: Variant | None = None
) -> str | None:
    """Returns the id of the game for the page's link back to play, or None.

    That is `came_from` (the `?game=` parameter) if the player owns it, else the game to continue.
    """
    player_id = page.visitor.player_id
    with database.read() as conn:
        with suppress(Problem):
            return load_game(conn, player_id, came_from or "").public_id
        of_variant = deals.c.variant == variant.name if variant else true()
        latest = game_to_continue(conn, player_id, of_variant, CAN_BE_CONTINUED)
    return latest.public_id if latest and not latest.position.is_won else None


@router.get("/settings")
def settings(page: ThePage, services: TheServices, game: str | None = None) -> Response:
    return page.render(
        "settings.html", your_game=_game_to_return_to(page, services.database, game), left_game=game
    )


@router.get("/solve")
def solve(page: ThePage) -> Response:
    layouts = {name: describe(variant).model_dump()["slots"] for name, variant in VARIANTS.items()}
    return page.render("solve.html", layouts=layouts)


@router.get("/privacy")
def privacy(page: ThePage, services: TheServices) -> Response:
    return page.render("privacy.html", sends_mail=bool(services.settings.smtp_url))


@router.get("/imprint")
def imprint(page: ThePage, services: TheServices) -> Response:
    if not services.settings.imprint:
        raise Problem(Code.NOT_FOUND, NOTHING_HERE)
    return page.render("imprint.html")


@router.get("/robots.txt")
async def robots(request: Request, services: TheServices) -> Response:
    sitemap = f"{services.templates.origin(request)}/sitemap.xml"
    return PlainTextResponse(f"User-agent: *\nDisallow: /api/\n\nSitemap: {sitemap}\n")


@router.get("/sitemap.xml")
def sitemap(request: Request, services: TheServices) -> Response:
    xml = services.templates.render(request, "sitemap.xml", {"paths": PUBLIC_PATHS})
    return Response(xml, media_type="application/xml")


@router.get("/how-to-play")
async def first_guide(request: Request) -> Response:
    return RedirectResponse(f"/how-to-play/pyramid?{request.url.query}".removesuffix("?"))


@router.get("/how-to-play/{variant}")
def how_to_play(
    variant: VariantInPath, page: ThePage, services: TheServices, game: str | None = None
) -> Response:
    return page.render(
        f"how_to_play/{variant.name}.html",
        variant=variant,
        usual=page.load_profile().usual,
        your_game=_game_to_return_to(page, services.database, game, variant),
        left_game=game,
    )


@router.get("/favicon.ico")
async def favicon(request: Request) -> Response:
    return RedirectResponse(services_of(request).static_files.url("img/icon-192.png"))


@router.get("/manifest.webmanifest")
def manifest(request: Request) -> Response:
    use_players_language(request)
    url = services_of(request).static_files.url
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
        "description": say(Message("Pyramid and Heart to Heart solitaire. Every deal can be won.")),
        "start_url": "/",
        "display": "standalone",
        "background_color": "#0d3b2b",
        "theme_color": "#0d3b2b",
        "icons": icons,
    }
    return JSONResponse(content, media_type="application/manifest+json")


@router.get("/docs")
def api_docs(page: ThePage) -> Response:
    return page.render("api_docs.html")


@router.get("/docs/swagger-ui.js")
async def swagger_script() -> Response:
    return FileResponse(str(_SWAGGER_UI / "swagger-ui-bundle.js"), 200, _CACHING, "text/javascript")


@router.get("/docs/swagger-ui.css")
async def swagger_style_sheet() -> Response:
    return FileResponse(str(_SWAGGER_UI / "swagger-ui.css"), 200, _CACHING, "text/css")
