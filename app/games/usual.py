"""What a player is used to: the kind of practice deal in their settings, and games played."""

from sqlalchemy import Connection, bindparam, exists, select

from app.deals.recipes import Recipe
from app.deals.tables import deals
from app.engine.variants import Level, Variant
from app.games.game import Game
from app.games.tables import games
from app.players.schemas import Preferences

_LEVEL_SETTINGS = {"pyramid": "pyramid_level", "heart": "level"}
_HAS_PLAYED = exists().where(
    games.c.player_id == bindparam("player"), games.c.deal_id == deals.c.id, games.c.version > 0
)
_HAS_PLAYED_SHELF = select(_HAS_PLAYED.where(deals.c.shelf == bindparam("shelf")))
_HAS_PLAYED_ANOTHER = select(
    _HAS_PLAYED.where(
        deals.c.variant == bindparam("variant"),
        games.c.id != bindparam("game"),
        games.c.mode != "puzzle",
    )
)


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
    has_had_one = conn.scalar(_HAS_PLAYED_SHELF, {"player": player_id, "shelf": recipe.shelf})
    return recipe if has_had_one else Recipe.practice(variant, passes, "easy")


def is_first_of_its_variant(conn: Connection, game: Game) -> bool:
    which = {"player": game.player_id, "variant": game.position.deal.variant.name, "game": game.id}
    return not conn.scalar(_HAS_PLAYED_ANOTHER, which)
