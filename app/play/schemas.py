"""Request and response bodies of the `/games` routes."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from app.engine.errors import InvalidInput
from app.engine.messages import Message
from app.engine.steps import parse_step
from app.engine.variants import Level, VariantName
from app.errors import Code, Problem
from app.games.game import Change, Move, Undo
from app.solver.causes import Cause
from app.web.fields import Body, Count, Passes

MOST_CHANGES = 200

StepText = Annotated[str, Field(max_length=40, examples=["turn", "recycle", "21", "21+25", "d+w"])]


class NewGameRequest(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"variant": "pyramid"}]})

    variant: VariantName
    mode: Literal["practice", "daily", "puzzle"] = "practice"
    date: str | None = Field(default=None, description="For a daily: `today` or an ISO date")
    passes: Passes | None = Field(default=None, description="Default: the player's setting")
    level: Level | None = Field(
        default=None, description="Default: the player's setting. For Pyramid, null is any level"
    )
    remember: bool = Field(default=False, description="Save `passes` and `level` as the settings")
    deal: str | None = Field(default=None, description="For practice: 52 cards as text")
    lesson: str | None = Field(
        default=None, description="In puzzle mode: the name of a lesson to start"
    )
    source: Literal["mistakes"] | None = Field(
        default=None, description="In puzzle mode: start a drill on one of your mistakes"
    )
    cause: Cause | None = Field(
        default=None, strict=False, description="For a drill: the kind of mistake to practise"
    )
    in_hand: bool = Field(default=False, description="Prefetch the game for offline play")


class AtVersion(Body):
    version: Count


class StepRequest(AtVersion):
    step: StepText


class UndoRequest(AtVersion):
    to: Count | None = Field(default=None, description="The length of line to go back to")


class ChangeRequest(Body):
    """One change: either a step or an undo."""

    step: StepText | None = None
    undo_to: Count | None = Field(default=None, description="The length of line to go back to")
    ms: Count | None = Field(
        default=None, description="Time played since the change before, counted up to 60 s"
    )


class ChangesRequest(AtVersion):
    changes: list[ChangeRequest] = Field(min_length=1, max_length=MOST_CHANGES)


class DealCards(BaseModel):
    cards: list[str] = Field(description="The layout by slot, and then the deck from its top")


def read_changes(requests: list[ChangeRequest]) -> list[Change]:
    """Parses a batch of changes. Raises 400 with the `index` of the first malformed one."""
    changes: list[Change] = []
    for index, each in enumerate(requests):
        try:
            changes.append(_read_change(each))
        except InvalidInput as error:
            raise Problem(Code.BAD_REQUEST, error.message, index=index) from None
    return changes


def _read_change(request: ChangeRequest) -> Change:
    if (request.step is None) == (request.undo_to is None):
        raise InvalidInput(Message('A change has either "step" or "undo_to".'))
    if request.step is None:
        return Undo(request.undo_to, request.ms)
    return Move(parse_step(request.step), request.ms)
