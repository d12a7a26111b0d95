"""Routes that describe a variant (Pyramid or Heart to Heart), and parse a deal typed as text."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from app.engine.cards import RANK_LETTERS
from app.engine.deal_text import DeckOrder, read_deal
from app.engine.variants import Variant
from app.languages import say
from app.web.fields import Body, VariantInPath

router = APIRouter(prefix="/variants", tags=["variants"])


class SlotView(BaseModel):
    slot: int
    row: int
    left: int = Field(description="The left edge, in half card widths")
    covered_by: list[int]


class VariantView(BaseModel):
    name: str
    title: str
    slots: list[SlotView]
    deck_size: int
    deck_word: str
    deck_is_face_up: bool
    partners: dict[str, str] = Field(
        description="The rank that each rank pairs with. An unlisted rank is removed singly"
    )
    pairing_rule: str
    keeps_selection: bool = Field(description="After a wrong pair, the first card stays selected")


class TypedDeal(Body):
    deal: str = Field(description="52 cards as text")
    deck_order: DeckOrder = Field(
        default="top-first", description="Which end of the deck comes first"
    )


class Reading(BaseModel):
    layout: list[str] = Field(description="The layout's cards, in slot order")
    deck: list[str] = Field(description="The deck's cards, top first")


def describe(variant: Variant) -> VariantView:
    return VariantView(
        name=variant.name,
        title=say(variant.title),
        slots=[
            SlotView(slot=number, row=slot.row, left=slot.left, covered_by=list(slot.covered_by))
            for number, slot in enumerate(variant.slots)
        ],
        deck_size=len(variant.pack) - len(variant.slots),
        deck_word=say(variant.deck_word),
        deck_is_face_up=variant.deck_is_face_up,
        partners={
            RANK_LETTERS[rank - 1]: RANK_LETTERS[partner - 1]
            for rank, partner in variant.partners.items()
        },
        pairing_rule=say(variant.pairing_rule),
        keeps_selection=variant.keeps_selection,
    )


@router.get("/{variant}")
async def get_variant(variant: VariantInPath) -> VariantView:
    return describe(variant)


@router.post("/{variant}/read")
def read_typed_deal(body: TypedDeal, variant: VariantInPath) -> Reading:
    """Parses a typed deal into its layout and deck, without solving or storing it."""
    deal = read_deal(body.deal, variant, variant.default_passes, body.deck_order)
    return Reading(layout=list(map(str, deal.layout)), deck=list(map(str, deal.deck)))
