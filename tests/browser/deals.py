"""Winnable deals whose first cards the tests can name."""

from app.engine.deal import Deal
from app.engine.variants import HEART, PYRAMID
from tests.support.deals import seeded_deal

# The 6 of hearts, in slot 15, lies under the 7 of spades and the King.
PYRAMID_DEAL = seeded_deal(
    PYRAMID, {15: "6h", 21: "7s", 22: "Kc", 23: "9d", 24: "4c", 25: "2h", 28: "Ad", 29: "Js"}
)
HEART_DEAL = seeded_deal(HEART, {0: "8h", 1: "3h", 2: "8h", 3: "Th", 25: "3h"})
# Jacks and 2s come free together, and can be taken for one another.
DEAL_P = Deal.from_notation(
    PYRAMID,
    "3d 7c 5h 5s 8h Js 3s 7h 2h 5c Jd 6h Jh 7s 4h Td 2d Kh 9d 9h 8s Qh 9c 4d 6c Jc 2s Qc "
    "Ac 3c 8c Ks 3h 9s Ts 4s 6s 7d Ah As Qs 5d Tc Th 6d 4c Kc 2c Qd Kd Ad 8d",
    3,
)
