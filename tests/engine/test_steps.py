import pytest

from app.engine.errors import InvalidInput
from app.engine.steps import count_moves, count_pairs, parse_line, parse_step


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("25+21", "21+25"),
        ("10+9", "9+10"),
        ("w+4", "4+w"),
        ("w+d", "d+w"),
        (" W + 4 ", "4+w"),
        ("Turn", "turn"),
        ("d", "d"),
    ],
)
def test_a_step_is_written_one_way(typed, written):
    assert str(parse_step(typed)) == written


@pytest.mark.parametrize("typed", ["", "+", "1+", "1+2+3", "-1", "1.0", "x", "٢١", "turn+1", "1 2"])
def test_anything_else_is_unreadable(typed):
    with pytest.raises(InvalidInput, match="is not a step"):
        parse_step(typed)


def test_a_recycle_is_no_move_and_a_king_is_no_pair():
    line = parse_line("turn 21 22+d recycle d+w")
    assert (count_moves(line), count_pairs(line)) == (4, 2)
