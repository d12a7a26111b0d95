"""Loads the player's profile in one query: deals to offer, variants played and daily wins.

The home and game pages embed the profile, and the browser keeps a copy for offline use.
"""

from collections.abc import Sequence
from datetime import date
from typing import Any

from pydantic import Field
from sqlalchemy import ColumnElement, Connection, RowMapping, Select, bindparam, literal, select

from app.api.table import Today
from app.calendar import Calendar
from app.daily.results import days_to_mend
from app.daily.tables import dailies, results
from app.deals.recipes import Recipe
from app.deals.tables import deals
from app.engine.variants import VARIANTS
from app.games.tables import games
from app.games.usual import offered_recipe
from app.players.schemas import Preferences

PLAYER = bindparam("player", type_=games.c.player_id.type)
TODAY = bindparam("today", type_=dailies.c.day.type)


class Profile(Today):
    usual: dict[str, dict[str, object]]  # by variant, the rules of the practice deal to offer
    played: list[str]  # variants, last played first
    last_won: dict[str, date]  # by variant, the date of the latest daily result
    days_to_mend: list[date]  # missed dates that can still be won to repair the streak
    days_won: set[date] = Field(exclude=True)


def select_from_last_played(
    column: ColumnElement[Any], *conditions: ColumnElement[bool]
) -> Select[Any]:
    """Builds a subquery for one column of the player's most recently played matching game."""
    return (
        select(column)
        .join_from(games, deals)
        .where(games.c.player_id == PLAYER, games.c.version > 0, *conditions)
        .order_by(games.c.updated_at.desc(), games.c.id.desc())
        .limit(1)
        .correlate(None)
    )


def _variant_columns(name: str) -> list[ColumnElement[Any]]:
    """Builds two columns: when the player last played the variant, and whether they have ever
    played an "any level" deal of it. Until they have, the pages offer easy deals by default."""
    variant = VARIANTS[name]
    played = select_from_last_played(
        games.c.updated_at, deals.c.variant == name, games.c.mode != "puzzle"
    )
    # A deal's `shelf` names its kind: the variant, plus its level or number of passes.
    any_level = deals.c.shelf == Recipe(variant, variant.default_passes).shelf
    return [
        played.label(f"{name}_played_at"),
        select_from_last_played(games.c.id, any_level).exists().label(f"{name}_any_level"),
    ]


_OWN_RESULT = (results.c.daily_id == dailies.c.id) & (results.c.player_id == PLAYER)
_WON_OR_TODAY = dailies.c.id.in_(
    select(results.c.daily_id)
    .filter_by(player_id=PLAYER)
    .union(select(dailies.c.id).filter_by(day=TODAY).where(dailies.c.variant.in_(list(VARIANTS))))
)
# One row for each daily that is today's or that the player has won. The outer join from `SELECT 1`
# gives a row even if there are none. The per-variant columns are the same in every row:
#   variant  day         moves  pyramid_played_at  pyramid_any_level  …
#   pyramid  2026-03-13  52     2026-03-13 08:15   false                  (won yesterday)
#   heart    2026-03-14  NULL   2026-03-13 08:15   false                  (today's, not won)
PROFILE_QUERY = select(
    *dailies.c["variant", "day"],
    results.c.moves,
    *(column for name in VARIANTS for column in _variant_columns(name)),
).select_from(
    select(literal(1)).subquery().outerjoin(dailies, _WON_OR_TODAY).outerjoin(results, _OWN_RESULT)
)


def load_profile(
    conn: Connection, player_id: int | None, settings: Preferences, calendar: Calendar
) -> Profile:
    parameters = {"player": player_id, "today": calendar.today()}
    return profile_from_rows(
        conn.execute(PROFILE_QUERY, parameters).mappings().all(), settings, calendar
    )


def profile_from_rows(
    rows: Sequence[RowMapping], settings: Preferences, calendar: Calendar
) -> Profile:
    """Builds the profile from the rows of `PROFILE_QUERY`, or of a query that extends it."""
    wins = sorted((row["day"], row["variant"]) for row in rows if row["moves"] is not None)
    days_won = {day for day, _ in wins}
    played_at = {name: at for name in VARIANTS if (at := rows[0][f"{name}_played_at"])}
    usual = {
        name: offered_recipe(settings, variant, has_played_any_level=rows[0][f"{name}_any_level"])
        for name, variant in VARIANTS.items()
    }
    return Profile.of(
        calendar,
        usual={name: recipe.rules for name, recipe in usual.items()},
        played=sorted(played_at, key=played_at.__getitem__, reverse=True),
        last_won={name: day for day, name in wins},
        days_to_mend=days_to_mend(days_won, calendar),
        days_won=days_won,
    )
