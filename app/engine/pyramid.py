"""Pyramid: pairs that total 13, Kings alone, and a limited number of passes."""

from types import MappingProxyType

from app.engine.cards import KING, ORDINARY_PACK
from app.engine.messages import Message
from app.engine.variant import Band, Variant, lay_out

PYRAMID = Variant(
    name="pyramid",
    title=Message("Pyramid"),
    pack=ORDINARY_PACK,
    slots=lay_out([range(6 - row, 7 + row, 2) for row in range(7)], cover_row=1),
    partners=MappingProxyType({rank: KING - rank for rank in range(1, KING)}),
    pairing_rule=Message("a pair must total 13"),
    # Translators: see docs/translating.md on {deck}.
    deck_word=Message("deck"),
    deck_is_face_up=True,
    pass_choices=(3, 1),
    levels=MappingProxyType(
        {
            "easy": Band(None, range(95, 101)),
            "medium": Band(None, range(25, 66)),
            "hard": Band(None, range(4)),
        }
    ),
    level_is_optional=True,
    sign="🔺",
)
