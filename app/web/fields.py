"""Validated types for request bodies, paths, queries and headers."""

from typing import Annotated, Literal

from fastapi import Depends, Header, Path, Query
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from app.engine.errors import quoted
from app.engine.messages import Message
from app.engine.variants import VARIANTS, Variant
from app.errors import Code, Problem

LARGEST_INTEGER = 2**31 - 1
MOST_ROWS = 100


def _refuse_bool_and_float(value: object) -> object:
    """`true` and `1.0` equal 1 in Python, so a `Literal` alone would let them in."""
    return str(value) if isinstance(value, bool | float) else value


async def _variant(variant: Annotated[str, Path(examples=list(VARIANTS))]) -> Variant:
    if variant not in VARIANTS:
        detail = Message(
            "There is no game called {name}. The games are {games}.",
            name=quoted(variant),
            games=list(VARIANTS),
        )
        raise Problem(Code.NOT_FOUND, detail)
    return VARIANTS[variant]


VariantInPath = Annotated[Variant, Depends(_variant)]
Count = Annotated[int, Field(ge=0, le=LARGEST_INTEGER)]
# A name, password or code. The limit is loose, so that their own checks give the precise error.
Typed = Annotated[str, Field(max_length=1024)]
Passes = Annotated[Literal[1, 3], BeforeValidator(_refuse_bool_and_float)]
RequestKey = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        max_length=64,
        pattern="^[!-~]+$",
        description="Sent again with the same key, the request makes nothing new",
    ),
]
Limit = Annotated[int, Query(ge=1, le=MOST_ROWS)]
Offset = Annotated[int, Query(ge=0, le=LARGEST_INTEGER)]


class Body(BaseModel):
    """A request body. A misspelt field is refused rather than ignored."""

    model_config = ConfigDict(extra="forbid", strict=True)


DateInPath = Annotated[str, Path(description="`today` or an ISO date")]
IdInPath = Annotated[int, Path(ge=1, le=LARGEST_INTEGER)]
