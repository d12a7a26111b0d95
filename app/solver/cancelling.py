"""Puts off each `d+w` until it matters, so that the search for par need not branch on it.

Two partners that lie together in the waste could have left as `d+w`, for the same one move that
turned the second. So the search only turns, and *cancels* such pairs afterwards, inner ones first:
to get at a card under them, or at a recycle. A *sealed* card cannot be the second of such a pair,
as it was turned before the search began, or the search has chosen to keep it.
"""

from collections.abc import Iterator

from app.engine.variants import Variant
from app.solver.pile import Pile

_MOST_REMEMBERED = 30_000


class Cancelling:
    """Cards are masks of a `Pile`'s cards, and `sealed` counts the sealed places from its start."""

    def __init__(self, variant: Variant, pile: Pile) -> None:
        partners = variant.partners if variant.deck_is_face_up else {}
        ranks = [card.rank for card in pile.cards]
        cards_of = pile.cards_by_rank()
        self._partners = {
            1 << index: cards_of[partners.get(rank, 0)] for index, rank in enumerate(ranks)
        }
        self._not_kings = ~pile.kings
        # All ranks are looked at together, in one long number with a *lane* of bits for each.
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

    def seconds(self, cards: int) -> int:
        """Those of these cards that pair with the one before."""
        lanes = cards * self._lane_starts
        # A bit added just past a card is carried over the gaps to the next card.
        following = ((lanes & self._lane_cards) << 1) + (lanes ^ self._lane_places)
        # The remainder is the sum of the lanes.
        return (following & lanes & self._lane_partners) % self._lane

    def first_pair(self, cards: int, sealed: int) -> int:
        """The earliest two that can cancel, or 0."""
        seconds = self.seconds(cards) >> sealed << sealed
        second = seconds & -seconds
        return second and second | 1 << (cards & second - 1).bit_length() - 1

    def pairs(self, cards: int, sealed: int) -> Iterator[int]:
        """Each pair, when as many of these cards as possible cancel."""
        while pair := self.first_pair(cards, sealed):
            yield pair
            cards ^= pair

    def fewest_left(self, cards: int, sealed: int) -> int:
        """What those pairs leave. Before any place, no other way leaves fewer of any rank."""
        key = cards << 5 | sealed
        left = self._fewest_left.get(key)
        if left is None:
            pair = self.first_pair(cards, sealed)
            left = self.fewest_left(cards ^ pair, sealed) if pair else cards
            if len(self._fewest_left) < _MOST_REMEMBERED:
                self._fewest_left[key] = left
        return left

    def uncovered(self, waste: int, deck: int, sealed: int) -> list[tuple[int, int]]:
        """The waste and the deck after each way of cancelling that shows a deeper waste card."""
        top = 1 << waste.bit_length() - 1
        rest = waste ^ top
        partners = self._partners[top]
        found = []
        earlier = partners & rest if top >> sealed else 0
        while earlier:
            card = earlier & -earlier
            earlier ^= card
            between = rest & -2 * card
            if between.bit_count() & 1 or (between and self.fewest_left(between, sealed)):
                continue
            if under := rest & card - 1:
                found += [(under, deck), *self.uncovered(under, deck, sealed)]
        later = partners & deck
        while later and rest:
            card = later & -later
            later ^= card
            between = deck & card - 1 & self._not_kings
            if between.bit_count() & 1 or (between and self.fewest_left(between, 0)):
                continue
            # A further partner would only turn more cards that cancel.
            deck &= -2 * card
            return [*found, (rest, deck), *self.uncovered(rest, deck, sealed)]
        return found
