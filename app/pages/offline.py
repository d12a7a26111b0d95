"""Serves the service worker, and the bundle of pages that it caches for offline play."""

from fastapi import APIRouter, Request, Response

from app.engine.variants import VARIANTS
from app.languages import request_language
from app.pages.home import home_context
from app.pages.rendering import ThePage
from app.pages.table import table_context
from app.web.services import TheServices

router = APIRouter()

# Path prefixes of the static files that the offline pages load.
_STATIC_PREFIXES = (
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
    """Serves the worker at an unversioned URL, because browsers check that URL for updates."""
    return services.static_files.response(request, "sw.js")


@router.get("/offline")
def offline(page: ThePage) -> Response:
    """Renders the fallback that the service worker shows for a page that it has not cached."""
    return page.render("offline.html")


@router.get("/offline.json")
def offline_bundle(page: ThePage, services: TheServices) -> dict[str, object]:
    """Returns all the offline pages at once, so that they share a version, language and player.

    The pages contain no game or date. Their scripts read those from the browser's storage.
    """
    no_game = {"your_game": None, "left_game": None}
    contents: dict[str, tuple[str, dict[str, object]]] = {
        "/": ("home.html", home_context({}, profile=None, games=[])),
        "/play/": ("play/table.html", table_context(page, None)),
        **{
            f"/how-to-play/{name}": (f"how_to_play/{name}.html", {"variant": variant, **no_game})
            for name, variant in VARIANTS.items()
        },
        # Keep this last: the service worker treats the cache as complete once it has this page.
        "/offline": ("offline.html", {}),
    }
    pages = {path: page.render_stored(path, *content) for path, content in contents.items()}
    files = services.static_files.urls(*_STATIC_PREFIXES)
    if request_language().source:
        files = [*files, services.static_files.url(f"messages/{request_language().code}.js")]
    return {"edition": page.edition, "files": files, "pages": pages}
