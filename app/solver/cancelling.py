"""Lets the shortest-win search postpone pairing the deck's top card with the waste's (`d+w`).

Turning a card onto its partner costs one move, the same as removing the two. So the search only
turns, and later *cancels* adjacent partners in the waste for free, like matching brackets: to reach
a card under them, or at a recycle. After turning 7 4 5 8 9, the 5 and 8 cancel, then the 4 and 9,
and the 7 is on top again.

The first `fixed_prefix` cards of the pile cannot be the second card of such a pair: either they
were turned before the search began, or the search has decided to keep them.
"""

from collections.abc import Iterator

from app.engine.variants import Variant
from app.solver.pile import Pile, masks_by_rank

_CACHE_SIZE = 30_000


class Cancelling:
    """Finds the pairs that can cancel. Each set of cards is a bit mask over `Pile.cards`."""

    def __init__(self, variant: Variant, pile: Pile) -> None:
        partners = variant.partners if variant.deck_is_face_up else {}
        ranks = [card.rank for card in pile.cards]
        cards_of = masks_by_rank(pile.cards)
        self._partners = {
            1 << index: cards_of[partners.get(rank, 0)] for index, rank in enumerate(ranks)
        }
        self._not_kings = ~pile.kings
        # `second_cards` checks all ranks at once, in one long integer with a *lane* of bits for
        # each rank. The lane of the 5s marks the 5s in `_lane_cards`, and the 8s in
        # `_lane_partners`.
        width = len(ranks) + 2  # room for a carry past the last card
        self._lane = (1 << width) - 1
        self._lane_starts = sum(1 << rank * width for rank in partners)
        self._lane_places = self._lane_starts * ((1 << len(ranks)) - 1)
        self._lane_cards = self._lane_partners = 0
        for index, rank in enumerate(ranks):
            if rank in partners:
                self._lane_cards |= 1 << rank * width + index
                self._lane_partners |= 1 << partners[rank] * width + index
        self._fewest_left: dict[int, int] = {}

    def second_cards(self, cards: int) -> int:
        """Returns the cards that pair with the card just before them: of 7 4 5 8 9, only the 8."""
        lanes = cards * self._lane_starts  # a copy of the cards in every lane
        # Find the card after each card: add a bit just past it to the mask of gaps, and the carry
        # stops at the next card. For a 5, a gap and an 8: (0b001 << 1) + 0b010 = 0b100, the 8.
        following = ((lanes & self._lane_cards) << 1) + (lanes ^ self._lane_places)
        # Modulo 2**width - 1 sums the lanes into one mask, as modulo 9 sums decimal digits.
        return (following & lanes & self._lane_partners) % self._lane

    def first_pair(self, cards: int, fixed_prefix: int) -> int:
        """Returns the earliest two cards that can cancel, or 0."""
        second_cards = self.second_cards(cards) >> fixed_prefix << fixed_prefix
        second = second_cards & -second_cards
        if not second:
            return 0
        first = 1 << (cards & second - 1).bit_length() - 1
        return first | second

    def pairs(self, cards: int, fixed_prefix: int) -> Iterator[int]:
        """Yields pairs that cancel, earliest first, until none is left."""
        while pair := self.first_pair(cards, fixed_prefix):
            yield pair
            cards ^= pair

    def fewest_left(self, cards: int, fixed_prefix: int) -> int:
        """Returns the cards that remain after cancelling all of `pairs`. Cached.

        No other order of cancelling leaves fewer cards of any rank, in any prefix of the pile.
        """
        key = cards << 5 | fixed_prefix
        left = self._fewest_left.get(key)
        if left is None:
            pair = self.first_pair(cards, fixed_prefix)
            left = self.fewest_left(cards ^ pair, fixed_prefix) if pair else cards
            if len(self._fewest_left) < _CACHE_SIZE:
                self._fewest_left[key] = left
        return left

    def uncovered(self, waste: int, deck: int, fixed_prefix: int) -> list[tuple[int, int]]:
        """Returns (waste, deck) after each way of cancelling that exposes a deeper waste card."""
        top = 1 << waste.bit_length() - 1
        rest = waste ^ top
        partners = self._partners[top]
        found = []
        # The top card cancels with a partner lower in the waste, if all cards between them cancel.
        earlier = partners & rest if top >> fixed_prefix else 0
        while earlier:
            card = earlier & -earlier
            earlier ^= card
            between = rest & -2 * card
            if between.bit_count() & 1 or (between and self.fewest_left(between, fixed_prefix)):
                continue
            if under := rest & card - 1:
                found += [(under, deck), *self.uncovered(under, deck, fixed_prefix)]
        # Or it cancels with a partner still in the deck, if all the cards turned on the way cancel.
        later = partners & deck
        while later and rest:
            card = later & -later
            later ^= card
            between = deck & card - 1 & self._not_kings
            if between.bit_count() & 1 or (between and self.fewest_left(between, 0)):
                continue
            # Only the nearest such partner matters: a later one would just cost more turns.
            deck &= -2 * card
            return [*found, (rest, deck), *self.uncovered(rest, deck, fixed_prefix)]
        return found
