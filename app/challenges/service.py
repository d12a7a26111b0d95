"""Creates challenges, starts games in them, and compares the scores.

A "sender" shares a won game by link. Each "taker" plays the same deal, and their first win is their
result. A challenge is "at stake" for a taker who has no result yet.
"""

from datetime import date
from typing import NamedTuple

from sqlalchemy import (
    BindParameter,
    ColumnElement,
    Connection,
    RowMapping,
    Select,
    exists,
    insert,
    literal,
    select,
)

from app.challenges.schemas import ChallengeView, Score
from app.challenges.tables import challenge_games, challenges, takers
from app.clock import Clock
from app.daily.attempts import Attempts
from app.daily.service import find_daily
from app.db.database import Database, lock, upsert
from app.db.schema import Id
from app.deals.tables import deals
from app.engine.messages import Message
from app.engine.variants import VARIANTS, Level
from app.errors import Code, Problem
from app.games.allowed import require
from app.games.continuing import game_to_continue
from app.games.game import Game
from app.games.help import ASSISTED, inherits_typed_flag
from app.games.service import add_game, load_game
from app.games.tables import games
from app.players.service import lock_player
from app.players.tables import players
from app.web.codes import LONG_CODE_LENGTH, new_code, normalise_code

PLAYER_TABLES = (takers.table,)
MOST_TAKERS = 100
_FULL = Message("{most} players have taken this challenge already.", most=MOST_TAKERS)

merge_players = takers.merge

_sender_game = games.alias("sent")
_taker_game = games.alias("own")
_NEWEST_FIRST = (
    select(
        *challenges.c["id", "code", "game_id"],
        *games.c["player_id", "deal_id", "day", "moves"],
        players.c.name,
        *deals.c["variant", "passes", "level", "par"],
    )
    .select_from(challenges.join(games).join(players).join(deals))
    .order_by(challenges.c.id.desc())
)


class Challenge(NamedTuple):
    """A challenge, with the won game that was sent and its deal."""

    id: int
    code: str
    game_id: int
    sender_id: int
    deal_id: int
    day: date | None
    moves: int
    sender: str
    variant: str
    passes: int
    level: Level | None
    par: int | None


class Challenges:
    def __init__(self, database: Database, clock: Clock, attempts: Attempts) -> None:
        self._database = database
        self._clock = clock
        self._attempts = attempts

    def send(self, player_id: int | None, public_id: str) -> str:
        """Creates the game's challenge, unless it already has one, and returns its code."""
        with self._database.write() as conn:
            now = self._clock()
            game = load_game(conn, player_id, public_id)
            require("challenge", game, now)
            lock_player(conn, game.player_id)
            row = upsert(conn, challenges).values(
                code=new_code(LONG_CODE_LENGTH), game_id=game.id, created_at=now
            )
            conn.execute(row.on_conflict_do_nothing(index_elements=["game_id"]))
            code: str = conn.execute(
                select(challenges.c.code).filter_by(game_id=game.id)
            ).scalar_one()
            return code

    def view(self, code: str, player_id: int | None) -> ChallengeView:
        with self._database.read() as conn:
            return view_of_challenge(conn, load_challenge(conn, code), player_id)

    def take(self, code: str, player_id: int, today: date) -> tuple[Game, bool]:
        """Resumes or starts the player's game in the challenge. Also returns whether it is new."""
        with self._database.write() as conn:
            lock_player(conn, player_id)
            now = self._clock()
            lock(conn, challenges, select(challenges.c.id).filter_by(code=normalise_code(code)))
            challenge = load_challenge(conn, code)
            if player_id != challenge.sender_id and not takers.has(conn, challenge.id, player_id):
                if len(takers.members(conn, challenge.id)) >= MOST_TAKERS:
                    raise Problem(Code.FULL, _FULL)
                takers.add(conn, challenge.id, player_id, now)
            # A challenge on a daily deal is played as that daily, so that a win is ranked.
            variant = VARIANTS[challenge.variant]
            if daily := challenge.day and find_daily(conn, variant, challenge.day):
                return self._attempts.open(conn, player_id, daily, today)
            resumable = (_games_of(challenge), games.c.mode != "race")
            if game := game_to_continue(conn, player_id, *resumable):
                return game, False
            typed = inherits_typed_flag(conn, challenge.game_id)
            game = add_game(conn, player_id, challenge.deal_id, now, typed=typed)
            conn.execute(insert(challenge_games).values(game_id=game.id, challenge_id=challenge.id))
            return game, True


def copy_challenges(conn: Connection, game: Game, another: Game) -> None:
    """Makes `another`, a game on the same deal, count for the same challenges as `game`."""
    rows = select(literal(another.id, Id), challenge_games.c.challenge_id)
    rows = rows.where(challenge_games.c.game_id == game.id)
    conn.execute(insert(challenge_games).from_select(["game_id", "challenge_id"], rows))


def find_challenges(
    conn: Connection, which: ColumnElement[bool], limit: int | None = None
) -> list[Challenge]:
    return [Challenge._make(row) for row in conn.execute(_NEWEST_FIRST.where(which).limit(limit))]


def load_challenge(conn: Connection, typed: str) -> Challenge:
    """Returns the challenge with this code, as the user typed it, or raises 404."""
    for challenge in find_challenges(conn, challenges.c.code == normalise_code(typed)):
        return challenge
    detail = Message(
        "There is no such challenge. The link may be cut short, or its sender has left."
    )
    raise Problem(Code.NOT_FOUND, detail)


def challenges_of(conn: Connection, player_id: int | None, limit: int | None) -> list[Challenge]:
    """Returns the challenges that the player has sent or taken, newest first."""
    sent = select(challenges.c.id).join(games).where(games.c.player_id == player_id)
    return find_challenges(
        conn, challenges.c.id.in_(sent.union(takers.groups_of(player_id))), limit
    )


def challenge_of_game(conn: Connection, game: Game) -> Challenge | None:
    """Returns the newest challenge that a win in this game would count for, if any."""
    taken = challenges.c.id.in_(takers.groups_of(game.player_id))
    from_others = games.c.player_id != game.player_id
    same_deal = games.c.deal_id == game.deal_id
    for challenge in find_challenges(conn, taken & from_others & same_deal):
        if conn.scalar(select(games.c.id).where(games.c.id == game.id, _games_of(challenge))):
            return challenge
    return None


def is_challenge_at_stake(conn: Connection, game: Game) -> bool:
    """Whether the player has taken a challenge on this game's deal, and has no result in it yet."""
    return game.deal_id in conn.scalars(deals_at_stake(game.player_id)).all()


def deals_at_stake(player_id: int | BindParameter[int] | None) -> Select[int]:
    """Returns a query for the deal ids of challenges that the player has taken but not won yet."""
    is_challenge_game = exists().where(
        challenge_games.c.game_id == _taker_game.c.id,
        challenge_games.c.challenge_id == challenges.c.id,
    )
    has_result = exists().where(
        _taker_game.c.player_id == player_id,
        _taker_game.c.deal_id == _sender_game.c.deal_id,
        _taker_game.c.won_at.is_not(None),
        _taker_game.c.mode != "puzzle",
        # The same rule as `_games_of`: on a daily deal, any game counts.
        _sender_game.c.day.is_not(None) | is_challenge_game.correlate_except(challenge_games),
    )
    return (
        select(_sender_game.c.deal_id)
        .join_from(challenges, _sender_game)
        .where(challenges.c.id.in_(takers.groups_of(player_id)))
        .where(_sender_game.c.player_id != player_id, ~has_result)
    )


def _games_of(challenge: Challenge) -> ColumnElement[bool]:
    """Returns a SQL condition for the games that count for a challenge.

    If the challenge is on a daily deal, every game on that deal counts, except puzzles.
    """
    own = select(challenge_games.c.game_id).filter_by(challenge_id=challenge.id)
    on_its_deal = (games.c.deal_id == challenge.deal_id) & (games.c.mode != "puzzle")
    if challenge.day:
        return on_its_deal
    return on_its_deal & (games.c.id.in_(own) | (games.c.id == challenge.game_id))


def view_of_challenge(
    conn: Connection, challenge: Challenge, player_id: int | None
) -> ChallengeView:
    """Builds the API's view. The sender sees every taker's score; a taker sees no other taker's."""
    shown = [
        member
        for member in takers.members(conn, challenge.id)
        if player_id in (member.player_id, challenge.sender_id)
        and member.player_id != challenge.sender_id
    ]
    by_shown = games.c.player_id.in_([member.player_id for member in shown])
    wins = _first_wins(conn, challenge, by_shown | (games.c.id == challenge.game_id))

    def score(owner_id: int, name: str) -> Score:
        win = dict(wins.get(owner_id, {}))
        is_you = owner_id == player_id
        return Score(name=name, is_you=is_you, game=win.get("public_id") if is_you else None, **win)

    scores = [score(member.player_id, member.name) for member in shown]
    return ChallengeView(
        code=challenge.code,
        variant=challenge.variant,
        passes=challenge.passes or None,
        level=challenge.level,
        date=challenge.day,
        par=challenge.par,
        sender=score(challenge.sender_id, challenge.sender),
        takers=sorted(scores, key=lambda each: (each.moves is None, each.assisted, each.moves)),
    )


def _first_wins(
    conn: Connection, challenge: Challenge, which: ColumnElement[bool]
) -> dict[int, RowMapping]:
    """Returns each player's first win among the matching games, keyed by player id."""
    query = (
        select(*games.c["player_id", "public_id", "moves", "played_ms"], ASSISTED.label("assisted"))
        .where(_games_of(challenge), games.c.won_at.is_not(None), which)
        .order_by(games.c.won_at.desc(), games.c.id.desc())
    )
    # The rows are newest first, so each player's earliest win overwrites the later ones.
    return {row["player_id"]: row for row in conn.execute(query).mappings()}


def export_player(conn: Connection, player_id: int) -> dict[str, object]:
    return {
        "challenges": [
            {"code": each.code, "variant": each.variant, "sent": each.sender_id == player_id}
            for each in challenges_of(conn, player_id, limit=None)
        ]
    }
