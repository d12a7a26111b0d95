"""A winning line from any position, or the certain word that none exists."""

from app.engine.position import Position
from app.engine.steps import Line
from app.solver.collector import collector_paused
from app.solver.last_pass import LastPassSearch
from app.solver.many_passes import ManyPassesSearch
from app.solver.pile import Pile
from app.solver.spelling import spell
from app.solver.stopping import ShouldStop, never


def solve(position: Position, should_stop: ShouldStop = never) -> Line | None:
    """The same position always gives the same line, and the engine has played all of it.

    The line is not searched to be the shortest. Raises `OutOfTime` if told to stop.
    """
    search = ManyPassesSearch if position.has_pass_left else LastPassSearch
    with collector_paused():
        pairings = search(position, should_stop).run()
    return None if pairings is None else spell(position, Pile.of(position), pairings, digs=True)
