"""Starts practice games: on a deal from the store, or on the player's own."""

from sqlalchemy import Connection, bindparam, exists, select, update

from app.clock import Clock
from app.daily.tables import dailies
from app.db.database import Database
from app.deals.copies import near_copies, same_layout
from app.deals.recipes import Recipe
from app.deals.service import DealStore, store_deal
from app.deals.solver_pool import SolverPool
from app.deals.tables import deals
from app.engine.deal import Deal
from app.engine.messages import Counted, Message
from app.errors import Code, Problem
from app.games.game import Game
from app.games.service import add_game, last_played
from app.games.tables import games
from app.players.service import lock_player
from app.web.rate_limits import NEW_GAMES, SOLVER_WORK, RateLimits

MOST_IN_HAND = 30  # of one kind, for all of a player's devices

_HAD = exists().where(games.c.player_id == bindparam("player"), games.c.deal_id == deals.c.id)


class Practice:
    def __init__(
        self,
        database: Database,
        clock: Clock,
        store: DealStore,
        pool: SolverPool,
        limits: RateLimits,
    ) -> None:
        self._database = database
        self._clock = clock
        self._store = store
        self._pool = pool
        self._limits = limits

    def new_deal(self, player_id: int, recipe: Recipe, *, in_hand: bool) -> Game:
        self._limits.enforce(NEW_GAMES, player_id)
        while True:
            with self._database.write() as conn:
                lock_player(conn, player_id)
                if in_hand and (held := self._lend_again(conn, player_id, recipe)):
                    return held
                deal_id = self._store.pick(conn, recipe, _HAD, player=player_id)
                if deal_id is not None:
                    return add_game(conn, player_id, deal_id, self._clock(), in_hand=in_hand)
            self._limits.enforce(SOLVER_WORK, player_id)
            self._store.add(recipe, self._pool, player_id)

    def own_deal(self, player_id: int, deal: Deal) -> Game:
        self._limits.enforce(NEW_GAMES, player_id)
        self._limits.enforce(SOLVER_WORK, player_id)
        with self._database.read() as conn:
            if self._looks_sealed(conn, player_id, deal):
                detail = Message("That is too like a daily deal or a race that is still sealed.")
                raise Problem(Code.SEALED, detail)
        checked = self._pool.check(deal, player_id)
        if checked is None:
            raise Problem(Code.UNWINNABLE, _unwinnable(deal.passes))
        with self._database.write() as conn:
            lock_player(conn, player_id)
            now = self._clock()
            game = add_game(conn, player_id, store_deal(conn, checked, now), now, typed=True)
        self._store.needs_work.set()
        return game

    def _looks_sealed(self, conn: Connection, player_id: int, deal: Deal) -> bool:
        """Only the sealed deals that the player could have seen are compared card by card."""
        is_sealed = deals.c.sealed_until > self._clock()
        if conn.scalar(select(exists().where(is_sealed, same_layout(deal)))):
            return True
        is_daily = exists().where(dailies.c.deal_id == deals.c.id)
        is_own = exists().where(games.c.player_id == player_id, games.c.deal_id == deals.c.id)
        return bool(near_copies(conn, deal, is_sealed & (is_daily | is_own)))

    def _lend_again(self, conn: Connection, player_id: int, recipe: Recipe) -> Game | None:
        """Past the limit, the game that was handed out longest ago. Its device may be gone."""
        of_its_kind = deals.c.shelf == recipe.shelf
        held = last_played(conn, player_id, of_its_kind, limit=MOST_IN_HAND, in_hand=True)
        if len(held) < MOST_IN_HAND:
            return None
        conn.execute(update(games).filter_by(id=held[-1].id).values(updated_at=self._clock()))
        return held[-1]


def _unwinnable(passes: int | None) -> Message:
    if passes is None:
        return Message("That deal cannot be won, however it is played.")
    return Counted(
        "That deal cannot be won in one pass, however it is played.",
        "That deal cannot be won in {count} passes, however it is played.",
        count=passes,
    )
