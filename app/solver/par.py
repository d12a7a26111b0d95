"""A line with the fewest moves, from any position."""

from app.engine.position import Position
from app.engine.steps import Line
from app.solver.collector import collector_paused
from app.solver.pile import Pile
from app.solver.shortest import ShortestSearch
from app.solver.solve import solve
from app.solver.spelling import spell
from app.solver.stopping import ShouldStop, never


def shortest_line(position: Position, should_stop: ShouldStop = never) -> Line | None:
    """A winning line with the fewest moves, or None if there is no way to win.

    The same position always gives the same line, and the engine has played all of it. Raises
    `OutOfTime` if told to stop.
    """
    # The search for a verdict refutes a lost position far sooner than one that counts moves.
    if solve(position, should_stop) is None:
        return None
    return shortest_win(position, should_stop)


def shortest_win(position: Position, should_stop: ShouldStop = never) -> Line:
    """The same, for a position that is known to be winnable."""
    pile = Pile.of(position)
    with collector_paused():
        pairings = ShortestSearch(position, should_stop).run(position, pile)
    if pairings is None:
        raise RuntimeError(f"The searches disagree on whether {position.deal} can be won")
    return spell(position, pile, pairings)
