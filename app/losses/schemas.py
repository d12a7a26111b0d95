"""Converts the solver's `Loss` to the API's `Why`, and to and from JSON for storage.

The *fatal* step is the one after which no win was left. The *ending* plays on from there to a dead
end, where a layout card is stuck. A card's *partners* are the cards that it could pair with.
"""

from itertools import accumulate
from typing import Any

from pydantic import BaseModel, Field

from app.engine.cards import CARDS_BY_TEXT
from app.engine.deal import Deal
from app.engine.position import Position
from app.engine.rules import apply, removals, replay
from app.engine.steps import Line, Removal, format_line, parse_line, parse_step
from app.languages import say
from app.losses.wording import explain_loss, partner_with
from app.solver.ending import Ending, Fate, ending_of
from app.solver.shapes import bits_in
from app.solver.why import Kind, Loss
from app.web.sentence_parts import Part, say_in_parts


class PartnerView(BaseModel):
    """What becomes of one card that could have paired with the stuck card."""

    card: str
    fate: Fate
    slot: int | None = Field(description="Where it lay before the fatal step, if in the layout")
    other_slot: int | None = Field(description="The slot of the card that takes or covers it")


class Scene(BaseModel):
    """One frame of the ending: the layout, and what is cleared from it next."""

    layout: list[int] = Field(description="The slots that still hold a card")
    next: list[int] = Field(description="The slots that are cleared now; none in the last scene")
    is_forced: bool = Field(description="Nothing else can be removed")
    is_last_in_piles: bool = Field(
        description="The step pairs a layout card with the last pile card of its rank"
    )


class Why(BaseModel):
    """Why a game was lost: the fatal step, and an ending that shows a card getting stuck."""

    kind: Kind = Field(description="What shows the loss: counting, or the order of the piles")
    text: str
    text_parts: list[Part] = Field(description="`text` in parts, to draw its cards")
    at: int = Field(description="How many steps came before the fatal one")
    step: str = Field(description="The fatal step")
    instead: str = Field(description="A step that would have left a win")
    ending: list[str] = Field(description="The steps from after the fatal one to a dead end")
    needy: int | None = Field(description="The slot of the card that is stuck in that ending")
    partners: list[PartnerView] = Field(description="What becomes of each partner of that card")
    slots: list[int] = Field(description="For `counting`, the cards that cannot be cleared")
    spared: str | None = Field(
        description="For `counting`, the place of a partner that the fatal step used up"
    )
    missed: list[str] = Field(
        description="A card that the fatal step used or turned past, then its partner in a win"
    )
    buried: str | None = Field(description="A partner that ends buried in the waste")
    reserved: list[str] = Field(description="The `buried` card, then the stuck card; or empty")
    scenes: list[Scene] = Field(description="The ending, as a sequence of layouts")


def why_of(loss: Loss, *, shows_every_card: bool = False) -> Why:
    """Explains a loss in the reader's language. The explanation may name a face-down card."""
    if loss.kind == "unseen" and shows_every_card:
        loss = loss._replace(kind="order")
    ending = ending_of(loss.before, loss.step, loss.best_play)
    text = explain_loss(loss, ending)
    partner = partner_with(ending, "buried")
    buried = str(partner.card) if partner else None
    return Why(
        kind=loss.kind,
        text=say(text),
        text_parts=say_in_parts(text),
        at=loss.at,
        step=str(loss.step),
        instead=str(loss.instead),
        ending=[str(step) for step in ending.line],
        needy=ending.stuck_slot,
        partners=[
            PartnerView(**each._asdict() | {"card": str(each.card)}) for each in ending.partners
        ],
        slots=list(loss.slots),
        spared=_place_of_used_partner(loss, ending) if loss.kind == "counting" else None,
        missed=[str(card) for card in loss.missed_pair],
        buried=buried,
        reserved=[buried, str(loss.before.deal.cards[ending.stuck_slot])] if buried else [],
        scenes=_scenes_of(apply(loss.before, loss.step), ending.line),
    )


def _place_of_used_partner(loss: Loss, ending: Ending) -> str | None:
    used = partner_with(ending, "used")
    if used is None or not isinstance(loss.step, Removal):
        return None
    free = dict(loss.before.free_cards())
    return next(str(place) for place in loss.step.places if free[place] == used.card)


def _scenes_of(first: Position, line: Line) -> list[Scene]:
    """Returns a scene for each step that clears a layout card, and a last one for the dead end."""
    positions = list(accumulate(line, apply, initial=first))
    scenes = []
    for position, after in zip(positions, [*positions[1:], positions[-1]], strict=True):
        slots = bits_in(position.shape ^ after.shape)  # `shape` is a bit mask of occupied slots
        if slots or position is after:
            took_pile_card = len(slots) == 1 and len(after.cleared) == len(position.cleared) + 2
            ranks_left = {card.rank for card in after.deck + after.waste}
            scene = Scene(
                layout=bits_in(position.shape),
                next=slots,
                is_forced=len(removals(position)) == 1,
                is_last_in_piles=took_pile_card and after.cleared[-1].rank not in ranks_left,
            )
            scenes.append(scene)
    return scenes


def loss_to_json(loss: Loss, line: Line) -> dict[str, object]:
    """Serialises a loss on this line as JSON, without text, so any language can show it later."""
    return {
        "line_before": format_line(line[: loss.at]),
        "step": str(loss.step),
        "instead": str(loss.instead),
        "kind": loss.kind,
        "slots": loss.slots,
        "missed_pair": [str(card) for card in loss.missed_pair],
        "best_play": format_line(loss.best_play),
    }


def loss_from_json(facts: dict[str, Any], deal: Deal) -> Loss:
    """Rebuilds a loss from the output of `loss_to_json`. Older rows have no `best_play`."""
    line_before = parse_line(facts["line_before"])
    return Loss(
        at=len(line_before),
        before=replay(deal, line_before),
        step=parse_step(facts["step"]),
        instead=parse_step(facts["instead"]),
        kind=facts["kind"],
        slots=tuple(facts["slots"]),
        missed_pair=tuple(CARDS_BY_TEXT[text] for text in facts["missed_pair"]),
        best_play=parse_line(facts.get("best_play", "")),
    )
