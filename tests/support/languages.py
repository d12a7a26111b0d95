"""Languages that only the tests have. Each is added as a translator would: as one file."""

import math
import re
import shutil
from functools import cache

from babel import Locale
from babel.messages import Catalog
from babel.messages.pofile import write_po

from app import paths
from app.engine.messages import PLACEHOLDER
from scripts.translations import extract

# Greek, so that the words for dates and lists, which come from the locale, are not English either.
MADE_UP = "el"
_ACCENTED = str.maketrans("aeiouyAEIOUY", "äéïöüÿÄÉÏÖÜÝ")

wanted_messages = cache(extract)


def stretched(text):
    """Each word is 40% longer, and has no plain vowel left."""

    def longer(match):
        word = match[0]
        if PLACEHOLDER.fullmatch(word):
            return word
        return word.translate(_ACCENTED) + "é" * math.floor(0.4 * len(word) + 0.5)

    return re.sub(rf"{PLACEHOLDER.pattern}|[A-Za-z]+", longer, text)


def catalogue_of(code, translate):
    catalogue = Catalog(locale=Locale.parse(code, sep="-"), fuzzy=False)
    for message in filter(lambda each: each.id, wanted_messages()):
        if message.pluralizable:
            forms = [*message.id[: catalogue.num_plurals - 1]]
            forms += [message.id[1]] * (catalogue.num_plurals - len(forms))
            text = tuple(map(translate, forms))
        else:
            text = message.id if message.context == "date pattern" else translate(message.id)
        catalogue.add(message.id, text, message.locations, context=message.context)
    return catalogue


def add_language(monkeypatch, folder, catalogue):
    """Do it before the site is opened."""
    locales = shutil.copytree(paths.LOCALES, folder / "locales")
    with (locales / f"{catalogue.locale_identifier.replace('_', '-')}.po").open("wb") as file:
        write_po(file, catalogue)
    monkeypatch.setattr(paths, "LOCALES", locales)
