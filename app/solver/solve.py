"""The solver's two main entry points: any winning line, and a shortest one.

The same position always gives the same line, and the engine has checked each of its steps. Both
raise `OutOfTime` if `should_stop` returns true.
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
    """A winning line, not necessarily the shortest, or None if the position cannot be won."""
    search = ManyPassesSearch if position.has_pass_left else LastPassSearch
    with gc_paused():
        pairings = search(position, should_stop).run()
    if pairings is None:
        return None
    return build_line(position, Pile.of(position), pairings, digs_kings=True)


def shortest_win(position: Position, should_stop: ShouldStop = never) -> Line:
    """A winning line with the fewest moves, for a position that is known to be winnable.

    Ask `solve` first if in doubt: it refutes a lost position far sooner than this search would.
    """
    pile = Pile.of(position)
    pairings = ShortestSearch(position, should_stop).run(position, pile)
    if pairings is None:
        raise RuntimeError(f"The searches disagree on whether {position.deal} can be won")
    return build_line(position, pile, pairings)
