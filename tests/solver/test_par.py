import pytest

from app.engine.position import start
from app.engine.steps import format_line
from app.engine.variants import HEART, PYRAMID
from app.solver import shortest
from app.solver.stopping import OutOfTime
from tests.solver.games import shortest_or_none
from tests.support.deals import position_with, seeded_deal

# The layout, then deck and waste from the top, the recycles used, and the one shortest line.
PYRAMID_ENDINGS = {
    "a King left free": ({0: "Kh"}, "2c", "", 0, "0"),
    "Kings over a wanted card": ({0: "6h"}, "2c 3c", "Kc Kd 7s", 0, "w w 0+w"),
    "a King in the waste that is in nobody's way": ({0: "6h"}, "7s", "Kc", 0, "0+d"),
    "Kings between a pair": ({0: "6h"}, "Kd 9c", "Kc 4c 7s", 2, "w d d+w 0+w"),
    "a free recycle beats digging": ({0: "6h"}, "", "Kc 7s", 0, "recycle 0+d"),
    "no recycle on the last pass": ({0: "6h"}, "", "Kc 7s", 2, "w 0+w"),
    "no recycle once the pile is not needed": ({21: "6h", 27: "7s"}, "", "2c", 0, "21+27"),
}


@pytest.mark.parametrize("ending", PYRAMID_ENDINGS.values(), ids=PYRAMID_ENDINGS)
def test_pyramid_endings(ending):
    *cards, line = ending
    assert format_line(shortest_or_none(position_with(PYRAMID, *cards))) == line


def test_digs_back_for_a_card_rather_than_going_round():
    position = position_with(HEART, {19: "5h", 22: "5h", 24: "9h"}, deck="9h 5h 5h 2h 2h")
    assert len(shortest_or_none(position)) == 6


def test_a_won_position_needs_no_steps_and_a_lost_one_has_no_line():
    assert shortest_or_none(position_with(PYRAMID, {}, deck="2c")) == ()
    assert shortest_or_none(position_with(PYRAMID, {0: "6h"}, waste="2c 7s", recycles=2)) is None


def test_a_search_that_outgrows_its_memory_gives_no_answer(monkeypatch):
    monkeypatch.setattr(shortest, "MOST_STATES", 10)
    with pytest.raises(OutOfTime):
        shortest_or_none(start(seeded_deal(PYRAMID)))
