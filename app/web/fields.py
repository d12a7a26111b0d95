"""Validated types for request bodies, paths, queries and headers."""

from typing import Annotated, Literal

from fastapi import Depends, Header, Path, Query
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from app.engine.errors import quoted
from app.engine.messages import Message
from app.engine.variants import VARIANTS, Variant
from app.errors import Code, Problem

LARGEST_INTEGER = 2**31 - 1
_MAX_PAGE_SIZE = 100


def _refuse_bool_and_float(value: object) -> object:
    """Turns a bool or float into a string, since `Literal[1]` would accept `true` and `1.0`."""
    return str(value) if isinstance(value, bool | float) else value


async def _find_variant(variant: Annotated[str, Path(examples=list(VARIANTS))]) -> Variant:
    if variant not in VARIANTS:
        detail = Message(
            "There is no game called {name}. The games are {games}.",
            name=quoted(variant),
            games=list(VARIANTS),
        )
        raise Problem(Code.NOT_FOUND, detail)
    return VARIANTS[variant]


VariantInPath = Annotated[Variant, Depends(_find_variant)]
Count = Annotated[int, Field(ge=0, le=LARGEST_INTEGER)]
# Text that a user typed: a name, password or code. Later checks apply the exact length limits.
UserText = Annotated[str, Field(max_length=1024)]
# How many times a Pyramid game may go through the deck.
Passes = Annotated[Literal[1, 3], BeforeValidator(_refuse_bool_and_float)]
RequestKey = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        max_length=64,
        pattern="^[!-~]+$",
        description="Makes a retry safe: a repeated request with the same key creates nothing new",
    ),
]
Limit = Annotated[int, Query(ge=1, le=_MAX_PAGE_SIZE)]
Offset = Annotated[int, Query(ge=0, le=LARGEST_INTEGER)]
DateInPath = Annotated[str, Path(description="`today` or an ISO date")]
IdInPath = Annotated[int, Path(ge=1, le=LARGEST_INTEGER)]


class Body(BaseModel):
    """The base class of request bodies. Unknown fields are rejected, and types are not coerced."""

    model_config = ConfigDict(extra="forbid", strict=True)
