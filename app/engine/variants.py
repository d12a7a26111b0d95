"""Every game, by name."""

from typing import Literal

from app.engine.heart import HEART
from app.engine.pyramid import PYRAMID

VariantName = Literal["pyramid", "heart"]
VARIANTS = {variant.name: variant for variant in (PYRAMID, HEART)}
