"""The part of a language's catalogue that the scripts use, as a script."""

import json
from gettext import c2py

from app.languages import Language, is_for_scripts

# Numbers enough to meet each plural category that a language has for whole numbers.
_SAMPLES = (*range(200), 1_000_000)


def messages_script(language: Language) -> bytes:
    """`static/js/ui/language.js` reads it."""
    catalogue = language.catalogue()
    # gettext numbers its plural forms, and the browser names them.
    form_of = c2py(catalogue.plural_expr)
    forms = {language.locale.plural_form(number): form_of(number) for number in _SAMPLES}
    messages: dict[str, object] = {}
    for message in catalogue:
        if not (is_for_scripts(message) and message.string) or message.fuzzy:
            continue
        if isinstance(message.id, str):
            key = f"{message.context}\x04{message.id}" if message.context else message.id
            messages[key] = message.string
        elif all(message.string):
            messages[message.id[0]] = {name: message.string[at] for name, at in forms.items()}
    as_json = json.dumps(messages, ensure_ascii=False, separators=(",", ":"))
    return f"globalThis.messages={as_json};".encode()
