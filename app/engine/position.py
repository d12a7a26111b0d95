"""A position: where every card is at one point of a game."""

from typing import NamedTuple

from app.engine.cards import Card
from app.engine.deal import Deal
from app.engine.steps import DECK, WASTE, Place
from app.engine.variants import free_slots


class Position(NamedTuple):
    """An immutable game state.

    `deck` and `waste` list the top card first; `cleared` has the removed cards, oldest first.
    """

    deal: Deal
    shape: int  # bit n is set while slot n of the layout still holds a card
    deck: tuple[Card, ...]
    waste: tuple[Card, ...] = ()
    cleared: tuple[Card, ...] = ()
    recycles: int = 0  # how many times the waste has been turned back into the deck

    @property
    def is_won(self) -> bool:
        return self.shape == 0

    @property
    def has_pass_left(self) -> bool:
        """Whether another pass through the deck is allowed after the current one."""
        return self.deal.passes is None or self.recycles + 1 < self.deal.passes

    @property
    def layout(self) -> tuple[Card | None, ...]:
        return tuple(
            card if self.shape >> slot & 1 else None for slot, card in enumerate(self.deal.layout)
        )

    @property
    def shown_deck(self) -> tuple[Card | None, ...]:
        """The deck, with None for each card that the player has not yet seen."""
        if self.recycles:
            return self.deck
        shown = self.deck[:1] if self.deal.variant.deck_is_face_up else ()
        return shown + (None,) * (len(self.deck) - len(shown))

    def free_cards(self) -> list[tuple[Place, Card]]:
        """Returns each playable card with its place: slots ascending, then deck, then waste."""
        deal = self.deal
        free: list[tuple[Place, Card]] = [
            (slot, deal.cards[slot]) for slot in free_slots(deal.variant, self.shape)
        ]
        if self.deck and deal.variant.deck_is_face_up:
            free.append((DECK, self.deck[0]))
        if self.waste:
            free.append((WASTE, self.waste[0]))
        return free


def start(deal: Deal) -> Position:
    return Position(deal, deal.variant.full_shape, deal.deck)
