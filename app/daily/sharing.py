"""A daily win as a few lines to post. They spoil nothing, and the reader adds the link."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from app.engine.variant import Variant

_SQUARES = 10
_SMALL_COST = 3


class Win(NamedTuple):
    variant: Variant
    day: date
    moves: int
    par: int | None
    assisted: bool
    first_try: bool = False
    streak: int = 0
    is_from_archive: bool = False
    costs: Sequence[int] = ()  # of each step, if they are known


def share_text(win: Win) -> str:
    badges = {
        "📅 From the archive": win.is_from_archive,
        "⭐ First try": win.first_try,
        "💡 With help": win.assisted,
        f"🔥 {win.streak}-day streak": win.streak > 1,
    }
    lines = (
        f"{win.variant.sign} Daily {win.variant.title}, {win.day.day} {win.day:%B %Y}",
        _squares(win.costs),
        _score(win),
        " · ".join(badge for badge, is_earned in badges.items() if is_earned),
    )
    return "\n".join(filter(None, lines))


def _score(win: Win) -> str:
    if win.moves == win.par:
        return f"🏆 {win.moves} moves, which is par"
    return f"{win.moves} moves, {win.moves - win.par} over par" if win.par else f"{win.moves} moves"


def _squares(costs: Sequence[int]) -> str:
    """One for each tenth of the game, coloured by the moves that it lost."""
    lost = [0] * _SQUARES if costs else []
    for index, cost in enumerate(costs):
        lost[index * _SQUARES // len(costs)] += cost
    return "".join("🟥" if each > _SMALL_COST else "🟨" if each else "🟩" for each in lost)
