"""What the engine has to say: a sentence in English that keeps its pattern and its facts.

The engine knows no other language. `app.languages` words the same pattern and facts for a reader.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any, Self

# As in {moves} and {card:the}. docs/translating.md lists the forms.
PLACEHOLDER = re.compile(r"\{(\w+)(?::(\w+))?\}")


class Message(str):
    """As a `str` it is the English. Write its pattern as a literal, or it cannot be extracted."""

    patterns: tuple[str, ...]
    facts: dict[str, Any]

    def __new__(cls, /, *patterns: str, **facts: object) -> Self:
        message = super().__new__(cls, "".join(ENGLISH.parts(cls._english(patterns, facts), facts)))
        message.patterns = patterns
        message.facts = facts
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str, ...], dict[str, Any]]:
        return self.patterns, self.facts

    @staticmethod
    def _english(patterns: Sequence[str], facts: dict[str, object]) -> str:
        return patterns[-1]

    def in_form(self, form: str) -> "Message":
        return self

    def then(self, *others: "Message | None") -> "Message":
        """This sentence, followed by those that are given."""
        whole = self
        for other in filter(None, others):
            # Translators: what stands between two sentences.
            whole = Message("{first} {second}", first=whole, second=other)
        return whole


class Counted(Message):
    """A message with a pattern for one and a pattern for several, chosen by the fact `count`."""

    @staticmethod
    def _english(patterns: Sequence[str], facts: dict[str, object]) -> str:
        return patterns[facts["count"] != 1]


class InContext(Message):
    """A message whose pattern comes after a note that tells it from others with the same words."""


class Wording:
    """Puts facts into patterns, in English."""

    def say(self, text: str) -> str:
        return str(text)

    def number(self, number: int) -> str:
        return f"{number:,}"

    def listed(self, items: Sequence[str], *, with_and: bool) -> str:
        if with_and and len(items) > 1:
            return f"{', '.join(items[:-1])} and {items[-1]}"
        return ", ".join(items)

    def parts(self, pattern: str, facts: dict[str, Any]) -> Iterator[str]:
        """The pattern's own text and its facts, in turn. A fact is never read as a pattern."""
        end = 0
        for match in PLACEHOLDER.finditer(pattern):
            yield pattern[end : match.start()]
            yield self._fact(facts[match[1]], match[2] or "")
            end = match.end()
        yield pattern[end:]

    def _fact(self, fact: object, form: str) -> str:
        if form.istitle():
            text = self._fact(fact, form.lower())
            return text[:1].upper() + text[1:]
        match fact:
            case Message():
                return self.say(fact.in_form(form))
            case str():
                return fact
            case int():
                return self.number(fact)
            case list():
                items = [self._fact(each, form) for each in fact]
                return self.listed(items, with_and=form != "list")
        return str(fact)


ENGLISH = Wording()
