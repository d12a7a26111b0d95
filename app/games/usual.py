"""Converts between a player's settings and their default ("usual") kind of practice deal.

A kind of deal is a `Recipe`: a variant, a number of passes through the deck, and a level.
"""

from app.deals.recipes import Recipe
from app.engine.variants import Level, Variant
from app.players.schemas import Preferences

_LEVEL_SETTINGS = {"pyramid": "pyramid_level", "heart": "level"}


def usual_passes(settings: Preferences, variant: Variant) -> int | None:
    return settings.passes if settings.passes in variant.pass_choices else variant.default_passes


def usual_level(settings: Preferences, variant: Variant, passes: int | None) -> Level | None:
    """Returns the saved level, or None unless `passes` is the default, which alone has levels."""
    level: Level | None = getattr(settings, _LEVEL_SETTINGS[variant.name])
    return level if passes == variant.default_passes else None


def settings_for(recipe: Recipe) -> Preferences:
    """Returns the changes to the settings that make this kind of deal the default."""
    changes: dict[str, object] = {"passes": recipe.passes} if recipe.passes else {}
    if recipe.passes == recipe.variant.default_passes:
        changes[_LEVEL_SETTINGS[recipe.variant.name]] = recipe.level
    return Preferences.model_validate(changes)


def offered_recipe(
    settings: Preferences, variant: Variant, *, has_played_any_level: bool
) -> Recipe:
    """Returns the kind of deal that pages offer: the player's default, or easy for a newcomer.

    A newcomer has neither chosen a level nor played a deal of "any level".
    """
    passes = usual_passes(settings, variant)
    recipe = Recipe.practice(variant, passes, usual_level(settings, variant, passes))
    has_chosen = _LEVEL_SETTINGS[variant.name] in settings.model_fields_set
    if recipe.level or has_chosen or passes != variant.default_passes:
        return recipe
    return recipe if has_played_any_level else Recipe.practice(variant, passes, "easy")
