"""Creates games *in hand*: games that a browser prefetches for offline play.

A `Recipe` is a kind of practice deal, and its *shelf* is the pool of ready-made deals of that kind.
However many games are asked for, one query finds their deals and one statement inserts them.
"""

from collections.abc import Collection, Mapping, Sequence
from datetime import date
from functools import partial
from typing import Any

from sqlalchemy import Connection, Row, exists, insert, select, union, update

from app.clock import Clock
from app.daily.tables import dailies
from app.deals.recipes import Recipe
from app.deals.service import DealStore, newest_on_shelf
from app.deals.tables import deals
from app.games.service import new_game_row
from app.games.tables import games

MOST_IN_HAND = 30  # for each recipe, across all of a player's devices


class Hand:
    def __init__(self, clock: Clock, store: DealStore) -> None:
        self._clock = clock
        self._store = store

    def deal(
        self,
        conn: Connection,
        player_id: int,
        practice: Mapping[Recipe, int],
        daily_variants: Collection[str] = (),
        day: date | None = None,
    ) -> list[str]:
        """Creates prefetched games for a locked player, and returns their public ids.

        `practice` says how many games of each recipe are wanted; fewer are returned if the shelf
        runs short. For a daily that the player already has games on, those games are returned
        instead.
        """
        now = self._clock()
        rows = _find_deals(conn, player_id, practice, daily_variants, day)
        daily_rows = [row for row in rows if row.shelf is None]
        attempts = [row.public_id for row in daily_rows if row.public_id and not row.replaced_by]
        new_row = partial(new_game_row, player_id, now=now, in_hand=True)
        # `Attempts.begin` changes the mode to practice if the first step comes too late.
        new = [new_row(row.id, mode="daily", day=day) for row in daily_rows if not row.public_id]
        reissued: list[str] = []
        for recipe, count in practice.items():
            on_shelf = [row for row in rows if row.shelf == recipe.shelf]
            held = [row.public_id for row in on_shelf if row.in_hand]
            unplayed = [row.id for row in on_shelf if not row.public_id]
            room = max(MOST_IN_HAND - len(held), 0)
            taken = unplayed[: min(count, room)]
            new += [new_row(deal_id, mode="practice", day=None) for deal_id in taken]
            self._store.note_stock(recipe, len(unplayed) - len(taken))
            # Over the limit, reissue the oldest games: the device that fetched them may be gone.
            reissued += held[: max(count - room, 0)]
        if new:
            conn.execute(insert(games).values(new))
        if reissued:
            to_renew = games.c.public_id.in_(reissued)
            conn.execute(update(games).where(to_renew).values(updated_at=now))
        return [*attempts, *reissued, *(game["public_id"] for game in new)]


def _find_deals(
    conn: Connection,
    player_id: int,
    practice: Mapping[Recipe, int],
    daily_variants: Collection[str],
    day: date | None,
) -> Sequence[Row[Any]]:
    """Returns the dailies, each recipe's newest unplayed deals, and the practice deals in hand.

    Deals are outer-joined to the player's games, so `public_id` is null for an unplayed deal. The
    least recently updated games come first.
    """
    is_own = (games.c.player_id == player_id) & (games.c.deal_id == deals.c.id)
    unplayed = [
        newest_on_shelf(recipe, count).where(~exists().where(is_own)).subquery()
        for recipe, count in practice.items()
    ]
    wanted = union(
        select(dailies.c.deal_id).filter_by(day=day).where(dailies.c.variant.in_(daily_variants)),
        select(games.c.deal_id).filter_by(player_id=player_id, in_hand=True, day=None),
        *map(select, unplayed),
    )
    query = (
        select(*deals.c["id", "shelf"], *games.c["public_id", "in_hand", "replaced_by"])
        .outerjoin_from(deals, games, is_own)
        .where(deals.c.id.in_(wanted))
        .order_by(games.c.updated_at, games.c.id, deals.c.id)
    )
    return conn.execute(query).all()
