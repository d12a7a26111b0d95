"""Caches the solver's evaluation of each position in a game, so that no search is repeated."""

from datetime import datetime
from itertools import takewhile
from typing import NamedTuple

from sqlalchemy import Connection, literal, select

from app.coach.tables import reviews
from app.db.database import upsert
from app.deals.tables import deals
from app.engine.steps import Line, count_moves, format_line, parse_line, parse_step
from app.games.game import Game
from app.games.tables import games
from app.solver.evaluation import Evaluation


class Analysis(NamedTuple):
    """What the solver has found out about a game so far."""

    par_line: Line | None  # the deal's shortest solution, if known
    evaluations: dict[int, Evaluation]  # by the number of steps taken

    def covers(self, line: Line) -> bool:
        """Whether the shortest solution and every position along the line are known."""
        return self.par_line is not None and len(self.evaluations) > len(line)


def load_analysis(conn: Connection, game: Game) -> Analysis:
    """Loads the cached analysis. If the game's steps have changed, keeps the common prefix."""
    evaluations = {}
    if saved := conn.execute(select(reviews).filter_by(game_id=game.id)).first():
        shared = _common_prefix_length(parse_line(saved.line), game.line)
        evaluations = {
            index: Evaluation(moves_left, parse_step(best) if best else None)
            for index, moves_left, best in saved.outlooks
            if index <= shared
        }
    par_line = parse_line(conn.scalar(select(deals.c.par_line).filter_by(id=game.deal_id)) or "")
    if par_line:
        evaluations[0] = Evaluation(count_moves(par_line), par_line[0])
    return Analysis(par_line or None, evaluations)


def save_evaluations(
    conn: Connection, game: Game, evaluations: dict[int, Evaluation], now: datetime
) -> None:
    rows = [
        [index, moves_left, str(best) if best else None]
        for index, (moves_left, best) in sorted(evaluations.items())
    ]
    values = {
        reviews.c.line: format_line(game.line),
        reviews.c.outlooks: rows,
        reviews.c.created_at: now,
    }
    # INSERT ... SELECT inserts nothing if the game was deleted during the search.
    source = select(games.c.id, *(literal(value, column.type) for column, value in values.items()))
    row = upsert(conn, reviews).from_select(list(reviews.c), source.where(games.c.id == game.id))
    changes = {"line": row.excluded.line, "outlooks": row.excluded.outlooks}
    conn.execute(row.on_conflict_do_update(index_elements=["game_id"], set_=changes))


def _common_prefix_length(first: Line, second: Line) -> int:
    pairs = zip(first, second, strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
