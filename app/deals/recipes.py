"""Specifies what kind of deal is wanted (a `Recipe`), and tests shuffles against it.

Difficulty is measured by the *plain player*, a greedy strategy that plays the deal 100 times. *Par*
is the fewest moves that win, and a *line* is a sequence of steps.
"""

from collections.abc import Iterable
from datetime import date
from statistics import mean
from typing import NamedTuple, Self

from app.engine.deal import Deal
from app.engine.errors import InvalidInput
from app.engine.messages import Message
from app.engine.position import start
from app.engine.steps import Line, count_moves
from app.engine.variants import VARIANTS, Level, Variant
from app.solver.kindness import kindness
from app.solver.plain_player import GAMES, plain_wins_within
from app.solver.solve import shortest_win, solve
from app.solver.stopping import ShouldStop, never

EASY_DAILY_MOVES_OVER_PAR = 5  # so that greedy play is not enough for a top score
RACE_PLAIN_WINS = range(5, GAMES + 1)


class Recipe(NamedTuple):
    """The rules and the difficulty that a deal must have."""

    variant: Variant
    passes: int | None
    level: Level | None = None  # None takes any winnable shuffle
    plain_wins: range | None = None  # how many of its 100 games the plain player must win
    moves_over_par: int | None = None  # those wins must average at least this far over par

    @classmethod
    def practice(cls, variant: Variant, passes: int | None, level: Level | None) -> Self:
        """Returns a practice recipe with defaults filled in. Raises `InvalidInput` if invalid."""
        if passes is not None and passes not in variant.pass_choices:
            raise InvalidInput(
                Message(
                    "{game} has endless passes; only the pyramid variant takes a number.",
                    game=variant.title,
                )
            )
        passes = passes or variant.default_passes
        if level is not None and passes != variant.default_passes:
            raise InvalidInput(
                Message(
                    "One-pass {game} has no levels, because few of its deals can be won at all. "
                    "Choose three passes, or leave the level out.",
                    game=variant.title,
                )
            )
        level = level or variant.default_level
        return cls(variant, passes, level, variant.levels[level].plain_wins if level else None)

    @classmethod
    def daily(cls, variant: Variant, day: date) -> Self:
        """Returns the recipe for a date's daily deal.

        The two games alternate at being easy. The other is medium, or hard at the weekend.
        """
        if (day.toordinal() + list(VARIANTS).index(variant.name)) % 2:
            easy = cls.practice(variant, None, "easy")
            return easy._replace(moves_over_par=EASY_DAILY_MOVES_OVER_PAR)
        return cls.practice(variant, None, "hard" if day.isoweekday() > 5 else "medium")

    @classmethod
    def race(cls, variant: Variant, passes: int | None, level: Level | None) -> Self:
        recipe = cls.practice(variant, passes, level)
        # A random deal may be so hard that no racer would win it.
        is_random = recipe.passes == 3 and recipe.level is None
        return recipe._replace(plain_wins=RACE_PLAIN_WINS) if is_random else recipe

    @property
    def rules(self) -> dict[str, object]:
        """The fields that ask `POST /games` for such a deal."""
        return {"variant": self.variant.name, "passes": self.passes, "level": self.level}

    @property
    def shelf(self) -> str:
        """The key under which pre-generated deals of this recipe are stored: "heart-easy"."""
        return f"{self.variant.name}-{self.level or self.passes}"


class CheckedDeal(NamedTuple):
    """A deal with a winning line, which proves that it can be won."""

    deal: Deal
    winning_line: Line
    kindness: float | None  # for Heart, the chance that random pairings win
    level: Level | None
    par_line: Line | None = None  # a shortest win, if one has been found

    @property
    def best_line(self) -> Line:
        return self.par_line or self.winning_line


def recipes_of(variant: Variant) -> list[Recipe]:
    """Returns every practice recipe of the game, those with a level first."""
    levelled = [Recipe.practice(variant, None, level) for level in variant.levels]
    by_passes = [Recipe.practice(variant, passes, None) for passes in variant.pass_choices]
    return list(dict.fromkeys(levelled + by_passes))


def practice_recipes() -> list[Recipe]:
    return [recipe for variant in VARIANTS.values() for recipe in recipes_of(variant)]


def check(deal: Deal, recipe: Recipe, should_stop: ShouldStop = never) -> CheckedDeal | None:
    """Solves and measures the deal. Returns None unless it is winnable and fits the recipe."""
    line = solve(start(deal), should_stop)
    if line is None:
        return None
    chance = kindness(deal, should_stop) if deal.variant.has_kindness else None
    admits = deal.variant.levels[recipe.level].admits_kindness if recipe.level else None
    if admits and not admits(chance or 0):
        return None
    checked = CheckedDeal(deal, line, chance, recipe.level)
    if recipe.plain_wins is None:
        return checked
    wins = plain_wins_within(deal, recipe.plain_wins)
    if wins is None:
        return None
    if recipe.moves_over_par is None:
        return checked
    par_line = shortest_win(start(deal), should_stop)
    over_par = mean(map(count_moves, wins)) - count_moves(par_line)
    return checked._replace(par_line=par_line) if over_par >= recipe.moves_over_par else None


def first_fit(
    should_stop: ShouldStop, shuffles: Iterable[Deal], recipe: Recipe
) -> CheckedDeal | None:
    """Returns the first of the shuffles that fits the recipe, if any. Runs in the solver pool."""
    checked = (check(deal, recipe, should_stop) for deal in shuffles)
    return next(filter(None, checked), None)
