"""Defers each `d+w` until it matters, so that the search for par need not branch on it.

Two partners that lie together in the waste could have left as `d+w`, for the same one move that
turned the second. So the search only turns, and *cancels* such pairs afterwards, like matching
brackets: to get at a card under them, or at a recycle. After turning 7 4 5 8 9, the 5 and 8 cancel,
then the 4 and 9, and the 7 is on top again.

`fixed_prefix` counts the places at the start of the pile whose cards cannot be the second of such a
pair: they were turned before the search began, or it has chosen to keep them.
"""

from collections.abc import Iterator

from app.engine.variants import Variant
from app.solver.pile import Pile, masks_by_rank

_CACHE_SIZE = 30_000


class Cancelling:
    """Finds the pairs that can cancel. Every set of cards is a mask of the `Pile`."""

    def __init__(self, variant: Variant, pile: Pile) -> None:
        partners = variant.partners if variant.deck_is_face_up else {}
        ranks = [card.rank for card in pile.cards]
        cards_of = masks_by_rank(pile.cards)
        self._partners = {
            1 << index: cards_of[partners.get(rank, 0)] for index, rank in enumerate(ranks)
        }
        self._not_kings = ~pile.kings
        # All ranks are checked at once, in one long integer with a lane of bits for each rank.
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
        """Those of these cards that pair with the one before: of 7 4 5 8 9, only the 8."""
        lanes = cards * self._lane_starts  # a copy of the cards in every lane
        # A bit added just past a card is carried over the gaps to the next card.
        following = ((lanes & self._lane_cards) << 1) + (lanes ^ self._lane_places)
        # Taking the remainder adds the lanes together.
        return (following & lanes & self._lane_partners) % self._lane

    def first_pair(self, cards: int, fixed_prefix: int) -> int:
        """The earliest two cards that can cancel, or 0."""
        second_cards = self.second_cards(cards) >> fixed_prefix << fixed_prefix
        second = second_cards & -second_cards
        return second and second | 1 << (cards & second - 1).bit_length() - 1

    def pairs(self, cards: int, fixed_prefix: int) -> Iterator[int]:
        """Each pair, when as many of these cards as possible cancel."""
        while pair := self.first_pair(cards, fixed_prefix):
            yield pair
            cards ^= pair

    def fewest_left(self, cards: int, fixed_prefix: int) -> int:
        """The cards that `pairs` leaves. In no prefix can another way leave fewer of any rank."""
        key = cards << 5 | fixed_prefix
        left = self._fewest_left.get(key)
        if left is None:
            pair = self.first_pair(cards, fixed_prefix)
            left = self.fewest_left(cards ^ pair, fixed_prefix) if pair else cards
            if len(self._fewest_left) < _CACHE_SIZE:
                self._fewest_left[key] = left
        return left

    def uncovered(self, waste: int, deck: int, fixed_prefix: int) -> list[tuple[int, int]]:
        """The waste and the deck after each way of cancelling that shows a deeper waste card."""
        top = 1 << waste.bit_length() - 1
        rest = waste ^ top
        partners = self._partners[top]
        found = []
        earlier = partners & rest if top >> fixed_prefix else 0
        while earlier:
            card = earlier & -earlier
            earlier ^= card
            between = rest & -2 * card
            if between.bit_count() & 1 or (between and self.fewest_left(between, fixed_prefix)):
                continue
            if under := rest & card - 1:
                found += [(under, deck), *self.uncovered(under, deck, fixed_prefix)]
        later = partners & deck
        while later and rest:
            card = later & -later
            later ^= card
            between = deck & card - 1 & self._not_kings
            if between.bit_count() & 1 or (between and self.fewest_left(between, 0)):
                continue
            # A further partner would only turn more cards that cancel.
            deck &= -2 * card
            return [*found, (rest, deck), *self.uncovered(rest, deck, fixed_prefix)]
        return found
