"""Finds a win, or proves that there is none, by depth-first search while a recycle is left.

Each branch is "turn until these cards show, then remove them". In a search state, `shape` is a bit
mask of the occupied slots, `pile` is a bit mask of the `Pile` cards that remain, `supply` counts
those cards by rank, and `cursor` is one past the index of the waste's top card.
"""

from app.engine.position import Position
from app.solver.cancelling import Cancelling
from app.solver.pile import Pairing, Pile, masks_by_rank
from app.solver.relaxed import ONE_OF, RelaxedGame, supply_of
from app.solver.shapes import Shapes, bits_in
from app.solver.stopping import OutOfTime, ShouldStop

_UNLIMITED_RECYCLES = 64  # ample: a win needs at most one recycle for each layout card


class ManyPassesSearch:
    def __init__(self, position: Position, should_stop: ShouldStop) -> None:
        deal = position.deal
        self._position = position
        self._pile = Pile.of(position)
        self._ranks = [card.rank for card in self._pile.cards]
        self._second_cards = Cancelling(deal.variant, self._pile).second_cards
        self._cards_of = masks_by_rank(self._pile.cards)
        self._shapes = Shapes(deal)
        self._relaxed = RelaxedGame(deal)
        self._should_stop = should_stop
        self._most_time_left: dict[int, int] = {}
        self._wanted_by_shape: dict[int, int] = {}
        self._pairs_with_next_by_pile: dict[int, int] = {}
        self._found: list[Pairing] = []

    def run(self) -> list[Pairing] | None:
        passes = self._position.deal.passes
        recycles = _UNLIMITED_RECYCLES if passes is None else passes - 1 - self._position.recycles
        cards, kings, held, cursor = self._pile
        # Kings are ignored, because one can be removed alone whenever it is in the way.
        pile = held ^ kings
        cursor = (pile & (1 << cursor) - 1).bit_length()
        wins = self._wins(self._position.shape, pile, supply_of(cards), cursor, recycles)
        return self._found[::-1] if wins else None

    def _wins(self, shape: int, pile: int, supply: int, cursor: int, recycles: int) -> bool:
        """Whether this state can be won. If so, appends the removals to `_found`, last first."""
        shape = self._shapes.without_kings(shape)
        if not shape:
            return True
        # Turning can reach any later cursor or pass, so the same cards are worth searching again
        # only with more time left. A pass counts as 32, which is more than any cursor.
        key = pile << 32 | shape
        time_left = (recycles + 1) * 32 - cursor
        if self._most_time_left.get(key, 0) >= time_left:
            return False
        self._most_time_left[key] = time_left
        if self._should_stop():
            raise OutOfTime
        if not self._relaxed.is_winnable(shape, supply):
            return False

        for pair in self._shapes.removals(shape).pairs:
            if self._wins(shape ^ pair, pile, supply, cursor, recycles):
                self._found.append(Pairing(pair, 0))
                return True
        # Cards under the top of the waste cost a recycle to reach, so they are tried last.
        buried = (1 << cursor) - 1 >> 1
        pairs_with_next = self._pairs_with_next(pile)
        takeable = pile & (self._wanted(shape) | pairs_with_next)
        if self._wins_from_pile(shape, pile, supply, takeable & ~buried, recycles):
            return True
        return recycles > 0 and self._wins_from_pile(
            shape, pile, supply, takeable & buried, recycles - 1
        )

    def _wins_from_pile(
        self, shape: int, pile: int, supply: int, candidates: int, recycles: int
    ) -> bool:
        """Whether removing one of the `candidates` pile cards wins. Tries the nearest first."""
        if not candidates:
            return False
        wants = self._shapes.removals(shape).wants
        pairs_with_next = self._pairs_with_next_by_pile[pile]
        while candidates:
            card = candidates & -candidates
            candidates ^= card
            index = card.bit_length() - 1
            rank = self._ranks[index]
            cursor = (pile & card - 1).bit_length()
            rest = supply - ONE_OF[rank]
            for slot in wants.get(rank, ()):
                if self._wins(shape ^ slot, pile ^ card, rest, cursor, recycles):
                    self._found.append(Pairing(slot, card))
                    return True
            if pairs_with_next & card:
                later = pile & -(card << 1)
                both = card | later & -later
                rest -= ONE_OF[self._ranks[both.bit_length() - 1]]
                if self._wins(shape, pile ^ both, rest, cursor, recycles):
                    self._found.append(Pairing(0, both))
                    return True
        return False

    def _wanted(self, shape: int) -> int:
        """Returns a mask of the pile cards that pair with a free layout card."""
        wanted = self._wanted_by_shape.get(shape)
        if wanted is None:
            wants = self._shapes.removals(shape).wants
            wanted = self._wanted_by_shape[shape] = sum(map(self._cards_of.__getitem__, wants))
        return wanted

    def _pairs_with_next(self, pile: int) -> int:
        """Returns a mask of the pile cards that pair with the following one (waste with deck)."""
        pairs_with_next = self._pairs_with_next_by_pile.get(pile)
        if pairs_with_next is None:
            pairs_with_next = 0
            for second in bits_in(self._second_cards(pile)):
                pairs_with_next |= 1 << (pile & (1 << second) - 1).bit_length() - 1
            self._pairs_with_next_by_pile[pile] = pairs_with_next
        return pairs_with_next
