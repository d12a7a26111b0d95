"""Routes that give the browser's game screen (the "table") all it needs to play a game offline.

A game "in hand" is one that was prefetched for offline play and has not been started.
"""

from collections import Counter
from datetime import date, datetime
from typing import Annotated, Self

from fastapi import APIRouter, Path, Response
from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, Connection, RowMapping, bindparam, exists

from app.calendar import Calendar
from app.challenges.service import challenge_of_game, is_challenge_at_stake
from app.challenges.tables import challenges, takers
from app.daily.tables import dailies, results
from app.deals.recipes import Recipe
from app.deals.tables import deals
from app.engine.variants import VARIANTS, Level, VariantName
from app.games.allowed import is_allowed
from app.games.game import Game
from app.games.help import WAS_HELPED
from app.games.schemas import GameView, view_of
from app.games.service import GAME_WITH_DEAL, game_from_row, id_or_empty, load_game
from app.games.tables import games
from app.play.hand import MOST_IN_HAND
from app.players.service import lock_player
from app.players.visitor import CurrentVisitor
from app.web.fields import Body, Passes
from app.web.rate_limits import NEW_GAMES
from app.web.services import TheServices

router = APIRouter(tags=["games"])

_other_game = games.alias("other_game")
_other_deal = deals.alias("other_deal")
# The next three subqueries are correlated with the outer query's `games` row.
# The game's deal is a daily on which the player already has a result.
_HAS_RESULT = (
    exists()
    .where(results.c.player_id == games.c.player_id, results.c.daily_id == dailies.c.id)
    .where(dailies.c.deal_id == games.c.deal_id)
)
# The player has made a move in another game of this variant, not counting puzzles.
_HAS_PLAYED_ANOTHER = (
    exists()
    .where(_other_game.c.player_id == games.c.player_id, _other_game.c.id != games.c.id)
    .where(_other_game.c.version > 0, _other_game.c.mode != "puzzle")
    .where(_other_game.c.deal_id == _other_deal.c.id, _other_deal.c.variant == deals.c.variant)
)
# The player has accepted a challenge (a friend's score to beat) on the game's deal.
_HAS_TAKEN_CHALLENGE = (
    exists()
    .where(takers.table.c.player_id == games.c.player_id)
    .where(takers.table.c.group_id == challenges.c.id, challenges.c.game_id == _other_game.c.id)
    .where(_other_game.c.deal_id == games.c.deal_id)
)
_WITH_DETAILS = GAME_WITH_DEAL.add_columns(
    WAS_HELPED.label("was_helped"),
    _HAS_RESULT.label("has_result"),
    _HAS_PLAYED_ANOTHER.label("has_played_another"),
    _HAS_TAKEN_CHALLENGE.label("has_taken_challenge"),
).order_by(games.c.updated_at.desc(), games.c.id.desc())
_ONE_WITH_DETAILS = _WITH_DETAILS.where(
    games.c.player_id == bindparam("player"), games.c.public_id == bindparam("game")
)


class TakenChallenge(BaseModel):
    code: str
    moves: int = Field(description="The sender's number of moves, which is the score to beat")
    is_open: bool = Field(description="You have no result in this challenge yet")


class Details(BaseModel):
    cards: list[str] = Field(description="The layout by slot, and then the deck from its top")
    counts_until: datetime | None = Field(
        description="For a daily on which you have no result yet, the deadline to get one"
    )
    challenge: TakenChallenge | None = Field(description="The challenge that a win counts for")
    is_first: bool = Field(description="You have played no other game of this variant")
    was_helped: bool = Field(description="You have had help on this deal")
    allows_guard: bool = Field(description="The guard, which warns of a lost game, may be used")


class TableGame(BaseModel):
    """A game, with all that is needed to play it without the server."""

    game: GameView
    details: Details


class Today(BaseModel):
    """The server's time and the player's date, for responses that the browser keeps offline."""

    now: datetime = Field(description="The server's clock")
    today: date
    day_ends_at: datetime

    @classmethod
    def of(cls, calendar: Calendar, **fields: object) -> Self:
        today = calendar.today()
        return cls(now=calendar.now(), today=today, day_ends_at=calendar.end_of(today), **fields)


class PracticeRequest(Body):
    variant: VariantName
    passes: Passes | None = None
    level: Level | None = None
    count: int = Field(ge=1, le=MOST_IN_HAND)


class HandRequest(Body):
    dailies: list[VariantName] = Field(
        default=[],
        max_length=len(VARIANTS),
        description="The variants whose daily to fetch for today",
    )
    practice: list[PracticeRequest] = Field(default=[], max_length=len(VARIANTS))


class HandView(Today):
    games: list[TableGame]


class AttemptRequest(Body):
    replay_of: str = Field(description="The id of the game whose deal to play again")
    replaces: bool = Field(
        default=True, description="If false, the old game can still be continued"
    )


@router.post("/hand")
def deal_ahead(body: HandRequest, visitor: CurrentVisitor, services: TheServices) -> HandView:
    """Creates games for offline play. It may return fewer practice games than requested."""
    practice: Counter[Recipe] = Counter()
    for each in body.practice:
        practice[Recipe.practice(VARIANTS[each.variant], each.passes, each.level)] += each.count
    player_id = visitor.ensure_player().id
    calendar = visitor.calendar
    today = calendar.today()

    with services.database.write() as conn:
        lock_player(conn, player_id)
        ids = services.practice.hand.deal(conn, player_id, practice, body.dailies, today)
        if practice:
            services.limits.enforce_in(conn, NEW_GAMES, player_id, len(ids))

    def load() -> list[TableGame]:
        with services.database.read() as conn:
            found = load_table_games(conn, player_id, calendar, games.c.public_id.in_(ids))
        return [table_game for _, table_game in found]

    dealt = load()
    # Only stored deals were used above, and a new site has few. Generate one for each request that
    # got no game in its variant.
    has_daily = {each.game.variant for each in dealt if each.game.date}
    has_practice = {each.game.variant for each in dealt if not each.game.date}
    for name in dict.fromkeys(body.dailies):
        if name in has_daily:
            continue
        daily = services.dailies.get(VARIANTS[name], today, today, player_id)
        with services.database.write() as conn:
            lock_player(conn, player_id)
            game, _ = services.attempts.open(conn, player_id, daily, today, in_hand=True)
        ids.append(game.public_id)
    for recipe in practice:
        if recipe.variant.name not in has_practice:
            ids.append(services.practice.new_deal(player_id, recipe, in_hand=True).public_id)
    return HandView.of(calendar, games=dealt if len(dealt) == len(ids) else load())


@router.get("/games/{game_id}/table")
def get_table_game(game_id: str, visitor: CurrentVisitor, services: TheServices) -> TableGame:
    player_id, calendar = visitor.player_id, visitor.calendar
    with services.database.read() as conn:
        return load_table_game(conn, player_id, calendar, game_id)[1]


@router.put(
    "/games/{game_id}",
    status_code=201,
    responses={200: {"model": TableGame, "description": "A game with this id already exists"}},
)
def put_attempt(
    game_id: Annotated[str, Path(pattern="^[0-9a-f]{20}$")],
    body: AttemptRequest,
    response: Response,
    visitor: CurrentVisitor,
    services: TheServices,
) -> TableGame:
    """Starts a new game on an earlier game's deal. The client picks the id, to start offline."""
    player_id, calendar = visitor.player_id, visitor.calendar
    is_new = services.play.replay_as(player_id, body.replay_of, game_id, replaces=body.replaces)
    response.status_code = 201 if is_new else 200
    with services.database.read() as conn:
        return load_table_game(conn, player_id, calendar, game_id)[1]


def load_table_game(
    conn: Connection, player_id: int | None, calendar: Calendar, public_id: str
) -> tuple[Game, TableGame]:
    parameters = {"player": player_id, "game": id_or_empty(public_id)}
    rows = conn.execute(_ONE_WITH_DETAILS, parameters).mappings().all()
    if not rows:
        load_game(conn, player_id, public_id)  # called only to raise the right error
    return _table_game(conn, rows[0], calendar)


def load_table_games(
    conn: Connection, player_id: int | None, calendar: Calendar, condition: ColumnElement[bool]
) -> list[tuple[Game, TableGame]]:
    """Loads the player's matching games, last played first. Only challenges need extra queries."""
    query = _WITH_DETAILS.where(games.c.player_id == player_id, condition)
    return [_table_game(conn, row, calendar) for row in conn.execute(query).mappings().all()]


def _table_game(conn: Connection, row: RowMapping, calendar: Calendar) -> tuple[Game, TableGame]:
    game = game_from_row(row)
    now = calendar.now()
    details = Details(
        cards=[str(card) for card in game.position.deal.cards],
        counts_until=calendar.late_until(game.day) if game.day and not row["has_result"] else None,
        challenge=_taken_challenge(conn, game) if row["has_taken_challenge"] else None,
        is_first=not row["has_played_another"],
        was_helped=row["was_helped"],
        allows_guard=is_allowed("guard", game, now),
    )
    return game, TableGame(game=view_of(game, now), details=details)


def _taken_challenge(conn: Connection, game: Game) -> TakenChallenge | None:
    challenge = challenge_of_game(conn, game)
    if challenge is None:
        return None
    is_open = is_challenge_at_stake(conn, game)
    return TakenChallenge(code=challenge.code, moves=challenge.moves, is_open=is_open)
