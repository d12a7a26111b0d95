"""The API's description, to read and to try, with nothing loaded from another host."""

from importlib.resources import files

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse

from app.pages.rendering import ThePage

router = APIRouter(prefix="/docs")

_SWAGGER_UI = files("fastapi_offline") / "static"
_CACHING = {"Cache-Control": "public, max-age=86400"}


@router.get("")
def api_docs(page: ThePage) -> Response:
    return page.render("api_docs.html")


@router.get("/swagger-ui.js")
async def script() -> Response:
    return FileResponse(str(_SWAGGER_UI / "swagger-ui-bundle.js"), 200, _CACHING, "text/javascript")


@router.get("/swagger-ui.css")
async def style_sheet() -> Response:
    return FileResponse(str(_SWAGGER_UI / "swagger-ui.css"), 200, _CACHING, "text/css")
