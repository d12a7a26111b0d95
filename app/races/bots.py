"""Computer rivals (bots) for races.

A bot's whole game, its "run", is planned before the race, with a time for every step. Its progress
is then looked up by elapsed time, so no background task has to play it.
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
from app.solver.plain_player import greedy_choices, play_plainly

Strength = Literal["beginner", "regular", "expert"]

UNDO = "undo"
_GREEDY_ATTEMPTS = 4
_LONGEST_MISTAKE = 4  # in steps
_LONGEST_RUN_SECONDS = 14 * 60  # under a race's time limit, so that every bot can finish
# An expert's median delay before each kind of step or undo.
_FIRST_STEP_SECONDS = 3.0
_REMOVAL_SECONDS = 2.0
_TURN_SECONDS = 0.9
_FIRST_UNDO_SECONDS = 2.5
_NEXT_UNDO_SECONDS = 0.4
# Each delay is multiplied by a log-normal factor, whose long tail looks like pauses for thought.
_DELAY_SIGMA = 0.4


class _Style(NamedTuple):
    slowness: float  # multiplies every delay
    mistakes: int


_STYLES: dict[Strength, _Style] = {
    "beginner": _Style(slowness=3.7, mistakes=4),
    "regular": _Style(slowness=1.9, mistakes=2),
    "expert": _Style(slowness=1, mistakes=1),
}


class Bot(NamedTuple):
    """A computer rival. It is stored as its id, such as `expert-2`."""

    strength: Strength
    number: int  # unique within a room

    @classmethod
    def from_id(cls, bot_id: str) -> Self:
        strength, number = bot_id.split("-")
        return cls(cast(Strength, strength), int(number))

    @classmethod
    def new(cls, strength: Strength, others: list[str]) -> Self:
        """Returns a bot with the lowest number that is not used by the bot ids in `others`."""
        taken = {cls.from_id(other).number for other in others}
        return cls(strength, next(number for number in count(1) if number not in taken))

    @property
    def id(self) -> str:
        return f"{self.strength}-{self.number}"

    @property
    def name(self) -> str:
        """The display name, in the language of the request."""
        strength = {
            "beginner": Message("beginner"),
            "regular": Message("regular"),
            "expert": Message("expert"),
        }[self.strength]
        if self.number == 1:
            return say(Message("Computer ({strength})", strength=strength))
        return say(Message("Computer {number} ({strength})", number=self.number, strength=strength))


class Frame(NamedTuple):
    """One step or undo of a run, and the bot's progress after it."""

    ms: int  # since the start of the race
    change: str  # a step, or `UNDO`
    shape: int  # a bit mask of the layout slots that still hold a card
    moves: int


def plan_run(deal: Deal, winning_line: Line, bot: Bot) -> str:
    """Plans a bot's whole game and returns it as a JSON list of frames.

    The bot follows a greedy strategy if that wins the deal, and otherwise `winning_line`.
    """
    rng = Random(f"{deal} {bot.id}")
    style = _STYLES[bot.strength]
    tries = (play_plainly(deal, rng) for _ in range(_GREEDY_ATTEMPTS))
    greedy_line = next(filter(None, tries), None)
    # A deal that greedy play does not win is harder, so the bot makes more mistakes.
    mistakes = style.mistakes if greedy_line else style.mistakes + 2
    changes = list(_with_mistakes(deal, greedy_line or winning_line, mistakes, rng))
    waits = [
        seconds * style.slowness * rng.lognormvariate(0, _DELAY_SIGMA) for seconds, _ in changes
    ]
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
    """Returns the frames that have been played `ms` milliseconds into the race."""
    frames = _parse_run(run)
    return frames[: bisect_right(frames, ms, key=lambda frame: frame.ms)]


@lru_cache(maxsize=256)
def _parse_run(run: str) -> tuple[Frame, ...]:
    return tuple(map(Frame._make, json.loads(run)))


def _with_mistakes(
    deal: Deal, line: Line, mistakes: int, rng: Random
) -> Iterator[tuple[float, Step | None]]:
    """Yields (median seconds, step) for the line, with wrong steps inserted and then undone.

    A step of None is an undo.
    """
    positions = list(accumulate(line, apply, initial=start(deal)))
    forks = [at for at in range(1, len(line)) if len(legal_steps(positions[at])) > 1]
    mistakes_at = rng.sample(forks, min(mistakes, len(forks)))
    for at, step in enumerate(line):
        detour = _detour(positions[at], step, rng) if at in mistakes_at else []
        for wrong_step in detour:
            yield _seconds_for(wrong_step), wrong_step
        for undone in range(len(detour)):
            yield _NEXT_UNDO_SECONDS if undone else _FIRST_UNDO_SECONDS, None
        yield _seconds_for(step) if at else _FIRST_STEP_SECONDS, step


def _detour(position: Position, right: Step, rng: Random) -> list[Step]:
    """Returns a few plausible steps that begin with any step but `right`, and do not win."""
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
        # Continue greedily: take a removal, or else turn or recycle the deck.
        choices = [*greedy_choices(position)] or [*filter(None, [pile_step(position)])]
    return steps


def _seconds_for(step: Step) -> float:
    return _REMOVAL_SECONDS if isinstance(step, Removal) else _TURN_SECONDS
