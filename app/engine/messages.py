"""Translatable messages: English strings that keep their pattern and its parameters.

`Message("Row {row}", row=3)` equals "Row 3", and stores `{"row": 3}` as its `params`. To translate
it, `app.languages` looks the pattern up in a catalogue and fills in the same `params`.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any, Self

# Matches {name} or {name:form}. A form changes how the value is written: {card:the} adds an
# article, and {card:The} also capitalises it. docs/translating.md lists the forms.
PLACEHOLDER = re.compile(r"\{(\w+)(?::(\w+))?\}")


class Message(str):
    """A translatable string. Write its pattern as a literal, or Babel cannot extract it."""

    patterns: tuple[str, ...]
    params: dict[str, Any]

    def __new__(cls, /, *patterns: str, **params: object) -> Self:
        message = super().__new__(
            cls, "".join(ENGLISH.parts(cls._english(patterns, params), params))
        )
        message.patterns = patterns
        message.params = params
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str, ...], dict[str, Any]]:
        return self.patterns, self.params

    @staticmethod
    def _english(patterns: Sequence[str], params: dict[str, object]) -> str:
        return patterns[-1]

    def in_form(self, form: str) -> "Message":
        """Returns the wording for a form, such as `the` in {card:the}. `CardName` overrides it."""
        return self

    def then(self, *others: "Message | None") -> "Message":
        """Returns this sentence followed by the others, skipping any that is None."""
        whole = self
        for other in filter(None, others):
            # Translators: what stands between two sentences.
            whole = Message("{first} {second}", first=whole, second=other)
        return whole


class Counted(Message):
    """A message with a singular and a plural pattern, chosen by `count`, as in `ngettext`."""

    @staticmethod
    def _english(patterns: Sequence[str], params: dict[str, object]) -> str:
        return patterns[params["count"] != 1]


class InContext(Message):
    """A message with a context before its pattern, as in `pgettext`."""


class Formatter:
    """Fills in a pattern's placeholders, in English. `Language` overrides it for the others."""

    def say(self, text: str) -> str:
        """Translates the text. English needs no translation."""
        return str(text)

    def number(self, number: int) -> str:
        return f"{number:,}"

    def listed(self, items: Sequence[str], *, with_and: bool) -> str:
        if with_and and len(items) > 1:
            return f"{', '.join(items[:-1])} and {items[-1]}"
        return ", ".join(items)

    def parts(self, pattern: str, params: dict[str, Any]) -> Iterator[str]:
        """Yields literal text and formatted values in turn. Braces in a value are not expanded."""
        end = 0
        for match in PLACEHOLDER.finditer(pattern):
            yield pattern[end : match.start()]
            yield self.format(params[match[1]], match[2] or "")
            end = match.end()
        yield pattern[end:]

    def format(self, fact: object, form: str) -> str:
        if form.istitle():
            text = self.format(fact, form.lower())
            return text[:1].upper() + text[1:]
        match fact:
            case Message():
                return self.say(fact.in_form(form))
            case str():
                return fact
            case int():
                return self.number(fact)
            case list():
                items = [self.format(each, form) for each in fact]
                return self.listed(items, with_and=form != "list")
        return str(fact)


ENGLISH = Formatter()
