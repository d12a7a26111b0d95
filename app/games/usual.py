"""The kind of practice deal that a player usually gets, which their settings hold."""

from sqlalchemy import Connection, exists, select

from app.deals.recipes import Recipe
from app.deals.tables import deals
from app.engine.variant import Level, Variant
from app.games.tables import games
from app.players.schemas import Preferences

_LEVEL_SETTINGS = {"pyramid": "pyramid_level", "heart": "level"}


def usual_passes(settings: Preferences, variant: Variant) -> int | None:
    return settings.passes if settings.passes in variant.pass_choices else variant.default_passes


def usual_level(settings: Preferences, variant: Variant, passes: int | None) -> Level | None:
    level: Level | None = getattr(settings, _LEVEL_SETTINGS[variant.name])
    return level if passes == variant.default_passes else None


def settings_for(recipe: Recipe) -> Preferences:
    """The changes that make this kind of deal the usual one."""
    changes: dict[str, object] = {"passes": recipe.passes} if recipe.passes else {}
    if recipe.passes == recipe.variant.default_passes:
        changes[_LEVEL_SETTINGS[recipe.variant.name]] = recipe.level
    return Preferences.model_validate(changes)


def offered_recipe(
    conn: Connection, player_id: int | None, settings: Preferences, variant: Variant
) -> Recipe:
    """What the pages offer: the usual kind, but easy for someone who has never had another."""
    passes = usual_passes(settings, variant)
    recipe = Recipe.practice(variant, passes, usual_level(settings, variant, passes))
    has_chosen = _LEVEL_SETTINGS[variant.name] in settings.model_fields_set
    if recipe.level or has_chosen or passes != variant.default_passes:
        return recipe
    has_had_one = exists().where(
        games.c.player_id == player_id,
        games.c.deal_id == deals.c.id,
        games.c.version > 0,
        deals.c.shelf == recipe.shelf,
    )
    return recipe if conn.scalar(select(has_had_one)) else Recipe.practice(variant, passes, "easy")
