"""Builds artificial endgame positions, for lessons and easy puzzles.

Every game is stored as a deal plus steps, so an endgame needs a full deal and a *lead-in*: the
steps that clear all the other cards.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from random import Random
from typing import NamedTuple

from app.engine.cards import Card
from app.engine.deal import Deal
from app.engine.steps import Line, parse_line
from app.engine.variants import Variant, free_slots
from app.solver.shapes import bits_in
from app.solver.stopping import ShouldStop
from app.solver.traps import Trap, find_easy_trap

_EASY_CARDS = range(5, 9)  # in the layout
_ENDINGS_A_JOB = 300


class Ending(NamedTuple):
    """An endgame position. The cards that it leaves out must pair up and fill the other slots."""

    variant: Variant
    layout: Mapping[int, Card]  # by slot
    piles: Sequence[Card]  # the deck and waste cards, in the order in which they are turned
    turned: int = 0  # how many of `piles` are already on the waste
    passes_used: int = 0

    def deal_and_lead_in(self) -> tuple[Deal, Line]:
        """Returns a full deal, and the lead-in that takes it to this position.

        Each other slot gets a spare King, or one card of a spare pair whose partner goes in the
        deck: slot 27 is then cleared by "27", or by "turn 27+w". Leftover pairs are cleared by
        "turn d+w".
        """
        variant, layout, piles = self.variant, dict(self.layout), self.piles
        spare = Counter(variant.pack) - Counter([*layout.values(), *piles])
        removals = _as_removals(variant, list(spare.elements()))
        deck: list[Card] = []
        steps: list[str] = []
        other_slots = set(range(len(variant.slots))) - set(layout)
        # Fewest covering cards first, so that each slot is uncovered when its turn comes.
        for slot in sorted(other_slots, key=lambda each: variant.blocker_masks[each].bit_count()):
            layout[slot], *partner = removals.pop()
            deck += partner
            steps += ["turn", f"{slot}+w"] if partner else [str(slot)]
        deck += chain(*removals)
        steps += ["turn", "d+w"] * len(removals)
        steps += (["turn"] * len(piles) + ["recycle"]) * self.passes_used + ["turn"] * self.turned
        cards = (*(layout[slot] for slot in sorted(layout)), *deck, *piles)
        return Deal(variant, cards, variant.default_passes), parse_line(" ".join(steps))


def easy_traps(should_stop: ShouldStop, variant: Variant, seed: int) -> list[Trap]:
    """Searches random endgames for easy puzzles, which whole games seldom yield. A solver job."""
    rng = Random(seed)
    endings = (_shuffled_ending(variant, rng) for _ in range(_ENDINGS_A_JOB))
    found = (find_easy_trap(*ending.deal_and_lead_in(), should_stop) for ending in endings)
    return [trap for trap in found if trap]


def _shuffled_ending(variant: Variant, rng: Random) -> Ending:
    """Returns a random small endgame, with three or four cards of competing pairs in its layout."""
    size = rng.choice(_EASY_CARDS)
    shape = variant.full_shape  # a bit mask of the occupied slots
    while shape.bit_count() > size:
        # Of two random uncovered slots, empty the shallower, which keeps the layout compact.
        free = rng.choices(free_slots(variant, shape), k=2)
        shape ^= 1 << min(free, key=lambda slot: variant.blocker_masks[slot].bit_count())
    removals = _as_removals(variant, rng.sample(variant.pack, len(variant.pack)))
    pairs = [cards for cards in removals if len(cards) == 2]
    # A puzzle needs a choice of partners, so `cards` starts with two pairs of the same ranks.
    ranks = {card.rank for card in pairs[0]}
    twin = next(pair for pair in pairs[1:] if pair[0].rank in ranks)
    pairs.remove(twin)
    # The lead-in needs one removal for each empty slot. The endgame gets the remaining pairs.
    emptied_slots = len(variant.slots) - size
    cards = list(chain(*[twin, *pairs][: len(removals) - emptied_slots]))
    twins_in_layout = rng.choice((3, 4))
    in_layout = cards[:twins_in_layout] + rng.sample(cards[4:], size - twins_in_layout)
    rng.shuffle(in_layout)
    piles = list((Counter(cards) - Counter(in_layout)).elements())
    rng.shuffle(piles)
    return Ending(variant, dict(zip(bits_in(shape), in_layout, strict=True)), piles, turned=1)


def _as_removals(variant: Variant, cards: list[Card]) -> list[tuple[Card, ...]]:
    """Empties `cards` into groups that are removed together: pairs first, then lone Kings."""
    removals: list[tuple[Card, ...]] = []
    while cards:
        card = cards.pop()
        partner = [each for each in cards if each.rank == variant.partners.get(card.rank)][:1]
        for each in partner:
            cards.remove(each)
        removals.append((card, *partner))
    return sorted(removals, key=len, reverse=True)
