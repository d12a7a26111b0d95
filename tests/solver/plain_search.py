"""Slow and obviously right answers, which use nothing but the engine."""

from functools import cache

from app.engine.rules import apply, legal_steps
from app.engine.variant import free_slots


def state_of(position):
    recycles = position.recycles if position.deal.passes else None
    return position.shape, position.deck, position.waste, recycles


def can_be_won(position):
    """Visits every position that can be reached."""
    seen = {state_of(position)}
    waiting = [position]
    while waiting:
        position = waiting.pop()
        if position.is_won:
            return True
        for step in legal_steps(position):
            following = apply(position, step)
            if state_of(following) not in seen:
                seen.add(state_of(following))
                waiting.append(following)
    return False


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
