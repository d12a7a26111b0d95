"""Winnable deals whose first cards the tests can name."""

from app.engine.heart import HEART
from app.engine.pyramid import PYRAMID
from tests.support.deals import seeded_deal

# The 6 of hearts, in slot 15, lies under the 7 of spades and the King.
PYRAMID_DEAL = seeded_deal(
    PYRAMID, {15: "6h", 21: "7s", 22: "Kc", 23: "9d", 24: "4c", 25: "2h", 28: "Ad", 29: "Js"}
)
HEART_DEAL = seeded_deal(HEART, {0: "8h", 1: "3h", 2: "8h", 3: "Th", 25: "3h"})
