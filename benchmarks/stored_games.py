"""Writes a player's past games straight into the database, as playing them would take too long."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import cycle, islice
from random import Random

from sqlalchemy import insert

from app.db.database import Database
from app.deals.recipes import CheckedDeal
from app.deals.service import store_deal
from app.deals.tables import deals
from app.engine.deal import Deal
from app.engine.position import start
from app.engine.steps import Line
from app.engine.variants import VARIANTS
from app.games.changes import apply_changes
from app.games.game import Move
from app.games.service import add_game, save_game
from app.games.tables import games
from app.solver.plain_player import plain_game
from app.solver.solve import solve

_DIFFERENT_LOSSES = 200


def store_losses(database: Database, player_id: int, count: int) -> None:
    """Games that the plain player has lost, and that wait to be analysed."""
    lost = list(islice(_lost_games(), min(count, _DIFFERENT_LOSSES)))
    now = datetime.now(UTC)
    with database.write() as conn:
        for checked, line in islice(cycle(lost), count):
            game = add_game(conn, player_id, store_deal(conn, checked, now, needs_par=False), now)
            save_game(conn, apply_changes(game, 0, [Move(step) for step in line], now))


def _lost_games() -> Iterator[tuple[CheckedDeal, Line]]:
    """Of each game in turn."""
    rng = Random(1)
    for variant in cycle(VARIANTS.values()):
        while True:
            deal = Deal.shuffled(variant, variant.default_passes, rng)
            line, end = plain_game(deal, rng)
            if not end.is_won and (win := solve(start(deal))):
                yield CheckedDeal(deal, win, None, None), line
                break


def store_scores(database: Database, player_id: int, count: int) -> None:
    """Won games of the last ten weeks, each on its own deal. They have figures, but no lines."""
    rng = Random(2)
    now = datetime.now(UTC)
    deal_rows = [
        {
            "variant": variant.name,
            "passes": variant.default_passes or 0,
            "level": rng.choice(list(variant.levels)),
            "cards": str(Deal.shuffled(variant, variant.default_passes, rng)),
            "layout_key": "",
            "winning_line": "",
            "par": 40,
            "created_at": now,
        }
        for variant in islice(cycle(VARIANTS.values()), count)
    ]
    same = {"player_id": player_id, "mode": "practice", "line": "", "version": 1, "status": "won"}
    with database.write() as conn:
        deal_ids = conn.scalars(insert(deals).returning(deals.c.id), deal_rows).all()
        game_rows = [
            {
                **same,
                **dict.fromkeys(
                    ("created_at", "updated_at", "won_at"),
                    now - timedelta(weeks=10 * (1 - index / count)),
                ),
                "public_id": f"{deal_id:020x}",
                "deal_id": deal_id,
                "moves": rng.randint(40, 60),
                "assisted": False,
                "first_try": rng.random() < 0.5,
                "played_ms": 0,
            }
            for index, deal_id in enumerate(deal_ids)
        ]
        conn.execute(insert(games), game_rows)
