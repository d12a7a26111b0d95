"""Plays a lost game out, to one layout card that is stuck and the fate of each of its partners."""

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

_POSITIONS_A_SIZE = 2000  # searched for each number of cards left, before one more is allowed

Fate = Literal["gone", "used", "taken", "above", "below", "covered", "buried"]


class Partner(NamedTuple):
    """A card of the rank that the stuck card needs. docs/coach.md defines the fates."""

    card: Card
    fate: Fate
    slot: int | None = None  # if it was in the layout before the fatal step
    other_slot: int | None = None  # the layout card that takes it, or that covers it in the end


class Ending(NamedTuple):
    line: Line  # from after the fatal step, until nothing can be removed
    stuck_slot: int
    partners: tuple[Partner, ...]


def best_play(position: Position, should_stop: ShouldStop) -> Line:
    """A line that leaves the fewest layout cards, of those that a short search finds.

    The cards that are left lie on no others, so a win without them can be played with them.
    """
    relaxed = RelaxedGame(position.deal)
    supply = supply_of(position.deck + position.waste)
    for shapes in _shapes_by_size(position.deal.variant):
        gives_up = _after_calls(_POSITIONS_A_SIZE, should_stop)
        goals = (position.shape ^ left for left in shapes if not left & ~position.shape)
        with suppress(OutOfTime):
            for goal in (each for each in goals if relaxed.is_winnable(each, supply)):
                line = solve(position._replace(shape=goal), gives_up)
                if line is not None:
                    return line
    return ()


def _after_calls(limit: int, should_stop: ShouldStop) -> ShouldStop:
    """A limit that reads no clock, so that a loss always gets the same ending."""
    calls = count()
    return lambda: next(calls) >= limit or should_stop()


@cache
def _shapes_by_size(variant: Variant) -> list[list[int]]:
    """The shapes that play can leave: those of one card, those of two, and so on."""
    by_size = []
    shapes = {variant.full_shape}
    while shapes != {0}:
        by_size.append(sorted(shapes))
        shapes = {shape ^ 1 << slot for shape in shapes for slot in free_slots(variant, shape)}
    return by_size[::-1]


def ending_of(before: Position, fatal: Step, play: Line) -> Ending:
    """How the game ends if `play` follows the fatal step. It needs no search.

    The stuck card is a stranded one, whose case needs no playing out. Failing that it is one that
    is free in the end, if possible one whose partner the fatal step used.
    """
    after = apply(before, fatal)
    line = (*play, *_to_dead_end(reduce(apply, play, after)))
    end = reduce(apply, line, after)
    stranded = stranded_slot(after)
    slots = free_slots(end.deal.variant, end.shape) if stranded is None else (stranded,)
    endings = [Ending(line, slot, _partners_of(slot, before, (fatal, *line))) for slot in slots]
    return max(endings, key=lambda each: any(one.fate == "used" for one in each.partners))


def _to_dead_end(position: Position) -> Iterator[Step]:
    """Makes any removal that turning brings up, and then turns to the end of the last pass."""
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


def _partners_of(stuck: int, before: Position, line: Line) -> tuple[Partner, ...]:
    """Follows every partner of a card along a line that begins with the fatal step."""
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

    def left_in(end: Position, slot: int) -> Partner:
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
    partners += [left_in(position, slot) for slot in others if cards[slot].rank == wanted]
    partners += [Partner(card, "buried") for card in position.waste if card.rank == wanted]
    return tuple(partners)
