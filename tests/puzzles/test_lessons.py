import pytest

from app.engine.rules import apply, legal_steps, replay
from app.engine.steps import parse_line
from app.puzzles.lessons import LESSONS
from app.solver.plain_player import always_wins
from app.solver.solve import solve


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda each: f"{each.variant.name} {each.name}")
def test_a_lesson_is_its_own_cards_and_can_be_won_or_if_unguided_lost(lesson):
    checked, lead_in = lesson.deal_and_lead_in()
    position = replay(checked.deal, lead_in)
    assert sorted(checked.deal.cards) == sorted(lesson.variant.pack)
    assert {slot: str(card) for slot, card in enumerate(position.layout) if card} == lesson.layout
    assert [str(card) for card in position.waste[::-1] + position.deck] == lesson.piles.split()
    assert replay(checked.deal, checked.winning_line).is_won
    assert bool(lesson.about) != bool(lesson.guide)
    has_trap = any(solve(apply(position, step)) is None for step in legal_steps(position))
    assert (has_trap or not always_wins(position)) != bool(lesson.guide)
    for step in parse_line(" ".join(step for step, _ in lesson.guide)):
        position = apply(position, step)
    assert position.is_won == bool(lesson.guide)
