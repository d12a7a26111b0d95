"""Turns figures into the bars that `partials/charts.html` draws."""

import math
from collections import Counter
from typing import NamedTuple

from app.daily.schemas import Leaderboard

_MOST_BARS = 14
_FEWEST_BARS = 7
_LONG_TAIL = 0.02  # this share of the longest wins goes into one last bar


class ChartBar(NamedTuple):
    label: str
    value: int
    is_marked: bool = False


def histogram_bars(board: Leaderboard) -> list[ChartBar]:
    if not board.histogram:
        return []
    fewest = board.histogram[0].moves
    span = _most_usual_moves(board) - fewest + 1
    width = math.ceil(span / _MOST_BARS)
    last = max(math.ceil(span / width), _FEWEST_BARS) - 1

    def bar_of(moves: int) -> int:
        return min((moves - fewest) // width, last)

    def label(bar: int) -> str:
        low = fewest + bar * width
        if bar == last and board.histogram[-1].moves >= low + width:
            return f"{low}+"
        return str(low) if width == 1 else f"{low}–{low + width - 1}"

    players: Counter[int] = Counter()
    for each in board.histogram:
        players[bar_of(each.moves)] += each.players
    own = bar_of(board.you.moves) if board.you else None
    return [ChartBar(label(bar), players[bar], bar == own) for bar in range(last + 1)]


def _most_usual_moves(board: Leaderboard) -> int:
    remaining = board.total
    for each in board.histogram:
        remaining -= each.players
        if remaining <= board.total * _LONG_TAIL:
            break
    return each.moves
