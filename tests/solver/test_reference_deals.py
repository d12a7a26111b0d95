import pytest

from app.engine.deal import Deal
from app.engine.position import start
from app.engine.rules import replay
from app.engine.steps import count_moves
from app.engine.variants import HEART, PYRAMID
from app.solver.kindness import kindness
from app.solver.solve import solve
from tests.solver.games import shortest_or_none
from tests.support.reference_data import reference_rows

CHUNKS = 4


@pytest.mark.parametrize("chunk", range(CHUNKS))
@pytest.mark.parametrize(
    ("file", "variant"),
    [("pyramid-public.tsv", PYRAMID), ("heart.tsv", HEART)],
    ids=["three passes", "heart"],
)
def test_par_agrees(file, variant, chunk):
    """This covers the verdict too, which the search for par asks for first."""
    for row in reference_rows(file)[chunk::CHUNKS]:
        deal = Deal.from_notation(variant, row["deal"], variant.default_passes)
        line = shortest_or_none(start(deal))
        assert count_moves(line or ()) == int(row["par"]), row
        assert line is None or replay(deal, line).is_won


def test_one_pass_verdicts_agree_and_lines_win():
    for row in reference_rows("pyramid-public.tsv"):
        deal = Deal.from_notation(PYRAMID, row["deal"], 1)
        line = solve(start(deal))
        assert (line is not None) == (row["one_pass"] == "1"), row
        assert line is None or replay(deal, line).is_won


def test_kindness_agrees():
    for row in reference_rows("heart.tsv"):
        deal = Deal.from_notation(HEART, row["deal"], None)
        assert kindness(deal) == pytest.approx(float(row["kindness"]), abs=1e-6), row
