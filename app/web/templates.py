"""The Jinja environments, with their translations and filters."""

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
from app.languages import Language, languages, readers_language
from app.settings import Settings
from app.web.static_files import StaticFiles

_ON_CARD = {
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
        template = _environment(self._static_files, readers_language()).get_template(name)
        return template.render(context, origin=self.origin(request), site=self._settings)

    def origin(self, request: Request) -> str:
        """The site's address, for links that are read elsewhere."""
        own = f"{request.scope['scheme']}://{request.headers.get('host')}"
        return self._settings.public_url or own


class _Environment(Environment):
    """Compiles one template at a time. Else a rush on a cold server compiles each many times."""

    _loading = Lock()

    def get_template(self, *arguments: Any, **options: Any) -> Template:  # noqa: ANN401
        with self._loading:
            return super().get_template(*arguments, **options)


@cached({}, condition=Condition())
def _environment(static_files: StaticFiles, language: Language) -> Environment:
    """Each language has its own, as Jinja keeps translations in an environment's globals."""
    environment = _Environment(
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
        on_card=lambda rank: language.say(_ON_CARD.get(rank) or rank),
        clock=_clock,
        qr_code=_qr_code,
    )
    return environment


def _fragment_cache() -> Callable[..., str]:
    """For `{% call cached(key) %}`. The key must hold all that the block depends on."""

    @cached(LRUCache(64), key=lambda key, caller: key, condition=Condition())
    def render_once(key: Hashable, caller: Callable[[], str]) -> str:
        return caller()

    return lambda key, caller: render_once(key, caller) if key else caller()


def _install_translations(environment: Environment, language: Language) -> None:
    """Jinja's own functions would trust a translation as HTML. Here it is escaped, and so is each
    parameter that is not markup."""
    translations = language.translations

    def filled(pattern: str, facts: dict[str, object]) -> Markup:
        return Markup().join(language.parts(pattern, facts))

    @cache
    def plain(pattern: str) -> Markup:
        return filled(translations.gettext(pattern), {})

    def gettext(pattern: str, /, **facts: object) -> Markup:
        return filled(translations.gettext(pattern), facts) if facts else plain(pattern)

    def ngettext(one: str, several: str, count: int, /, **facts: object) -> Markup:
        return filled(translations.ngettext(one, several, count), facts | {"count": count})

    def pgettext(context: str, pattern: str, /, **facts: object) -> Markup:
        return filled(translations.pgettext(context, pattern), facts)

    environment.globals.update(_=gettext, ngettext=ngettext, pgettext=pgettext)


def _clock(milliseconds: float) -> str:
    minutes, seconds = divmod(int(milliseconds // 1000), 60)
    return f"{minutes}:{seconds:02}"


def _qr_code(link: str) -> str:
    """The link's QR code, as a data URL."""
    return segno.make_qr(link).svg_data_uri(dark="#1c2622", light="#fff", omitsize=True)
