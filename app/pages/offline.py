"""The service worker, and the pages that it stores for play with no signal."""

from fastapi import APIRouter, Request, Response

from app.engine.variants import VARIANTS
from app.languages import readers_language
from app.pages.home import home_context
from app.pages.rendering import ThePage
from app.pages.table import table_context
from app.web.services import TheServices

router = APIRouter()

# What the stored pages load, by the start of each name.
_FILES = (
    "css/",
    "fonts/barlow",
    "img/icon.svg",
    "img/deck.svg",
    "img/back-",
    "img/grain.svg",
    *(f"js/{folder}/" for folder in ("ui", "game", "net", "offline", "site", "forms")),
    *(f"js/{folder}/" for folder in ("board", "table", "play", "deferred")),
    *(f"js/pages/{page}.js" for page in ("site", "home", "play")),
)


@router.get("/sw.js")
async def service_worker(request: Request, services: TheServices) -> Response:
    """It has a fixed address, as browsers look there for its next version."""
    return services.static_files.response(request, "sw.js")


@router.get("/offline")
def offline(page: ThePage) -> Response:
    """What the service worker shows in place of a page that it does not store."""
    return page.render("offline.html")


@router.get("/offline.json")
def offline_bundle(page: ThePage, services: TheServices) -> dict[str, object]:
    """All the stored pages in one response, so that they share a version, language and player.

    They hold no game and no date. Their scripts read those from the browser's storage.
    """
    no_game = {"your_game": None, "left_game": None}
    contents: dict[str, tuple[str, dict[str, object]]] = {
        "/": ("home.html", home_context({}, profile=None, games=[])),
        "/play/": ("play/table.html", table_context(page, None)),
        **{
            f"/how-to-play/{name}": (f"how_to_play/{name}.html", {"variant": variant, **no_game})
            for name, variant in VARIANTS.items()
        },
        # The worker takes this page, which it stores last, as the sign of a complete cache.
        "/offline": ("offline.html", {}),
    }
    pages = {path: page.render_stored(path, *content) for path, content in contents.items()}
    files = services.static_files.urls(*_FILES)
    if readers_language().source:
        files = [*files, services.static_files.url(f"messages/{readers_language().code}.js")]
    return {"edition": page.edition, "files": files, "pages": pages}
