"""The engine's two exceptions. Each carries a message that is fit for a player to read."""

from app.engine.messages import Message

LONGEST_QUOTE = 20


class _EngineError(Exception):
    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


class Unreadable(_EngineError, ValueError):
    """The text is not a step or a deal."""


class IllegalMove(_EngineError):
    """The step can be read, but a rule forbids it."""


def quoted(text: str) -> str:
    """Someone's input, made short and printable so that a message can repeat it."""
    shown = "".join(char if char.isprintable() else "?" for char in text[:LONGEST_QUOTE])
    ellipsis = "…" if len(text) > LONGEST_QUOTE else ""
    return f'"{shown}{ellipsis}"'
