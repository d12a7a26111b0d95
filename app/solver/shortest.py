"""A* for the fewest moves. An edge is "turn until these cards show, then remove them"."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from app.engine.position import Position
from app.solver.pile import Pairing, Pile
from app.solver.relaxed import RelaxedGame, supply_of
from app.solver.shapes import Shapes, bits_in
from app.solver.stopping import OutOfTime, ShouldStop

MOST_STATES = 900_000
NO_LIMIT = 10_000

State = tuple[int, int, int, int]


class ShortestSearch:
    def __init__(self, position: Position, should_stop: ShouldStop) -> None:
        self._deal = position.deal
        self._pile = Pile.of(position)
        self._shapes = Shapes(position.deal)
        self._relaxed = RelaxedGame(position.deal)
        self._should_stop = should_stop
        self._supply = cache(lambda held: supply_of(self._pile.cards[i] for i in bits_in(held)))
        self._removals = cache(self._fewest_removals)

    def run(self, position: Position, pile: Pile, limit: int = NO_LIMIT) -> list[Pairing] | None:
        """The pairings of a shortest line, if it has at most `limit` moves."""
        shape = self._shapes.settle(position.shape)
        first = (shape, pile.held, pile.cursor, position.recycles)
        reached: dict[State, tuple[int, State]] = {first: (0, first)}
        buckets = defaultdict(list, {0: [(first, 0)]})
        for bound in range(limit - self._shapes.kings_in(position.shape) + 1):
            bucket = buckets[bound]
            while bucket:
                state, moves = bucket.pop()
                if self._should_stop() or len(reached) > MOST_STATES:
                    raise OutOfTime
                if moves > reached[state][0]:
                    continue
                if not state[0]:
                    return self._pairings(state, reached)
                if not self._relaxed.is_winnable(state[0], self._supply(state[1])):
                    continue
                for cost, after in self._edges(state):
                    cost += moves
                    if after not in reached or cost < reached[after][0]:
                        reached[after] = (cost, state)
                        buckets[max(bound, cost + self._removals(after[0]))].append((after, cost))
        return None

    def _fewest_removals(self, shape: int) -> int:
        ranks = [self._deal.cards[slot].rank for slot in bits_in(shape)]
        return sum(
            (ranks.count(rank) + 1) // 2
            if rank == partner
            else max(ranks.count(rank), ranks.count(partner))
            for rank, partner in self._deal.variant.partners.items()
            if rank <= partner
        )

    def _edges(self, state: State) -> Iterator[tuple[int, State]]:
        shape, held, cursor, recycles = state
        deal, kings, cards = self._deal, self._pile.kings, self._pile.cards
        settle = self._shapes.settle
        face_up = deal.variant.deck_is_face_up
        pairs, wants = self._shapes.offer(shape)
        for pair in pairs:
            yield 1, (settle(shape ^ pair), held, cursor, recycles)
        waste = held & (1 << cursor) - 1
        top = (waste & ~kings).bit_length() - 1
        indexes = bits_in(held & ~kings)
        for index, following in zip(indexes, [*indexes[1:], None], strict=False):
            card = 1 << index
            used = recycles
            if index == top:
                passed = waste & -(card << 1)
                turns = passed.bit_count()
            else:
                passed = held & ~waste & card - 1
                if index < top:
                    if deal.passes:
                        used += 1
                        if used == deal.passes:
                            continue
                    passed = held & ~waste | held & card - 1
                turns = passed.bit_count() + (not face_up)
            rest = held ^ card ^ passed & kings
            after = (rest & card - 1).bit_length()
            for slot in wants.get(cards[index].rank, ()):
                yield turns + 1, (settle(shape ^ slot), rest, after, used)
            if face_up and following and cards[index].rank + cards[following].rank == 13:
                between = rest & (1 << following) - card
                turns += between.bit_count() + (index != top)
                yield turns + 1, (shape, rest ^ between ^ 1 << following, after, used)

    def _pairings(self, state: State, reached: dict[State, tuple[int, State]]) -> list[Pairing]:
        pairings = []
        while (before := reached[state][1]) != state:
            slots = (before[0] ^ state[0]) & ~self._shapes.kings
            pairings.append(Pairing(slots, (before[1] ^ state[1]) & ~self._pile.kings))
            state = before
        return pairings[::-1]
