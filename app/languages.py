"""Loads the site's translations, and selects a language for each request.

Each language is one gettext catalogue in `locales/`, shared by Python, the templates and the
browser. docs/translating.md describes the placeholders.
"""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property, lru_cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

from babel import Locale
from babel.dates import format_date
from babel.lists import format_list
from babel.messages import Catalog
from babel.messages import Message as Entry
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import format_decimal
from werkzeug.datastructures import LanguageAccept
from werkzeug.http import parse_accept_header

from app import paths
from app.engine.messages import PLACEHOLDER, Counted, Formatter, InContext, Message

_MAX_HEADER_LENGTH = 1000
_DATE_PATTERNS = {
    # Translators: a Unicode date pattern, for "Saturday 14 March".
    "long": InContext("date pattern", "EEEE d MMMM"),
    # Translators: for "14 March 2026".
    "full": InContext("date pattern", "d MMMM y"),
    # Translators: for "14 March".
    "day": InContext("date pattern", "d MMMM"),
    # Translators: for "14 Mar".
    "short": InContext("date pattern", "d\u00a0MMM"),
    # Translators: for "March 2026".
    "month": InContext("date pattern", "LLLL y"),
    "weekday": "cccc",
    "short weekday": "ccc",
}
_DATE_FIELDS = set("EcdMLy")  # the letters that a translated date pattern may use unquoted
_PLACEHOLDER_FORMS = {"", "the", "The", "list"}  # what may follow the colon, as in {card:the}

logger = logging.getLogger(__name__)


class Language(Formatter):
    """Formats messages, dates and numbers in one language, such as `de`. English has no file."""

    def __init__(self, code: str, file: Path | None = None) -> None:
        self.code = code
        self.source = file.read_bytes() if file else b""  # the .po file; empty for English

    @cached_property
    def locale(self) -> Locale:
        return Locale.parse(self.code if self.source else "en-GB", sep="-")

    @cached_property
    def name(self) -> str:
        """The language's native name, such as "Deutsch"."""
        name = str(Locale.parse(self.code, sep="-").display_name)
        return name[0].upper() + name[1:]

    def catalogue(self) -> Catalog:
        """Parses the .po file. Invalid translations are logged and dropped, so English is used."""
        catalogue = read_po(BytesIO(self.source), locale=self.locale)
        for entry in list(catalogue):
            if entry.id and (fault := translation_error(entry, catalogue.num_plurals)):
                logger.warning("%s.po: %s", self.code, fault)
                catalogue.delete(entry.id, entry.context)
        return catalogue

    @cached_property
    def translations(self) -> NullTranslations:
        if not self.source:
            return NullTranslations()
        compiled = BytesIO()
        write_mo(compiled, self.catalogue())
        return GNUTranslations(BytesIO(compiled.getvalue()))

    def say(self, text: str) -> str:
        """Translates a `Message`. Any other string is returned as it is."""
        if not (self.source and isinstance(text, Message)):
            return str(text)
        return "".join(self.parts(self.pattern_of(text), text.params))

    def pattern_of(self, message: Message) -> str:
        """Returns the message's translation, with its placeholders not yet filled in."""
        if isinstance(message, Counted):
            one, several = message.patterns
            return self.translations.ngettext(one, several, message.params["count"])
        if isinstance(message, InContext):
            return self.translations.pgettext(*message.patterns)
        return self.translations.gettext(*message.patterns)

    def date(self, day: date, form: str) -> str:
        return format_date(day, self.say(_DATE_PATTERNS[form]), locale=self.locale)

    def number(self, number: int) -> str:
        return format_decimal(number, locale=self.locale) if number > 999 else str(number)

    def listed(self, items: Sequence[str], *, with_and: bool) -> str:
        if not with_and:
            return super().listed(items, with_and=False)
        return format_list(items, locale=self.locale)


def texts_of(texts: object) -> list[str]:
    """Returns an entry's `id` or `string` as a list: its plural forms, or else its single text."""
    return list(texts) if isinstance(texts, list | tuple) else [str(texts or "")]


def is_for_scripts(entry: Entry) -> bool:
    """Whether the browser's JavaScript uses this message."""
    return any(file.endswith(".js") for file, _ in entry.locations)


def translation_error(entry: Entry, plurals: int) -> str | None:
    """Describes what is wrong with a translation's placeholders or date pattern, if anything.

    `plurals` is the number of plural forms in the language.
    """
    # A plural form may omit {count} ("one move"), or use it where the English does not.
    optional = {"count"} if entry.pluralizable and plurals > 1 else set()
    names = {name for name, _ in PLACEHOLDER.findall(texts_of(entry.id)[-1])}
    for text in filter(None, texts_of(entry.string)):
        used = PLACEHOLDER.findall(text)
        mismatched_names = ({name for name, _ in used} ^ names) - optional
        unknown_forms = {form for _, form in used} - _PLACEHOLDER_FORMS
        stray_braces = set("{}") & set(PLACEHOLDER.sub("", text))
        link_ends_before_start = "{end}" in text.partition("{link}")[0]
        if mismatched_names or unknown_forms or stray_braces or link_ends_before_start:
            return f"wrong placeholders in {text!r}"
        unquoted_letters = set(re.findall("[A-Za-z]", re.sub("'[^']*'", "", text)))
        if entry.context == "date pattern" and unquoted_letters - _DATE_FIELDS:
            return f"words that need 'quotes' in the date pattern {text!r}"
    return None


def languages() -> Mapping[str, Language]:
    """Returns every language by its code, English first."""
    return _languages_in(paths.LOCALES)


@cache
def _languages_in(folder: Path) -> Mapping[str, Language]:
    files = sorted(folder.glob("*.po"))
    found = [Language("en"), *(Language(file.stem, file) for file in files)]
    return {language.code: language for language in found}


@lru_cache(maxsize=256)
def _best_match(accept_language: str, codes: tuple[str, ...]) -> str:
    """Picks the best code for an `Accept-Language` header, such as `de` for `de-CH, en;q=0.9`."""
    # Match one tag at a time. Given that whole header, Werkzeug would pick the exact match, `en`.
    for tag, quality in parse_accept_header(accept_language):
        if code := LanguageAccept([(tag, quality)]).best_match(codes):
            return code
    return "en"


@dataclass
class _Preference:
    """The inputs that decide a request's language.

    It is changed in place, because `ContextVar.set` in a pool thread would affect only that thread.
    """

    accept_language: str = ""
    prefix: str | None = None  # from the URL, as in /de/
    cookie: str | None = None
    setting: str | None = None  # from the player's saved settings


_preference: ContextVar[_Preference] = ContextVar("language_preference")


@contextmanager
def language_context(
    accept_language: str, prefix: str | None = None, cookie: str | None = None
) -> Iterator[None]:
    """Within the block, `say` translates for a request with this header, path prefix and cookie."""
    token = _preference.set(_Preference(accept_language[:_MAX_HEADER_LENGTH], prefix, cookie))
    try:
        yield
    finally:
        _preference.reset(token)


def apply_language_setting(code: str | None) -> None:
    """Applies the player's `language` setting, which overrides the cookie and the header."""
    _preference.get(_Preference()).setting = code


def request_language() -> Language:
    """Returns the current request's language: by URL prefix, else setting, cookie or header."""
    available = languages()
    preference = _preference.get(_Preference())
    for code in (preference.prefix, preference.setting, preference.cookie):
        if code and code in available:
            return available[code]
    return available[_best_match(preference.accept_language, tuple(available))]


def say(text: str) -> str:
    """Translates a `Message` into the current request's language."""
    return request_language().say(text)
