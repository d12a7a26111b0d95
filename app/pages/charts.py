"""Builds the bars for the charts that `partials/charts.html` draws."""

import math
from collections import Counter
from typing import NamedTuple

from app.daily.schemas import Leaderboard

_MAX_BARS = 14
_MIN_BARS = 7
_OUTLIER_SHARE = 0.02  # up to this share of players, those with most moves, do not widen the chart


class ChartBar(NamedTuple):
    label: str
    value: int
    is_marked: bool = False  # highlighted, as the bar with the viewer's own result


def histogram_bars(board: Leaderboard) -> list[ChartBar]:
    """Groups a leaderboard's wins into bars of equal width, by number of moves.

    Wins in 40 to 67 moves give "40-41", "42-43", … "66-67". An outlier at 90 makes the last "66+".
    """
    if not board.histogram:
        return []
    fewest = board.histogram[0].moves
    span = _outlier_cutoff(board) - fewest + 1
    width = math.ceil(span / _MAX_BARS)
    last = max(math.ceil(span / width), _MIN_BARS) - 1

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
    own_bar = bar_of(board.you.moves) if board.you else None
    return [ChartBar(label(bar), players[bar], bar == own_bar) for bar in range(last + 1)]


def _outlier_cutoff(board: Leaderboard) -> int:
    """Returns the highest number of moves once the outliers are left out (the 98th percentile)."""
    remaining = board.total
    for each in board.histogram:
        remaining -= each.players
        if remaining <= board.total * _OUTLIER_SHARE:
            break
    return each.moves
