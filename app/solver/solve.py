"""The solver's main entry points: find any winning sequence of steps, or a shortest one.

Both are deterministic, check every step with the engine, and raise `OutOfTime` if `should_stop`
returns true.
"""

from app.engine.position import Position
from app.engine.steps import Line
from app.solver.last_pass import LastPassSearch
from app.solver.line_builder import build_line
from app.solver.many_passes import ManyPassesSearch
from app.solver.pile import Pile
from app.solver.shortest import ShortestSearch
from app.solver.stopping import ShouldStop, gc_paused, never


def solve(position: Position, should_stop: ShouldStop = never) -> Line | None:
    """Returns steps that win, not necessarily the fewest, or None if the position is lost."""
    search = ManyPassesSearch if position.has_pass_left else LastPassSearch
    with gc_paused():
        pairings = search(position, should_stop).run()
    if pairings is None:
        return None
    return build_line(position, Pile.of(position), pairings, digs_kings=True)


def shortest_win(position: Position, should_stop: ShouldStop = never) -> Line:
    """Returns a win with the fewest moves, for a position that is known to be winnable.

    If in doubt, call `solve` first: it proves a position lost much faster than this search.
    """
    pile = Pile.of(position)
    pairings = ShortestSearch(position, should_stop).run(position, pile)
    if pairings is None:
        raise RuntimeError(f"The searches disagree on whether {position.deal} can be won")
    return build_line(position, pile, pairings)
