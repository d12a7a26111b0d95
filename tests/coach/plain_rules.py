"""The rules again, with the plainest of searches. It shares no logic with the engine or the solver.

A card is its index in the deal, so a layout card is its slot. Steps are text.
"""

from functools import cache
from itertools import combinations
from typing import NamedTuple


class State(NamedTuple):
    layout: frozenset
    deck: tuple  # both piles from the top
    waste: tuple
    passes_left: int | None


class Rules:
    def __init__(self, deal):
        self.faces = str(deal).split()
        self._ranks = ["A23456789TJQK".index(face[0]) + 1 for face in self.faces]
        self._is_pyramid = deal.variant.name == "pyramid"
        self._passes = deal.passes
        self._covers = [slot.covered_by for slot in deal.variant.slots]
        self.above = [self._all_above(slot) for slot in range(len(self._covers))]
        self.free = cache(self._free)
        self.can_win = cache(self._can_win)
        self._can_clear = cache(self._can_clear_with)

    def _all_above(self, slot):
        return frozenset(self._covers[slot]).union(*map(self._all_above, self._covers[slot]))

    def _free(self, layout):
        return [slot for slot in sorted(layout) if not self.above[slot] & layout]

    def _wanted(self, card):
        """The rank of its partner, or 0 for a King that goes alone."""
        return 13 - self._ranks[card] if self._is_pyramid else self._ranks[card]

    def pair(self, card, other):
        return card != other and self._wanted(card) == self._ranks[other]

    def _playable(self, state):
        places = {str(slot): slot for slot in self.free(state.layout)}
        if state.deck and self._is_pyramid:
            places["d"] = state.deck[0]
        if state.waste:
            places["w"] = state.waste[0]
        return places

    def removals(self, state):
        at = self._playable(state)
        pairs = [f"{one}+{two}" for one, two in combinations(at, 2) if self.pair(at[one], at[two])]
        return [place for place in at if not self._wanted(at[place])] + pairs

    def cards_of(self, state, step):
        playable = self._playable(state)
        return [playable[place] for place in step.split("+") if place in playable]

    def _pile_steps(self, state):
        if state.deck:
            return ["turn"]
        return ["recycle"] if state.waste and state.passes_left != 0 else []

    def after(self, state, step):
        assert step in self.removals(state) + self._pile_steps(state), step
        return self._after(state, step)

    def _after(self, state, step):
        layout, deck, waste, passes_left = state
        if step == "turn":
            return State(layout, deck[1:], deck[:1] + waste, passes_left)
        if step == "recycle":
            return State(layout, waste[::-1], (), passes_left and passes_left - 1)
        layout -= set(self.cards_of(state, step))
        return State(layout, deck["d" in step :], waste["w" in step :], passes_left)

    def replay(self, steps):
        size = len(self._covers)
        passes_left = self._passes and self._passes - 1
        state = State(frozenset(range(size)), tuple(range(size, 52)), (), passes_left)
        for step in steps:
            state = self.after(state, step)
        return state

    def can_remove_any(self, state):
        """Now, or after any amount of turning."""
        seen = set()
        while not self.removals(state) and self._pile_steps(state) and state not in seen:
            seen.add(state)
            state = self._after(state, *self._pile_steps(state))
        return bool(self.removals(state))

    def counting_allows(self, state):
        """Whether the layout could be cleared with every pile card at hand."""
        ranks = sorted(self._ranks[card] for card in state.deck + state.waste)
        return self._can_clear(state.layout, bytes(ranks))

    def _can_clear_with(self, layout, pile):
        free = self.free(layout)
        for slot in free:
            wanted = self._wanted(slot)
            rivals = sum(self._wanted(other) == wanted for other in layout)
            # With a pile card for every card of its rank, taking one cannot hurt.
            if not wanted or pile.count(wanted) >= rivals:
                return self._can_clear(layout - {slot}, pile.replace(bytes([wanted]), b"", 1))
        ways = [(layout - set(two), pile) for two in combinations(free, 2) if self.pair(*two)]
        ways += [
            (layout - {slot}, pile.replace(bytes([self._wanted(slot)]), b"", 1))
            for slot in free
            if self._wanted(slot) in pile
        ]
        return not layout or any(self._can_clear(*way) for way in ways)

    def _can_win(self, state):
        if not self.counting_allows(state):
            return False
        # With endless passes, every pile card is at hand.
        if not state.layout or state.passes_left is None:
            return True
        removals = self.removals(state)
        kings = [step for step in removals if "+" not in step]
        steps = kings[:1] or removals + self._pile_steps(state)
        return any(self.can_win(self._after(state, step)) for step in steps)
