"""A loss as the API shows it, and as a failed puzzle stores it."""

from typing import Any

from pydantic import BaseModel, Field, TypeAdapter

from app.engine.cards import CARDS_BY_TEXT
from app.engine.deal import Deal
from app.engine.rules import replay
from app.engine.steps import Line, format_line, parse_line, parse_place, parse_step
from app.languages import say
from app.losses.wording import explanation_of, hindsight_on
from app.solver.counting import Scene
from app.solver.why import Kind, Loss
from app.web.sentence_parts import Part, say_in_parts

_SCENES = TypeAdapter(tuple[Scene, ...])


class Why(BaseModel):
    kind: Kind = Field(description="What shows the loss: counting, or the order of the piles")
    text: str
    text_parts: list[Part] = Field(description="`text` in parts, to draw its cards")
    slots: list[int] = Field(description="For `counting`, the cards that cannot be cleared")
    at: int = Field(description="How many steps came before the fatal one")
    step: str = Field(description="The fatal step")
    instead: str = Field(description="A step that would have left a win")
    missed: list[str] = Field(description="Unless `counting`, the pair or King that it spoilt")
    buried: str | None = Field(description="A needed card that those will cover in the waste")
    reserved: list[str] = Field(description="A later pair that the step spoils")
    needy: int | None = Field(description="The slot that needed a card which the step spoilt")
    spared: str | None = Field(description="For `counting`, the place of that card, if it is named")
    scenes: list[Scene] = Field(description="How it ends, where that can be shown")


def why_of(loss: Loss, *, shows_every_card: bool = False, is_deck_seen: bool = False) -> Why:
    """The loss in the reader's language. It names no card that the player has yet to see."""
    if loss.kind == "unseen" and shows_every_card:
        loss = loss._replace(kind="order")
    is_withheld = loss.kind == "unseen" and not is_deck_seen
    if is_withheld:
        shown = tuple(card for card in loss.missed_pair if card not in loss.before.deck[1:])
        loss = loss._replace(missed_pair=shown, buried_card=None, reserved_pair=(), scenes=())
    text = hindsight_on(loss) if is_withheld else explanation_of(loss)
    return Why(
        kind=loss.kind,
        text=say(text),
        text_parts=say_in_parts(text),
        slots=list(loss.slots),
        at=loss.at,
        step=str(loss.step),
        instead=str(loss.instead),
        missed=[str(card) for card in loss.missed_pair],
        buried=str(loss.buried_card) if loss.buried_card else None,
        reserved=[str(card) for card in loss.reserved_pair],
        needy=loss.blocked_slot,
        spared=None if loss.card_to_save is None else str(loss.card_to_save),
        scenes=list(loss.scenes),
    )


def facts_of(loss: Loss, line: Line) -> dict[str, object]:
    """A loss along this line, as JSON. It holds no words, so any language can show it later."""
    return {
        "line_before": format_line(line[: loss.at]),
        "step": str(loss.step),
        "instead": str(loss.instead),
        "kind": loss.kind,
        "slots": loss.slots,
        "missed_pair": [str(card) for card in loss.missed_pair],
        "buried_card": loss.buried_card and str(loss.buried_card),
        "reserved_pair": [str(card) for card in loss.reserved_pair],
        "blocked_slot": loss.blocked_slot,
        "card_to_save": None if loss.card_to_save is None else str(loss.card_to_save),
        "scenes": _SCENES.dump_python(loss.scenes),
    }


def loss_from(facts: dict[str, Any], deal: Deal) -> Loss:
    line_before = parse_line(facts["line_before"])
    return Loss(
        at=len(line_before),
        before=replay(deal, line_before),
        step=parse_step(facts["step"]),
        instead=parse_step(facts["instead"]),
        kind=facts["kind"],
        slots=tuple(facts["slots"]),
        missed_pair=tuple(CARDS_BY_TEXT[text] for text in facts["missed_pair"]),
        buried_card=CARDS_BY_TEXT.get(facts["buried_card"]),
        reserved_pair=tuple(CARDS_BY_TEXT[text] for text in facts["reserved_pair"]),
        blocked_slot=facts["blocked_slot"],
        card_to_save=facts["card_to_save"] and parse_place(facts["card_to_save"]),
        scenes=_SCENES.validate_python(facts["scenes"]),
    )
