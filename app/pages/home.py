"""The home page: today's daily deals, the streak, and games to continue or review.

Most of its data comes from `_HOME_QUERY`, which adds columns to `profile.PROFILE_QUERY`.
"""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from itertools import takewhile
from typing import Any, NamedTuple

from fastapi import APIRouter, Response
from sqlalchemy import ColumnElement, RowMapping, bindparam, case, func, select, tuple_

from app.api.table import load_table_games
from app.calendar import ONE_DAY, Period
from app.daily.archive import first_wins
from app.daily.results import streak_of
from app.daily.tables import dailies, results, score_counts
from app.deals.recipes import Recipe
from app.deals.tables import deals
from app.drills.service import visible_mistakes
from app.drills.tables import mistakes
from app.engine.variants import VARIANTS, Level
from app.games.game import Game
from app.games.tables import games
from app.languages import say
from app.pages.profile import (
    PLAYER,
    PROFILE_QUERY,
    TODAY,
    profile_from_rows,
    select_from_last_played,
)
from app.pages.rendering import ThePage
from app.puzzles.service import lessons_done_by
from app.races.tables import races, room_members
from app.web.services import TheServices

router = APIRouter()

# The games that the Continue button considers: practice games, and dailies not yet won.
CAN_BE_CONTINUED = (games.c.mode == "practice") | (
    (games.c.mode == "daily") & games.c.won_at.is_(None)
)


class DailyCard(NamedTuple):
    """The data for the panel that shows one of today's dailies."""

    level: Level | None = None
    winners: int = 0
    # The remaining fields describe the player's result. `moves` is None if there is no result.
    moves: int | None = None
    stars: int = 0
    assisted: bool = False
    ranked: bool = False
    void: bool = False  # annulled by a moderator
    better: int = 0  # how many results rank above it

    @property
    def result(self) -> dict[str, object] | None:
        if self.moves is None:
            return None
        return {"moves": self.moves, "assisted": self.assisted, "stars": self.stars}


def _count_results(*conditions: ColumnElement[bool]) -> ColumnElement[Any]:
    """Builds a column that counts a daily's matching results. It is NULL except for today's."""
    total = select(func.coalesce(func.sum(score_counts.c.players), 0))
    of_daily = total.where(score_counts.c.daily_id == dailies.c.id, *conditions)
    return case((dailies.c.day == TODAY, of_daily.scalar_subquery()))


def _last_deal(name: str) -> ColumnElement[Any]:
    """Builds a column for the deal last played in this variant, apart from today's daily."""
    not_todays = (games.c.mode != "daily") | (games.c.day != TODAY)
    conditions = (deals.c.variant == name, games.c.line != "", CAN_BE_CONTINUED, not_todays)
    return select_from_last_played(games.c.deal_id, *conditions).label(f"{name}_last_deal")


# Scores that rank above the player's result: unassisted wins come first, then fewer moves.
_IS_BETTER = tuple_(*score_counts.c["assisted", "moves"]) < tuple_(*results.c["assisted", "moves"])
_HOME_QUERY = PROFILE_QUERY.outerjoin(deals, deals.c.id == dailies.c.deal_id).add_columns(
    deals.c.level,
    *results.c["stars", "assisted", "ranked", "void"],
    _count_results().label("winners"),
    _count_results(_IS_BETTER).label("better"),
    *map(_last_deal, VARIANTS),
    select(func.max(races.c.ends_at))
    .where(races.c.room_id.in_(room_members.groups_of(PLAYER)))
    .label("last_race_ends_at"),
    select(func.count())
    .where(visible_mistakes(PLAYER), mistakes.c.due_at <= bindparam("now"))
    .label("drills_due"),
)


@router.get("/")
def home(page: ThePage, services: TheServices) -> Response:
    player_id, calendar = page.visitor.player_id, page.visitor.calendar
    now, today = calendar.now(), calendar.today()
    week, month = Period.both_of(today)
    with services.database.read() as conn:
        parameters = {"player": player_id, "today": today, "now": now}
        rows = conn.execute(_HOME_QUERY, parameters).mappings().all()
        won = first_wins(conn, player_id, week.days + month.days) if player_id else {}
        profile = profile_from_rows(rows, page.visitor.preferences, calendar)
        last_deals = [deal for name in VARIANTS if (deal := rows[0][f"{name}_last_deal"])]
        # A daily closes after its date has ended everywhere, which can be two dates later here.
        is_recent = games.c.day.between(today - 2 * ONE_DAY, today)
        # `in_hand` games were only prefetched for offline play, and have not been started.
        wanted = ~games.c.in_hand & (games.c.deal_id.in_(last_deals) | is_recent)
        loaded = load_table_games(conn, player_id, calendar, wanted) if player_id else []
        lessons_done = set() if profile.played else lessons_done_by(conn, player_id)
    table_games = {game.id: table_game for game, table_game in loaded}
    by_deal = _group_by_deal(game for game, _ in loaded)
    to_continue = [
        table_games[game.id].model_dump(mode="json")
        for deal_id, attempts in by_deal.items()
        if deal_id in last_deals or attempts[0].day == today
        for game in _games_to_continue(attempts)
    ]
    to_review = (_game_to_review(attempts, now) for attempts in by_deal.values())
    cards = {name: DailyCard(Recipe.daily(each, today).level) for name, each in VARIANTS.items()}
    cards |= {row["variant"]: _card_from_row(row) for row in rows if row["day"] == today}
    may_be_racing = (rows[0]["last_race_ends_at"] or now) > now
    rooms = services.rooms.of(player_id) if may_be_racing else []
    return page.render(
        "home.html",
        **home_context(cards, profile=profile.model_dump(mode="json"), games=to_continue),
        profile=profile,
        streak=streak_of(profile.days_won, today),
        week={day: _stars_on(day, rows) for day in week.days},
        month=month,
        days_won=won.keys(),
        days_to_mend={day: calendar.late_until(day) for day in profile.days_to_mend},
        reviews=[table_games[game.id].game for game in to_review if game],
        to_learn=[each for each in VARIANTS.values() if (each.name, "basics") not in lessons_done],
        due=rows[0]["drills_due"],
        races=[room for room in rooms if room.is_racing],
    )


def home_context(cards: dict[str, DailyCard], **data: object) -> dict[str, object]:
    """Returns the template variables that both the live and the offline home page need."""
    cards = {name: cards.get(name, DailyCard()) for name in VARIANTS}
    dailies = {
        name: {"title": say(VARIANTS[name].title), "result": card.result}
        for name, card in cards.items()
    }
    return {"cards": cards, "home_data": {"dailies": dailies, **data}}


def _card_from_row(row: RowMapping) -> DailyCard:
    card = DailyCard._make(row[field] for field in DailyCard._fields)
    return card._replace(winners=int(card.winners), better=int(card.better))


def _stars_on(day: date, rows: Sequence[RowMapping]) -> int:
    return sum(row["stars"] or 0 for row in rows if row["day"] == day and not row["void"])


def _group_by_deal(loaded: Iterable[Game]) -> dict[int, list[Game]]:
    by_deal: dict[int, list[Game]] = {}
    for game in loaded:
        if game.mode in ("practice", "daily"):
            by_deal.setdefault(game.deal_id, []).append(game)
    return by_deal


def _games_to_continue(attempts: Sequence[Game]) -> list[Game]:
    """Picks the games to offer to continue, from one deal's attempts (last played first).

    There can be several if two devices diverged offline. A game with no moves is offered only if
    none of the others has any.
    """
    since_last_win = takewhile(lambda game: not game.position.is_won, attempts)
    unfinished = [game for game in since_last_win if not game.replaced_by]
    return [game for game in unfinished if game.line] or unfinished[:1]


def _game_to_review(attempts: Sequence[Game], now: datetime) -> Game | None:
    """Picks the game to offer for review in the 24 hours after a daily closes, or else None.

    That is the first win, or else the last attempt with a move. `attempts` is last played first.
    """
    opens_at = attempts[0].sealed_until
    if not (attempts[0].day and opens_at and opens_at <= now < opens_at + ONE_DAY):
        return None
    wins = [game for game in attempts if game.position.is_won]
    return wins[-1] if wins else next((game for game in attempts if game.line), None)
