"""Splits a translated message into text and card names, so that a client can draw the cards.

"Take {card:the}." becomes [Part("Take "), Part("the 4 of hearts", card="4h"), Part(".")].
A `form` is the modifier after a placeholder's colon: "the" and "The" add the article, and "list"
joins several cards with commas alone.
"""

from pydantic import BaseModel, Field

from app.engine.messages import PLACEHOLDER, Message
from app.languages import Language, request_language


class Part(BaseModel):
    """A piece of a sentence. Concatenating the `text` of all its parts gives the sentence."""

    text: str
    card: str | None = Field(default=None, description="The card that the words name, such as `Td`")


def say_in_parts(message: Message) -> list[Part]:
    """Translates a message, with each card's name as a part of its own."""
    parts: list[Part] = []
    for part in _parts_of(message, "", request_language()):
        # Merge adjacent parts of plain text.
        if parts and not (part.card or parts[-1].card):
            parts[-1].text += part.text
        else:
            parts.append(part)
    return parts


def _parts_of(value: object, form: str, language: Language) -> list[Part]:
    """Formats one placeholder's value. It mirrors `Formatter.format`, but returns parts."""
    if form.istitle():
        first, *rest = _parts_of(value, form.lower(), language)
        return [Part(text=first.text[:1].upper() + first.text[1:], card=first.card), *rest]
    match value:
        # A message that names a card has the card's code in its `picture` parameter.
        case Message() if card := value.params.get("picture"):
            return [Part(text=language.format(value, form), card=card)]
        case Message():
            message = value.in_form(form)
            return _fill_pattern(language.pattern_of(message), message.params, language)
        case list():
            # Build a pattern such as "{0:the}, {1:the} and {2:the}", then fill it in.
            items = {str(index): item for index, item in enumerate(value)}
            placeholders = [f"{{{index}:{form}}}" if form else f"{{{index}}}" for index in items]
            pattern = language.listed(placeholders, with_and=form != "list")
            return _fill_pattern(pattern, items, language)
    return [Part(text=language.format(value, form))]


def _fill_pattern(pattern: str, params: dict[str, object], language: Language) -> list[Part]:
    parts = []
    end = 0
    for match in PLACEHOLDER.finditer(pattern):
        parts.append(Part(text=pattern[end : match.start()]))
        parts += _parts_of(params[match[1]], match[2] or "", language)
        end = match.end()
    parts.append(Part(text=pattern[end:]))
    return [part for part in parts if part.text]
