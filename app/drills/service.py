"""Starts drills, and schedules their repeats. A drill is a puzzle from a player's own mistake.

A drill is *retired* once solved twice in a row. A deal is *at stake* while the player has taken a
challenge on it and has no result yet. Its drills are withheld, as they would help to win it.
"""

from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import (
    BindParameter,
    ColumnElement,
    Connection,
    RowMapping,
    Select,
    case,
    delete,
    select,
    update,
)

from app.calendar import ONE_DAY
from app.challenges.service import deals_at_stake
from app.clock import Clock
from app.db.database import Database
from app.deals.copies import near_copies
from app.deals.recipes import CheckedDeal
from app.deals.service import deal_from_row, store_deal
from app.deals.tables import deals
from app.drills.disguise import Disguise
from app.drills.tables import mistakes
from app.engine.messages import Message
from app.engine.steps import parse_line
from app.engine.variants import VARIANTS, Variant
from app.errors import Code, Problem
from app.games.game import Game
from app.games.help import helping
from app.games.schemas import DrillView, PuzzleView
from app.games.service import last_played
from app.games.tables import games
from app.puzzles.service import add_puzzle
from app.solver.causes import Cause
from app.web.rate_limits import NEW_GAMES, RateLimits

PLAYER_TABLES = (mistakes,)
MOST_KEPT = 200  # mistakes for each player

_DAYS_IF_FAILED = 1
_DAYS_IF_SOLVED = 3
_SOLVES_TO_RETIRE = 2
_NO_DRILL = Message("You have no drill for this game.")


def visible_mistakes(player_id: int | BindParameter[int] | None) -> ColumnElement[bool]:
    """Returns a SQL condition for the player's mistakes, except those on a deal at stake."""
    is_at_stake = mistakes.c.deal_id.in_(deals_at_stake(player_id))
    return (mistakes.c.player_id == player_id) & ~is_at_stake


def is_copy_at_stake(conn: Connection, game: Game) -> bool:
    """Whether the game's deal was typed in, and is a near copy of a deal at stake."""
    others = deals.c.id.in_(deals_at_stake(game.player_id)) & (deals.c.id != game.deal_id)
    return game.typed and bool(near_copies(conn, game.position.deal, others))


def variant_to_drill(
    conn: Connection, player_id: int | None, now: datetime, *, after: Game | None = None
) -> Variant | None:
    """Returns a variant with a due drill: that of `after` if possible, else the most overdue."""
    due = select(mistakes.c.variant).where(visible_mistakes(player_id), mistakes.c.due_at <= now)
    if after:
        due = due.where(mistakes.c.open_game_id.is_distinct_from(after.id))
        due = due.order_by(mistakes.c.variant != after.position.deal.variant.name)
    name = conn.scalar(due.order_by(mistakes.c.due_at).limit(1))
    return VARIANTS[name] if name else None


class Drills:
    def __init__(self, database: Database, clock: Clock, limits: RateLimits) -> None:
        self._database = database
        self._clock = clock
        self._limits = limits

    def next(
        self, player_id: int | None, variant: Variant, cause: Cause | None
    ) -> tuple[Game, bool]:
        """Starts or resumes the player's next drill. Returns its game, and whether that is new.

        This is recorded as help on the deal that the mistake was made on.
        """
        now = self._clock()
        wanted = select(mistakes).where(
            visible_mistakes(player_id),
            mistakes.c.variant == variant.name,
            mistakes.c.due_at.is_not(None),
        )
        if cause:
            wanted = wanted.where(mistakes.c.cause == cause.value)
        # False sorts first: due drills come before the rest, and then started before unstarted.
        in_order = wanted.order_by(
            mistakes.c.due_at > now,
            mistakes.c.open_game_id.is_(None),
            # Solving early does not change `due_at`, so drills not yet due rotate by attempts.
            case((mistakes.c.due_at > now, mistakes.c.attempts), else_=0),
            *mistakes.c["due_at", "id"],
        )
        mistake_id, lost = self._first_available(in_order, now)
        self._limits.enforce(NEW_GAMES, lost.player_id)
        with helping(self._database, lost, now) as conn:
            # Another request may have started or retired it before the player was locked.
            row = conn.execute(wanted.where(mistakes.c.id == mistake_id)).mappings().first()
            if row is None:
                raise Problem(Code.NOT_FOUND, _NO_DRILL)
            if row["open_game_id"]:
                return last_played(conn, player_id, games.c.id == row["open_game_id"])[0], False
            return _add_attempt(conn, row, now, typed=lost.typed), True

    def _first_available(self, in_order: Select[Any], now: datetime) -> tuple[int, Game]:
        """Returns the id and the game of the first mistake that can be drilled, or raises 404.

        Skips mistakes on copies of a deal at stake, and postpones those that are due by a day.
        """
        while True:
            with self._database.read() as conn:
                row = conn.execute(in_order.limit(1)).first()
                lost = last_played(conn, row.player_id, games.c.id == row.game_id) if row else []
                if not (row and lost):
                    raise Problem(Code.NOT_FOUND, _NO_DRILL)
                if not is_copy_at_stake(conn, lost[0]):
                    return row.id, lost[0]
            if row.due_at <= now:
                postpone = update(mistakes).filter_by(id=row.id, due_at=row.due_at)
                with self._database.write() as conn:
                    conn.execute(postpone.values(due_at=now + ONE_DAY))
            in_order = in_order.where(mistakes.c.id != row.id)


def _add_attempt(conn: Connection, mistake: RowMapping, now: datetime, *, typed: bool) -> Game:
    """Creates a drill's game. Repeats are disguised: mirrored, or with ranks swapped, or both."""
    original = conn.execute(select(deals).filter_by(id=mistake["deal_id"])).mappings().one()
    deal = deal_from_row(original)
    disguise = Disguise.numbered(deal.variant, mistake["attempts"])
    winning_line = disguise.of_line(parse_line(original["winning_line"]))
    checked = CheckedDeal(disguise.of_deal(deal), winning_line, None, None)
    is_disguised = checked.deal != deal
    deal_id = store_deal(conn, checked, now, needs_par=False) if is_disguised else original["id"]
    lead_in = disguise.of_line(parse_line(mistake["lead_in"]))
    puzzle = PuzzleView(drill=DrillView(disguised=is_disguised))
    game = add_puzzle(conn, mistake["player_id"], deal_id, lead_in, puzzle, now, typed=typed)
    conn.execute(update(mistakes).filter_by(id=mistake["id"]).values(open_game_id=game.id))
    return game


def schedule_drill(conn: Connection, game: Game) -> Game:
    """Reschedules or retires a locked player's drill that has just ended.

    Other games, a Replay of a drill, and a solve before the due date leave the schedule unchanged.
    """
    if game.puzzle is None or game.is_open_puzzle or not game.puzzle.get("drill"):
        return game
    mistake = conn.execute(select(mistakes).filter_by(open_game_id=game.id)).first()
    if mistake is None:
        return game
    is_solved = game.puzzle["state"] == "solved"
    ended = update(mistakes).filter_by(id=mistake.id)
    ended = ended.values(open_game_id=None, attempts=mistake.attempts + 1)
    if is_solved and game.updated_at < mistake.due_at:
        conn.execute(ended)
        return game
    solves = mistake.solves_running + 1 if is_solved else 0
    is_retired = solves == _SOLVES_TO_RETIRE
    days = _DAYS_IF_SOLVED if is_solved else _DAYS_IF_FAILED
    due_at = None if is_retired else game.updated_at + timedelta(days=days)
    conn.execute(ended.values(solves_running=solves, due_at=due_at))
    outcome = {"retired": True} if is_retired else {"returns_in_days": days}
    stored = game.puzzle | {"drill": game.puzzle["drill"] | outcome}
    conn.execute(update(games).filter_by(id=game.id).values(puzzle=stored))
    return game._replace(puzzle=stored)


def prune_mistakes(conn: Connection, player_id: int) -> None:
    """Deletes a locked player's mistakes beyond `MOST_KEPT`: retired first, then oldest."""
    own = select(mistakes.c.id).filter_by(player_id=player_id).correlate(None)
    surplus = own.order_by(mistakes.c.due_at.is_(None), mistakes.c.id.desc()).offset(MOST_KEPT)
    conn.execute(delete(mistakes).where(mistakes.c.id.in_(surplus)))


def merge_players(conn: Connection, guest_id: int, account_id: int) -> None:
    conn.execute(update(mistakes).filter_by(player_id=guest_id).values(player_id=account_id))
    prune_mistakes(conn, account_id)


def export_player(conn: Connection, player_id: int) -> dict[str, object]:
    """Returns the mistakes for a data download, without their positions, which would be help."""
    query = (
        select(
            games.c.public_id.label("game"),
            *mistakes.c["variant", "cause", "attempts", "solves_running", "due_at"],
        )
        .join_from(mistakes, games, games.c.id == mistakes.c.game_id)
        .where(visible_mistakes(player_id))
        .order_by(mistakes.c.id)
    )
    return {"drills": [dict(row) for row in conn.execute(query).mappings()]}
