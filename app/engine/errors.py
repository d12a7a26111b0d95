"""The engine's exceptions. Each carries a translatable message to show to the player."""

from app.engine.messages import Message

LONGEST_QUOTE = 20


class _EngineError(Exception):
    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


class InvalidInput(_EngineError, ValueError):
    """Raised for input that is not a valid step, deal or choice of rules."""


class IllegalMove(_EngineError):
    """Raised for a well-formed step that the rules forbid."""


def quoted(text: str) -> str:
    """Quotes user input for an error message, truncated and with only printable characters."""
    shown = "".join(char if char.isprintable() else "?" for char in text[:LONGEST_QUOTE])
    ellipsis = "…" if len(text) > LONGEST_QUOTE else ""
    return f'"{shown}{ellipsis}"'
