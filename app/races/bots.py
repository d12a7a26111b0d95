"""Computer rivals. Each is a timed line that the engine has replayed, so nothing has to run it."""

import json
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import count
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
# An expert's usual seconds. Each is drawn from a spread with a long tail, which is the thought.
_FIRST_LOOK = 3.0
_REMOVAL = 2.0
_TURN = 0.9
_REGRET = 2.5
_UNDO = 0.4
_SPREAD = 0.4


class _Style(NamedTuple):
    slowness: float
    mistakes: int


_STYLES: dict[Strength, _Style] = {
    "beginner": _Style(slowness=3.7, mistakes=4),
    "regular": _Style(slowness=1.9, mistakes=2),
    "expert": _Style(slowness=1, mistakes=1),
}


class Bot(NamedTuple):
    strength: Strength
    number: int  # no two in a room have the same

    @classmethod
    def from_id(cls, bot_id: str) -> Self:
        strength, number = bot_id.split("-")
        return cls(cast(Strength, strength), int(number))

    @classmethod
    def beside(cls, others: list[str], strength: Strength) -> Self:
        taken = {cls.from_id(other).number for other in others}
        return cls(strength, next(number for number in count(1) if number not in taken))

    @property
    def id(self) -> str:
        return f"{self.strength}-{self.number}"

    @property
    def name(self) -> str:
        """In the reader's language."""
        strength = {
            "beginner": Message("beginner"),
            "regular": Message("regular"),
            "expert": Message("expert"),
        }[self.strength]
        if self.number == 1:
            return say(Message("Computer ({strength})", strength=strength))
        return say(Message("Computer {number} ({strength})", number=self.number, strength=strength))


class Frame(NamedTuple):
    """One change of a rival's line, and how its game stands after it."""

    ms: int  # since the start
    change: str  # a step, or `UNDO`
    shape: int
    moves: int


def plan_run(deal: Deal, winning_line: Line, bot: Bot) -> str:
    """A rival's whole game, as it is stored. Every step has been through the engine."""
    rng = Random(f"{deal} {bot.id}")
    style = _STYLES[bot.strength]
    tries = (play_plainly(deal, rng) for _ in range(_PLAIN_TRIES))
    plain_line = next(filter(None, tries), None)
    # A deal that needs a plan costs more wrong turnings.
    mistakes = style.mistakes if plain_line else style.mistakes + 2
    changes = list(_with_mistakes(deal, plain_line or winning_line, mistakes, rng))
    waits = [seconds * style.slowness * rng.lognormvariate(0, _SPREAD) for seconds, _ in changes]
    haste = min(1, _LONGEST_RUN_SECONDS / sum(waits))

    frames = []
    ms = 0
    line: Line = ()
    positions = [start(deal)]
    for wait, (_, step) in zip(waits, changes, strict=True):
        ms += int(1000 * wait * haste)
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
    """Each change with an expert's usual seconds before it. None is an undo."""
    positions = [start(deal)]
    for step in line:
        positions.append(apply(positions[-1], step))
    forks = [at for at in range(1, len(line)) if len(legal_steps(positions[at])) > 1]
    slips = rng.sample(forks, min(mistakes, len(forks)))
    for at, step in enumerate(line):
        wrong_way = _wrong_way(positions[at], step, rng) if at in slips else []
        yield from ((_seconds_for(each), each) for each in wrong_way)
        yield from ((_UNDO if undone else _REGRET, None) for undone in range(len(wrong_way)))
        yield _seconds_for(step) if at else _FIRST_LOOK, step


def _wrong_way(position: Position, right: Step, rng: Random) -> list[Step]:
    """A few steps that begin with another than the right one. Never as far as a win."""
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
