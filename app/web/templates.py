"""Renders pages."""

from collections.abc import Mapping
from datetime import date
from functools import cache

import segno
from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from app import paths
from app.engine.variants import VARIANTS
from app.settings import Settings
from app.web.static_files import StaticFiles


class Templates:
    def __init__(self, settings: Settings, static_files: StaticFiles) -> None:
        self._public_url = settings.public_url
        self._environment = _environment(static_files)

    def page(self, request: Request, name: str, context: Mapping[str, object]) -> HTMLResponse:
        origin = self._public_url or f"{request.scope['scheme']}://{request.headers.get('host')}"
        template = self._environment.get_template(name)
        html = template.render(context, origin=origin, path=request.scope["path"])
        return HTMLResponse(html)


@cache
def _environment(static_files: StaticFiles) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(paths.TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(
        static=static_files.url,
        static_version=static_files.version,
        module_urls=static_files.module_urls,
        variants=VARIANTS,
    )
    environment.filters.update(
        long_date=_long_date, counted=_counted, clock=_clock, qr_code=_qr_code
    )
    return environment


def _long_date(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def _clock(milliseconds: float) -> str:
    minutes, seconds = divmod(int(milliseconds // 1000), 60)
    return f"{minutes}:{seconds:02}"


def _qr_code(link: str) -> str:
    """As the address of an image."""
    return segno.make_qr(link).svg_data_uri(dark="#1c2622", light="#fff", omitsize=True)
