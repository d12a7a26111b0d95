"""Builds the spoiler-free text for sharing a daily win. The browser adds the link."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from app.engine.messages import Counted, Message
from app.engine.variants import Variant
from app.games.game import stars_for
from app.languages import request_language, say

_SQUARES = 10
_YELLOW_LIMIT = 3  # the most wasted moves for a yellow square


class Win(NamedTuple):
    variant: Variant
    day: date
    moves: int
    par: int | None
    assisted: bool
    first_try: bool = False
    streak: int = 0
    is_from_archive: bool = False
    costs: Sequence[int] = ()  # the moves that each step wasted; empty if not analysed


def share_text(win: Win) -> str:
    """Returns the title, squares, score and badges, a line each, in the request's language."""
    badges = (
        ("📅", Message("From the archive"), win.is_from_archive),
        ("🎯", Message("First try"), win.first_try),
        ("💡", Message("With help"), win.assisted),
        (
            "🔥",
            Counted("{count}-day streak", "{count}-day streak", count=win.streak),
            win.streak > 1,
        ),
    )
    day = request_language().date(win.day, "full")
    title = Message("Daily {game}, {day}", game=win.variant.title, day=day)
    lines = (
        f"{win.variant.sign} {say(title)}",
        squares_of(win.costs),
        f"{'⭐' * stars_for(win.moves, win.par, assisted=win.assisted)} {say(_score(win))}",
        " · ".join(f"{sign} {say(badge)}" for sign, badge, is_earned in badges if is_earned),
    )
    return "\n".join(filter(None, lines))


def _score(win: Win) -> Message:
    count = win.moves
    if win.par is None:
        return Counted("{count} move", "{count} moves", count=count)
    if over := count - win.par:
        return Counted(
            "{count} move, {over} over par",
            "{count} moves, {over} over par",
            count=count,
            over=over,
        )
    return Counted("{count} move, which is par", "{count} moves, which is par", count=count)


def squares_of(costs: Sequence[int]) -> str:
    """Returns a square for each tenth of the game: green, yellow or red by moves wasted."""
    lost = [0] * _SQUARES if costs else []
    for index, cost in enumerate(costs):
        lost[index * _SQUARES // len(costs)] += cost
    return "".join("🟥" if each > _YELLOW_LIMIT else "🟨" if each else "🟩" for each in lost)
