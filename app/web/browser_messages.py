"""Builds the JavaScript file that gives the browser its translations for one language."""

import json
from gettext import c2py

from app.languages import Language, is_for_scripts

# Enough sample counts to hit every plural category. French and Spanish use "many" for a million.
_SAMPLE_COUNTS = (*range(200), 1_000_000)


def messages_script(language: Language) -> bytes:
    """Returns a script that sets `globalThis.messages`, which `static/js/ui/language.js` reads.

    It maps each English message to its translation or, for a plural, to {"one": …, "other": …}.
    """
    catalogue = language.catalogue()
    # Maps the browser's plural categories to gettext's indexes, as in {"one": 0, "other": 1}.
    plural_index = c2py(catalogue.plural_expr)
    indexes = {language.locale.plural_form(count): plural_index(count) for count in _SAMPLE_COUNTS}
    messages: dict[str, object] = {}
    for message in catalogue:
        if not (is_for_scripts(message) and message.string) or message.fuzzy:
            continue
        if isinstance(message.id, str):
            # \x04 is gettext's separator between a context and its message.
            key = f"{message.context}\x04{message.id}" if message.context else message.id
            messages[key] = message.string
        elif all(message.string):
            messages[message.id[0]] = {
                category: message.string[index] for category, index in indexes.items()
            }
    as_json = json.dumps(messages, ensure_ascii=False, separators=(",", ":"))
    return f"globalThis.messages={as_json};".encode()
