"""Slow and obviously right answers, which use nothing but the engine."""

from collections import deque
from functools import cache

from app.engine.rules import apply, legal_steps
from app.engine.steps import RECYCLE
from app.engine.variants import free_slots


def state_of(position):
    recycles = position.recycles if position.deal.passes else None
    return position.shape, position.deck, position.waste, recycles


def fewest_moves(position):
    """Breadth first, with a recycle going to the front as it is no move. None if lost."""
    seen = set()
    waiting = deque([(0, position)])
    while waiting:
        moves, position = waiting.popleft()
        if position.is_won:
            return moves
        if state_of(position) not in seen:
            seen.add(state_of(position))
            for step in legal_steps(position):
                if step is RECYCLE:
                    waiting.appendleft((moves, apply(position, step)))
                else:
                    waiting.append((moves + 1, apply(position, step)))
    return None


def plain_kindness(deal):
    ranks = [card.rank for card in deal.layout]

    @cache
    def chance(shape, stock):
        if not shape:
            return 1
        free = free_slots(deal.variant, shape)
        outcomes = [
            chance(shape ^ 1 << first ^ 1 << second, stock)
            for first in free
            for second in free
            if first < second and ranks[first] == ranks[second]
        ] or [
            chance(shape ^ 1 << slot, stock.replace(chr(ranks[slot]), "", 1))
            for slot in free
            if chr(ranks[slot]) in stock
        ]
        return sum(outcomes) / len(outcomes) if outcomes else 0

    return chance(deal.variant.full_shape, "".join(sorted(chr(card.rank) for card in deal.deck)))
