"""Computer rivals.

A rival's whole game, its "run", is planned before the race, with a time for every step. Its
progress is then looked up by the clock, so no background task plays it.
"""

import json
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, count
from random import Random
from typing import Literal, NamedTuple, Self, cast

from app.engine.deal import Deal
from app.engine.messages import Message
from app.engine.position import Position, start
from app.engine.rules import apply, legal_steps, pile_step, removals
from app.engine.steps import Line, Removal, Step, count_moves
from app.languages import say
from app.solver.plain_player import favourites, play_plainly

Strength = Literal["beginner", "regular", "expert"]

UNDO = "undo"
_PLAIN_TRIES = 4
_LONGEST_MISTAKE = 4  # in steps
_LONGEST_RUN_SECONDS = 14 * 60  # so that it ends within a race's limit
# An expert's median seconds before each kind of change.
_FIRST_STEP = 3.0
_REMOVAL = 2.0
_TURN = 0.9
_FIRST_UNDO = 2.5
_NEXT_UNDO = 0.4
_SIGMA = 0.4  # of the log-normal factor on each, whose long tail looks like thinking


class _Style(NamedTuple):
    slowness: float
    mistakes: int


_STYLES: dict[Strength, _Style] = {
    "beginner": _Style(slowness=3.7, mistakes=4),
    "regular": _Style(slowness=1.9, mistakes=2),
    "expert": _Style(slowness=1, mistakes=1),
}


class Bot(NamedTuple):
    """A computer rival. It is stored as its id, such as `expert-2`."""

    strength: Strength
    number: int  # no two in a room have the same

    @classmethod
    def from_id(cls, bot_id: str) -> Self:
        strength, number = bot_id.split("-")
        return cls(cast(Strength, strength), int(number))

    @classmethod
    def new(cls, strength: Strength, others: list[str]) -> Self:
        """A rival with the lowest number that the others have not taken."""
        taken = {cls.from_id(other).number for other in others}
        return cls(strength, next(number for number in count(1) if number not in taken))

    @property
    def id(self) -> str:
        return f"{self.strength}-{self.number}"

    @property
    def name(self) -> str:
        """Its name in the language of the request."""
        strength = {
            "beginner": Message("beginner"),
            "regular": Message("regular"),
            "expert": Message("expert"),
        }[self.strength]
        if self.number == 1:
            return say(Message("Computer ({strength})", strength=strength))
        return say(Message("Computer {number} ({strength})", number=self.number, strength=strength))


class Frame(NamedTuple):
    """One step or undo of a run, and the rival's progress after it."""

    ms: int  # since the start
    change: str  # a step, or `UNDO`
    shape: int
    moves: int


def plan_run(deal: Deal, winning_line: Line, bot: Bot) -> str:
    """Plans a rival's whole game, as a JSON list of frames. The engine checks every step."""
    rng = Random(f"{deal} {bot.id}")
    style = _STYLES[bot.strength]
    tries = (play_plainly(deal, rng) for _ in range(_PLAIN_TRIES))
    plain_line = next(filter(None, tries), None)
    # A deal that the plain player cannot win is harder, so the rival makes more mistakes.
    mistakes = style.mistakes if plain_line else style.mistakes + 2
    changes = list(_with_mistakes(deal, plain_line or winning_line, mistakes, rng))
    waits = [seconds * style.slowness * rng.lognormvariate(0, _SIGMA) for seconds, _ in changes]
    time_scale = min(1, _LONGEST_RUN_SECONDS / sum(waits))

    frames = []
    ms = 0
    line: Line = ()
    positions = [start(deal)]
    for wait, (_, step) in zip(waits, changes, strict=True):
        ms += int(1000 * wait * time_scale)
        if step is None:
            line = line[:-1]
            positions.pop()
        else:
            line = (*line, step)
            positions.append(apply(positions[-1], step))
        frames.append(Frame(ms, str(step or UNDO), positions[-1].shape, count_moves(line)))
    return json.dumps(frames, separators=(",", ":"))


def frames_until(run: str, ms: int) -> tuple[Frame, ...]:
    frames = _frames_of(run)
    return frames[: bisect_right(frames, ms, key=lambda frame: frame.ms)]


@lru_cache(maxsize=256)
def _frames_of(run: str) -> tuple[Frame, ...]:
    return tuple(map(Frame._make, json.loads(run)))


def _with_mistakes(
    deal: Deal, line: Line, mistakes: int, rng: Random
) -> Iterator[tuple[float, Step | None]]:
    """The line with detours that are undone, as (median seconds, step). None is an undo."""
    positions = list(accumulate(line, apply, initial=start(deal)))
    forks = [at for at in range(1, len(line)) if len(legal_steps(positions[at])) > 1]
    mistakes_at = rng.sample(forks, min(mistakes, len(forks)))
    for at, step in enumerate(line):
        detour = _detour(positions[at], step, rng) if at in mistakes_at else []
        yield from ((_seconds_for(each), each) for each in detour)
        yield from ((_NEXT_UNDO if undone else _FIRST_UNDO, None) for undone in range(len(detour)))
        yield _seconds_for(step) if at else _FIRST_STEP, step


def _detour(position: Position, right: Step, rng: Random) -> list[Step]:
    """A few plausible steps that begin with a wrong one, and stop short of a win."""
    others = [step for step in removals(position) if step != right]
    choices: list[Step] = [*others] or [step for step in legal_steps(position) if step != right]
    steps: list[Step] = []
    for _ in range(rng.randint(1, _LONGEST_MISTAKE)):
        if not choices:
            break
        step = rng.choice(choices)
        position = apply(position, step)
        if position.is_won:
            break
        steps.append(step)
        choices = [*favourites(position)] or [*filter(None, [pile_step(position)])]
    return steps


def _seconds_for(step: Step) -> float:
    return _REMOVAL if isinstance(step, Removal) else _TURN
