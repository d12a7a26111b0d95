"""A message in parts, so that a client can draw the cards that it names."""

from pydantic import BaseModel, Field

from app.engine.messages import PLACEHOLDER, Message
from app.languages import Language, readers_language


class Part(BaseModel):
    """A run of words. Joined, a sentence's parts are its plain text."""

    text: str
    card: str | None = Field(default=None, description="The card that the words name, such as `Td`")


def say_in_parts(message: Message) -> list[Part]:
    """Translates a message, as `say` does, with each card's name as a part of its own."""
    parts: list[Part] = []
    for part in _parts_of(message, "", readers_language()):
        if parts and not (part.card or parts[-1].card):
            parts[-1].text += part.text
        else:
            parts.append(part)
    return parts


def _parts_of(fact: object, form: str, language: Language) -> list[Part]:
    if form.istitle():
        first, *rest = _parts_of(fact, form.lower(), language)
        return [Part(text=first.text[:1].upper() + first.text[1:], card=first.card), *rest]
    match fact:
        case Message() if card := fact.facts.get("picture"):
            return [Part(text=language.format(fact, form), card=card)]
        case Message():
            message = fact.in_form(form)
            return _filled(language.pattern_of(message), message.facts, language)
        case list():
            items = {str(index): item for index, item in enumerate(fact)}
            holders = [f"{{{index}:{form}}}" if form else f"{{{index}}}" for index in items]
            return _filled(language.listed(holders, with_and=form != "list"), items, language)
    return [Part(text=language.format(fact, form))]


def _filled(pattern: str, facts: dict[str, object], language: Language) -> list[Part]:
    parts = []
    end = 0
    for match in PLACEHOLDER.finditer(pattern):
        parts.append(Part(text=pattern[end : match.start()]))
        parts += _parts_of(facts[match[1]], match[2] or "", language)
        end = match.end()
    parts.append(Part(text=pattern[end:]))
    return [part for part in parts if part.text]
