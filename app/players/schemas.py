"""API models for a player's preferences and sessions. The site's settings are in app.settings."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from app.engine.variants import Level
from app.web.fields import Body, Passes


class Preferences(Body):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    passes: Passes = 3
    level: Level = "easy"  # difficulty for Heart to Heart
    pyramid_level: Level | None = None  # for three-pass Pyramid; None means any winnable deal
    theme: Literal["system", "light", "dark"] = "system"
    table: Literal["classic", "midnight", "slate"] = "classic"
    card_face: Literal["classic", "simple"] = "classic"
    card_back: Literal["lattice", "sunburst", "waves"] = "lattice"
    four_colour: bool = False
    large_print: bool = False
    sound: bool = True
    left_handed: bool = False
    show_timer: bool = True
    dim_covered: bool = True
    pair_reminder: bool = True
    one_tap_pairs: bool = False
    guard: bool = False  # warns when a step makes the game unwinnable
    letter_keys: bool = True
    timezone: str | None = Field(
        default=None, max_length=64, description="An IANA name. Null is the site's zone"
    )
    language: str | None = Field(
        default=None, max_length=16, description="Such as `de`. Null follows `Accept-Language`"
    )
    sign_up_prompt: bool = True  # cleared once the prompt has been shown
    name_prompt: bool = True  # cleared in the same way


class SignIn(BaseModel):
    id: str
    device: str
    created_at: datetime
    last_used_at: datetime
    current: bool
