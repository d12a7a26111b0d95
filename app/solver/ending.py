"""Shows how a lost game would end: a layout card that gets stuck, and where its partners go.

The *fatal* step is the one after which the game could no longer be won. A card's *partners* are the
cards that it can pair with.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, reduce
from itertools import count
from typing import Literal, NamedTuple

from app.engine.cards import Card
from app.engine.position import Position
from app.engine.rules import apply, positions_by_turning, removals
from app.engine.steps import RECYCLE, TURN, Line, Place, Removal, Step
from app.engine.variants import Variant, free_slots
from app.solver.counting import stranded_slot
from app.solver.relaxed import RelaxedGame, supply_of
from app.solver.shapes import bits_in
from app.solver.solve import solve
from app.solver.stopping import OutOfTime, ShouldStop

_SEARCH_BUDGET = 2000  # positions searched for each number of cards left

Fate = Literal[
    "gone",  # removed before the fatal step
    "used",  # removed by the fatal step
    "taken",  # removed after it
    "above",  # lies on the stuck card
    "below",  # lies under the stuck card
    "covered",  # ends under another stuck card
    "buried",  # ends in the waste
]


class Partner(NamedTuple):
    """A card that could pair with the stuck card, and what becomes of it."""

    card: Card
    fate: Fate
    slot: int | None = None  # if it was in the layout before the fatal step
    other_slot: int | None = None  # the slot that it is paired with, or that ends up covering it


class Ending(NamedTuple):
    line: Line  # from after the fatal step, until nothing can be removed
    stuck_slot: int
    partners: tuple[Partner, ...]


def best_play(position: Position, should_stop: ShouldStop) -> Line:
    """Returns steps that leave as few layout cards as a budgeted search can, in a lost position.

    Tries leaving one card, then two, and so on, by solving the position without those cards. The
    cards left out cover only each other, so the same steps are legal in the real position. If
    time runs out, the line is legal but may leave more cards.
    """
    relaxed = RelaxedGame(position.deal)
    supply = supply_of(position.deck + position.waste)
    for shapes in _shapes_by_size(position.deal.variant):
        over_budget = _stop_after_calls(_SEARCH_BUDGET, should_stop)
        goals = (position.shape ^ left for left in shapes if not left & ~position.shape)
        with suppress(OutOfTime):
            for goal in (each for each in goals if relaxed.is_winnable(each, supply)):
                line = solve(position._replace(shape=goal), over_budget)
                if line is not None:
                    return line
    return ()


def _stop_after_calls(limit: int, should_stop: ShouldStop) -> ShouldStop:
    """Adds a limit on calls to `should_stop`. Unlike a time limit, it gives repeatable results."""
    calls = count()
    return lambda: next(calls) >= limit or should_stop()


@cache
def _shapes_by_size(variant: Variant) -> list[list[int]]:
    """Returns every set of slots that play can leave, as bit masks grouped by size from 1 up."""
    by_size = []
    shapes = {variant.full_shape}
    while shapes != {0}:
        by_size.append(sorted(shapes))
        shapes = {shape ^ 1 << slot for shape in shapes for slot in free_slots(variant, shape)}
    return by_size[::-1]


def ending_of(before: Position, fatal: Step, play: Line) -> Ending:
    """Plays the fatal step, then `play`, then on until stuck, and picks a stuck card to explain.

    It prefers a card that can never be paired (`stranded_slot`). Otherwise it picks one that ends
    up uncovered, if possible one whose partner the fatal step removed.
    """
    after = apply(before, fatal)
    line = (*play, *_play_until_stuck(reduce(apply, play, after)))
    end = reduce(apply, line, after)
    stranded = stranded_slot(after)
    slots = free_slots(end.deal.variant, end.shape) if stranded is None else (stranded,)
    endings = [Ending(line, slot, _trace_partners(slot, before, (fatal, *line))) for slot in slots]
    return max(endings, key=lambda each: any(one.fate == "used" for one in each.partners))


def _play_until_stuck(position: Position) -> Iterator[Step]:
    """Yields steps that make removals until none is left, then the last pass's remaining turns."""
    while True:
        turned = list(positions_by_turning(position))
        at = next((at for at, each in enumerate(turned) if removals(each)), None)
        if at is None:
            break
        yield from (TURN if each.deck else RECYCLE for each in turned[:at])
        step = removals(turned[at])[0]
        yield step
        position = apply(turned[at], step)
    if not position.has_pass_left:
        yield from (TURN for _ in position.deck)


def _trace_partners(stuck: int, before: Position, line: Line) -> tuple[Partner, ...]:
    """Returns the fate of each partner of the `stuck` slot. `line` begins with the fatal step."""
    variant, cards = before.deal.variant, before.deal.cards
    blockers = variant.blocker_masks
    wanted = variant.partners[cards[stuck].rank]

    def removed(card: Card, place: Place, step: Removal, *, is_fatal: bool) -> Partner:
        slot = place if isinstance(place, int) else None
        if slot is not None and blockers[stuck] >> slot & 1:
            return Partner(card, "above", slot)
        if is_fatal:
            return Partner(card, "used", slot)
        slots = (each for each in step.places if isinstance(each, int))
        takers = (each for each in slots if cards[each].rank != wanted)
        return Partner(card, "taken", slot, next(takers, None))

    def left_in_layout(end: Position, slot: int) -> Partner:
        if blockers[slot] >> stuck & 1:
            return Partner(cards[slot], "below", slot)
        if blockers[stuck] >> slot & 1:
            return Partner(cards[slot], "above", slot)
        covers = (each for each in free_slots(variant, end.shape) if blockers[slot] >> each & 1)
        return Partner(cards[slot], "covered", slot, next(covers))

    partners = [Partner(card, "gone") for card in before.cleared if card.rank == wanted]
    position = before
    for step in line:
        partners += [
            removed(card, place, step, is_fatal=position is before)
            for place, card in position.free_cards()
            if card.rank == wanted and isinstance(step, Removal) and place in step.places
        ]
        position = apply(position, step)
    others = bits_in(position.shape ^ 1 << stuck)
    partners += [left_in_layout(position, slot) for slot in others if cards[slot].rank == wanted]
    partners += [Partner(card, "buried") for card in position.waste if card.rank == wanted]
    return tuple(partners)
