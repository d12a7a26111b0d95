import pytest

from app.engine.deal import Deal
from app.engine.heart import HEART
from app.engine.position import start
from app.engine.pyramid import PYRAMID
from app.engine.rules import replay
from app.solver.kindness import kindness
from app.solver.solve import solve
from tests.support.reference_data import reference_rows


@pytest.mark.parametrize(
    ("file", "variant", "passes", "column"),
    [
        ("pyramid-public.tsv", PYRAMID, 3, "par"),
        ("pyramid-public.tsv", PYRAMID, 1, "one_pass"),
        ("heart.tsv", HEART, None, "par"),
    ],
    ids=["three passes", "one pass", "heart"],
)
def test_verdicts_agree_and_lines_win(file, variant, passes, column):
    for row in reference_rows(file):
        deal = Deal.from_notation(variant, row["deal"], passes)
        line = solve(start(deal))
        assert (line is not None) == (row[column] != "0"), row
        assert line is None or replay(deal, line).is_won


def test_kindness_agrees():
    for row in reference_rows("heart.tsv"):
        deal = Deal.from_notation(HEART, row["deal"], None)
        assert kindness(deal) == pytest.approx(float(row["kindness"]), abs=1e-6), row
