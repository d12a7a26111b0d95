"""Renders Jinja templates, with one environment for each language."""

from collections.abc import Callable, Hashable, Mapping
from functools import cache, partial
from threading import Condition, Lock
from typing import Any

import segno
from babel.numbers import format_decimal, format_percent
from cachetools import LRUCache, cached
from fastapi import Request
from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from app import paths
from app.engine.messages import InContext, Message
from app.engine.variants import VARIANTS
from app.languages import Language, languages, request_language
from app.settings import Settings
from app.web.static_files import StaticFiles

# Ranks as printed on a card's face. Those not listed are printed as they are.
_RANK_LABELS = {
    "A": InContext("on a card", "A"),
    "T": "10",
    "J": InContext("on a card", "J"),
    "Q": InContext("on a card", "Q"),
    "K": InContext("on a card", "K"),
}


class Templates:
    def __init__(self, settings: Settings, static_files: StaticFiles) -> None:
        self._settings = settings
        self._static_files = static_files

    def render(self, request: Request, name: str, context: Mapping[str, object]) -> str:
        template = _environment(self._static_files, request_language()).get_template(name)
        return template.render(context, origin=self.origin(request), site=self._settings)

    def origin(self, request: Request) -> str:
        """Returns the site's base URL for absolute links, such as `https://example.org`."""
        requested = f"{request.scope['scheme']}://{request.headers.get('host')}"
        return self._settings.public_url or requested


class _LockingEnvironment(Environment):
    """Loads templates under a lock, so that concurrent first requests compile each only once."""

    _lock = Lock()

    def get_template(self, *arguments: Any, **options: Any) -> Template:  # noqa: ANN401
        with self._lock:
            return super().get_template(*arguments, **options)


@cached({}, condition=Condition())
def _environment(static_files: StaticFiles, language: Language) -> Environment:
    """Builds the environment for one language. Jinja keeps translations in its globals."""
    environment = _LockingEnvironment(
        loader=FileSystemLoader(paths.TEMPLATES),
        extensions=["jinja2.ext.i18n"],
        finalize=lambda value: language.say(value) if isinstance(value, Message) else value,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    _install_translations(environment, language)
    environment.globals.update(
        static=static_files.url,
        static_urls=static_files.urls,
        cached=_fragment_cache(),
        variants=VARIANTS,
        language=language,
        languages=languages(),
    )
    environment.filters.update(
        say=language.say,
        date=language.date,
        number=language.number,
        tenths=partial(format_decimal, format="0.0", locale=language.locale),
        percent=partial(format_percent, locale=language.locale),
        on_card=lambda rank: language.say(_RANK_LABELS.get(rank) or rank),
        clock=_minutes_and_seconds,
        qr_code=_qr_code,
    )
    return environment


def _fragment_cache() -> Callable[..., str]:
    """Returns the function behind `{% call cached(key) %}`, which caches a block's HTML.

    The key must include everything that the block depends on. A falsy key skips the cache.
    """

    @cached(LRUCache(64), key=lambda key, caller: key, condition=Condition())
    def render_once(key: Hashable, caller: Callable[[], str]) -> str:
        return caller()

    return lambda key, caller: render_once(key, caller) if key else caller()


def _install_translations(environment: Environment, language: Language) -> None:
    """Adds `_`, `ngettext` and `pgettext` to the environment.

    Unlike Jinja's versions, they HTML-escape the translation as well as its parameters.
    """
    translations = language.translations

    def fill_and_escape(pattern: str, params: dict[str, object]) -> Markup:
        return Markup().join(language.parts(pattern, params))

    @cache
    def without_parameters(pattern: str) -> Markup:
        return fill_and_escape(translations.gettext(pattern), {})

    def gettext(pattern: str, /, **params: object) -> Markup:
        if not params:
            return without_parameters(pattern)
        return fill_and_escape(translations.gettext(pattern), params)

    def ngettext(one: str, several: str, count: int, /, **params: object) -> Markup:
        return fill_and_escape(
            translations.ngettext(one, several, count), params | {"count": count}
        )

    def pgettext(context: str, pattern: str, /, **params: object) -> Markup:
        return fill_and_escape(translations.pgettext(context, pattern), params)

    environment.globals.update(_=gettext, ngettext=ngettext, pgettext=pgettext)


def _minutes_and_seconds(milliseconds: float) -> str:
    minutes, seconds = divmod(int(milliseconds // 1000), 60)
    return f"{minutes}:{seconds:02}"


def _qr_code(link: str) -> str:
    """Returns the link's QR code as an SVG data URL."""
    return segno.make_qr(link).svg_data_uri(dark="#1c2622", light="#fff", omitsize=True)
