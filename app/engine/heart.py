"""Heart to Heart: pairs of one rank, and endless passes."""

from types import MappingProxyType

from app.engine.cards import RANKS, Card
from app.engine.messages import Message
from app.engine.variant import Band, Variant, lay_out

_LEFT_EDGES = (
    (1, 3, 7, 9),
    (0, 2, 4, 6, 8, 10),
    (1, 3, 5, 7, 9),
    (2, 4, 6, 8),
    (3, 5, 7),
    (4, 6),
    (5,),
)

HEART = Variant(
    name="heart",
    title=Message("Heart to Heart"),
    pack=tuple(Card(rank, "h") for rank in RANKS) * 4,
    slots=lay_out(_LEFT_EDGES, cover_row=-1),
    partners=MappingProxyType({rank: rank for rank in RANKS}),
    pairing_rule=Message("a pair must be of one rank"),
    # Translators: see docs/translating.md on {deck}.
    deck_word=Message("stock"),
    deck_is_face_up=False,
    pass_choices=(None,),
    levels=MappingProxyType(
        {
            "easy": Band(lambda kindness: kindness >= 0.90, range(95, 101)),
            "medium": Band(lambda kindness: 0.40 <= kindness <= 0.65, None),
            "hard": Band(lambda kindness: 0 < kindness <= 0.15, range(6)),
        }
    ),
    daily_level="medium",
    par_bound="endless passes",
    keeps_selection=True,
    sign="❤️",
)
