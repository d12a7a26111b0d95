"""Starts practice games, on a ready-made deal or on one that the player has typed in."""

from sqlalchemy import Exists, exists, select

from app.clock import Clock
from app.daily.tables import dailies
from app.db.database import Database
from app.deals.copies import near_copies, same_layout
from app.deals.recipes import Recipe, first_fit
from app.deals.service import NO_DEAL, DealStore, store_deal
from app.deals.tables import deals
from app.engine.deal import Deal
from app.engine.messages import Message
from app.errors import Code, Problem
from app.games.game import Game
from app.games.service import add_game, load_game
from app.games.tables import games
from app.losses.wording import explain_unwinnable
from app.play.hand import Hand
from app.players.service import lock_player
from app.search.service import Searches
from app.web.rate_limits import NEW_GAMES, RateLimits


class Practice:
    def __init__(
        self,
        database: Database,
        clock: Clock,
        store: DealStore,
        searches: Searches,
        limits: RateLimits,
    ) -> None:
        self._database = database
        self._clock = clock
        self._store = store
        self._searches = searches
        self._limits = limits
        self.hand = Hand(clock, store)

    def new_deal(self, player_id: int, recipe: Recipe, *, in_hand: bool) -> Game:
        """Starts a game on a deal that is new to the player, generating one if none is stored.

        With `in_hand`, the game is prefetched for offline play.
        """
        self._limits.enforce(NEW_GAMES, player_id)
        while True:
            with self._database.write() as conn:
                lock_player(conn, player_id)
                if in_hand:
                    if dealt := self.hand.deal(conn, player_id, {recipe: 1}):
                        return load_game(conn, player_id, dealt[0])
                elif deal_id := self._store.pick(conn, recipe, _player_has_game(player_id)):
                    return add_game(conn, player_id, deal_id, self._clock())
            with self._searches.for_player(player_id, NO_DEAL) as pool:
                self._store.add(recipe, pool)

    def own_deal(self, player_id: int, deal: Deal) -> Game:
        """Starts a game on a typed-in deal, unless it is unwinnable or copies a daily or race."""
        self._limits.enforce(NEW_GAMES, player_id)
        failure = Message("That deal could not be checked in time.")
        with self._searches.for_player(player_id, failure) as pool:
            # Comparing deals takes CPU time too, so it shares the search's limits.
            if self._copies_live_deal(player_id, deal):
                detail = Message(
                    "That is too like a daily deal or a race that others are still playing."
                )
                raise Problem(Code.SEALED, detail)
            checked = pool.run(first_fit, [deal], Recipe(deal.variant, deal.passes))
        if checked is None:
            raise Problem(Code.UNWINNABLE, explain_unwinnable(deal))
        with self._database.write() as conn:
            lock_player(conn, player_id)
            now = self._clock()
            game = add_game(conn, player_id, store_deal(conn, checked, now), now, typed=True)
        self._store.needs_work.set()
        return game

    def _copies_live_deal(self, player_id: int, deal: Deal) -> bool:
        """Whether the deal is a copy of a daily or race that is still in progress.

        All of those are checked for the same layout, by an index. The slower search for near copies
        covers only the deals that the player could have seen.
        """
        is_sealed = deals.c.sealed_until > self._clock()
        is_daily = exists().where(dailies.c.deal_id == deals.c.id)
        with self._database.read() as conn:
            if conn.scalar(select(exists().where(is_sealed, same_layout(deal)))):
                return True
            return bool(
                near_copies(conn, deal, is_sealed & (is_daily | _player_has_game(player_id)))
            )


def _player_has_game(player_id: int) -> Exists:
    """Returns a SQL condition that selects the deals on which the player has a game."""
    return exists().where(games.c.player_id == player_id, games.c.deal_id == deals.c.id)
