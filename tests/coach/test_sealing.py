import json

import pytest

from app.engine.steps import count_moves, parse_line
from tests.support.client import refusal
from tests.support.engines import only_sqlite

OTHER_SUIT = str.maketrans("cdhs", "dhsc")
OTHER_RANKS = str.maketrans("67AQ58", "7658AQ")

pytestmark = only_sqlite


@pytest.mark.parametrize("variant", ["pyramid", "heart"])
def test_nothing_gives_away_a_sealed_deals_shortest_line(site, player, variant):
    unwon = player.daily(variant)
    won = site.win_quickly(player, player.replay(unwon))
    practice = player.replay(won)
    deal = site.deal_of(won["id"])
    [(par_line, winning_line)] = site.query("SELECT par_line, winning_line FROM deals")
    assert practice["mode"] == "practice"
    assert count_moves(parse_line(winning_line)) > won["par"]

    for game in (unwon, won, practice):
        refusal(player.ask_for_review(game), 409, "sealed")
        refusal(player.branch(game, 0), 409, "sealed")
        assert "still sealed" in player.page(f"/review/{game['id']}").text

    # The solve page sends its deal here too.
    same_ranks = str(deal).translate(OTHER_SUIT) if variant == "pyramid" else str(deal)
    one_pass = {"passes": 1} if variant == "pyramid" else {}
    for fields in (
        {"deal": str(deal)},
        {"deal": same_ranks, **one_pass},
        {"deal": str(deal).translate(OTHER_RANKS)},
    ):
        refusal(player.post("/games", json={"variant": variant, **fields}), 409, "sealed")

    while practice["status"] != "won":
        hint = player.hint(practice)
        assert not hint["shortest"]
        practice = player.play(practice, hint["step"])
    assert practice["line"] == winning_line.split()

    pages = ["/", "/statistics", f"/play/{unwon['id']}", f"/leaderboard/{variant}/today"]
    for text in [json.dumps(player.read("/me/export")), *(player.page(at).text for at in pages)]:
        words = " ".join(text.translate(str.maketrans('",', "  ")).split())
        assert par_line not in words
        assert str(deal) not in words

    site.clock.set("2026-03-15T02:00Z")
    assert player.review(won)["par_line"] == par_line.split()
