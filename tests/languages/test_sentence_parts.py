"""Sentences in parts, from which the table draws cards."""

import pytest

from app.engine.cards import CARDS_BY_TEXT
from app.engine.messages import Message
from app.engine.variants import HEART
from app.languages import language_context, languages, say
from app.losses.wording import name_at
from app.web.sentence_parts import say_in_parts
from tests.browser.deals import HEART_DEAL, PYRAMID_DEAL
from tests.support.deals import line_into_stuck, position_with


def pairs(parts):
    return [(part.text, part.card) for part in parts]


def test_each_card_is_a_part_with_its_article_and_other_text_is_never_one():
    cards = [CARDS_BY_TEXT[text].name for text in ("4h", "Qc")]
    message = Message("{cards:The} beat {name}.", cards=cards, name="the 9 of clubs {cards}")
    assert pairs(say_in_parts(message)) == [
        ("The 4 of hearts", "4h"),
        (" and ", None),
        ("the Queen of clubs", "Qc"),
        (" beat the 9 of clubs {cards}.", None),
    ]


def test_a_card_of_the_one_suit_keeps_its_place_in_words():
    name = name_at(position_with(HEART, {22: "9h", 23: "9h", 24: "4h"}), 23)
    assert pairs(say_in_parts(Message("{card:The}.", card=name))) == [
        ("The second ", None),
        ("9", "9h"),
        (" in row 6.", None),
    ]


@pytest.mark.parametrize("code", languages())
def test_the_parts_of_a_reason_join_to_its_text_in_every_language(player, code):
    player.headers["Accept-Language"] = code
    for deal in (PYRAMID_DEAL, HEART_DEAL):
        hint = player.hint(player.start_deal(deal))
        assert "".join(part["text"] for part in hint["reason_parts"]) == hint["reason"]
        why = player.rewind(player.start_deal(deal, *line_into_stuck(deal)))["why"]
        assert "".join(part["text"] for part in why["text_parts"]) == why["text"]
    named = Message("{cards:The}", cards=[card.name for card in PYRAMID_DEAL.cards[:3]])
    with language_context(code):
        assert "".join(part.text for part in say_in_parts(named)) == say(named)
