import pytest

from app.engine.errors import IllegalMove
from app.engine.position import start
from app.engine.rules import Status, legal_steps, status
from app.engine.steps import format_line
from app.engine.variants import HEART, PYRAMID, free_slots
from tests.support.deals import after, deal_with, position_with, written


def test_a_pyramid_slot_is_covered_by_the_two_below_it():
    covers = [slot.covered_by for slot in PYRAMID.slots]
    assert covers[:4] == [(1, 2), (3, 4), (4, 5), (6, 7)]
    assert covers[20] == (26, 27)
    assert free_slots(PYRAMID, PYRAMID.full_shape) == tuple(range(21, 28))


def test_a_heart_slot_is_covered_from_above():
    covers = [slot.covered_by for slot in HEART.slots]
    assert covers[4:11] == [(0,), (0, 1), (1,), (2,), (2, 3), (3,), (4, 5)]
    assert covers[24] == (22, 23)
    assert free_slots(HEART, HEART.full_shape) == (0, 1, 2, 3)


def test_the_pyramid_has_1430_shapes():
    shapes = {PYRAMID.full_shape}
    waiting = [PYRAMID.full_shape]
    while waiting:
        shape = waiting.pop()
        new = {shape ^ 1 << slot for slot in free_slots(PYRAMID, shape)} - shapes
        shapes |= new
        waiting += new
    assert len(shapes) == 1430


def test_every_kind_of_pyramid_removal_is_listed():
    position = position_with(PYRAMID, {21: "6h", 22: "7s", 23: "Kc"}, deck="7d", waste="6c")
    assert format_line(legal_steps(position)) == "turn 21+22 21+d 22+w 23 d+w"


def test_heart_pairs_ranks_and_kings_too():
    position = position_with(HEART, {0: "Kh", 1: "Kh", 2: "5h"}, deck="Kh", waste="5h 5h")
    assert format_line(legal_steps(position)) == "turn 0+1 2+w"


PYRAMID_POSITION = position_with(PYRAMID, {15: "6h", 21: "7s", 24: "9d", 25: "Kc"}, deck="2c")
HEART_POSITION = position_with(HEART, {0: "Kh", 1: "2h", 5: "Kh"}, deck="Kh")


@pytest.mark.parametrize(
    ("position", "line", "rule"),
    [
        (PYRAMID_POSITION, "15+21", "The 6 of hearts is not free: the 7 of spades lies on it"),
        (PYRAMID_POSITION, "21+24", "a pair must total 13"),
        (PYRAMID_POSITION, "24+25", "a pair must total 13"),
        (PYRAMID_POSITION, "21", "7 of spades cannot leave alone"),
        (PYRAMID_POSITION, "25+25", "cannot pair with itself"),
        (PYRAMID_POSITION, "22", "Slot 22 is already empty"),
        (PYRAMID_POSITION, "28", "There is no slot 28"),
        (PYRAMID_POSITION, "21+w", "The waste is empty"),
        (PYRAMID_POSITION, "recycle", "only once the deck is empty"),
        (PYRAMID_POSITION, "turn turn", "no card to turn"),
        (PYRAMID_POSITION, "turn 21+d", "The deck is empty"),
        (HEART_POSITION, "0", "King of hearts cannot leave alone"),
        (HEART_POSITION, "0+1", "a pair must be of one rank"),
        (HEART_POSITION, "0+5", "the King of hearts and the 2 of hearts lie on it"),
        (HEART_POSITION, "0+d", "The stock lies face down"),
        (HEART_POSITION, "turn w+w", "cannot pair with itself"),
        (position_with(PYRAMID, {0: "Kc"}, deck="2c"), "0 turn", "already won"),
    ],
)
def test_a_refusal_names_its_rule(position, line, rule):
    with pytest.raises(IllegalMove, match=rule):
        after(position, line)


def test_the_game_is_won_whatever_the_piles_hold():
    won = after(position_with(PYRAMID, {0: "Qc"}, deck="Ac 5d", waste="9s"), "0+d")
    assert status(won) is Status.WON
    assert legal_steps(won) == []


class TestRecycle:
    """Scenario: recycling with one card, with none, and on the last pass."""

    @pytest.mark.parametrize("variant", [PYRAMID, HEART], ids=["pyramid", "heart"])
    def test_keeps_the_order(self, variant):
        fresh = start(deal_with(variant, {}))
        again = after(fresh, "turn " * len(fresh.deck) + "recycle")
        assert (again.deck, again.waste) == (fresh.deck, ())

    def test_takes_a_single_card(self):
        again = after(position_with(PYRAMID, {0: "2c"}, waste="5d"), "recycle")
        assert (written(again.deck), again.waste) == ("5d", ())

    def test_needs_a_waste(self):
        with pytest.raises(IllegalMove, match="nothing to recycle"):
            after(position_with(PYRAMID, {0: "2c"}), "recycle")

    @pytest.mark.parametrize("passes", [1, 3])
    def test_is_refused_on_the_last_pass(self, passes):
        every_pass = " recycle ".join(["turn " * 24] * passes)
        spent = after(start(deal_with(PYRAMID, {}, passes)), every_pass)
        with pytest.raises(IllegalMove, match="last pass"):
            after(spent, "recycle")

    def test_has_no_limit_in_heart(self):
        assert after(position_with(HEART, {0: "2h"}, "5h"), "turn recycle " * 40).recycles == 40


class TestStuck:
    """Scenario: a game is called stuck exactly when no removal can come up."""

    @pytest.mark.parametrize(
        "position",
        [
            position_with(PYRAMID, {0: "2c", 1: "Kc"}, recycles=2),
            position_with(PYRAMID, {0: "2c"}, deck="3c Kc", recycles=2),
            position_with(PYRAMID, {0: "2c"}, deck="6c", waste="7c", recycles=2),
            position_with(PYRAMID, {0: "2c"}, deck="3c 6c 7c", recycles=2),
            position_with(PYRAMID, {0: "2c"}, deck="3c 4c 5c Jc", recycles=2),
            position_with(PYRAMID, {0: "2c"}, deck="3c", waste="4c Jc 5c", recycles=1),
            position_with(HEART, {24: "2h"}, deck="3h", waste="4h 2h 5h"),
            position_with(HEART, {24: "2h"}, deck="3h 2h"),
        ],
        ids=[
            "a King",
            "a King in the deck",
            "d+w",
            "d+w after turns",
            "a pair after turns",
            "a pair in the next pass",
            "heart's next pass",
            "heart's last card",
        ],
    )
    def test_not_while_a_removal_can_come_up(self, position):
        assert status(position) is Status.PLAYING

    def test_when_the_partner_is_buried_on_the_last_pass(self):
        position = position_with(PYRAMID, {0: "2c"}, deck="3c", waste="4c Jc", recycles=2)
        assert status(position) is Status.STUCK

    def test_at_once_in_heart_though_turning_stays_legal(self):
        position = position_with(HEART, {22: "2h", 23: "3h", 24: "2h"}, "4h 4h 5h", waste="6h")
        assert status(position) is Status.STUCK
        assert format_line(legal_steps(position)) == "turn"
