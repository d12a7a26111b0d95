"""No answer and no table grows without end."""

import json
import re
import tracemalloc

from app.accounts import player_data
from app.engine.variants import HEART, PYRAMID
from app.paths import STATIC
from app.players.sessions import open_session
from tests.support.client import ok, refusal
from tests.support.deals import seeded_deal
from tests.support.engines import both_databases


def copy_game(site, times):
    columns = "player_id, deal_id, mode, line, moves, version, status, assisted, played_ms"
    site.query(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < :times) "
        f"INSERT INTO games (public_id, created_at, updated_at, {columns}) "
        f"SELECT 'copy' || i, created_at, updated_at, {columns} FROM games, n",
        times=times,
    )


@both_databases
def test_a_download_of_many_games_is_whole_and_never_all_in_memory(site, player):
    player.start_deal(seeded_deal(HEART), "turn")
    copy_game(site, 1050)
    games = player.read("/me/export")["games"]
    assert len({game["id"] for game in games}) == len(games) == 1051

    tracemalloc.start()
    pieces = player_data.export(site.services.database, 1, site.clock())
    sizes = [len(next(pieces)) for _ in range(3)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert max(sizes) < len(json.dumps(games)) / 10
    assert peak < 2_500_000


def test_new_games_have_a_generous_rate_however_they_are_made(site, player):
    game = player.start_deal(seeded_deal(HEART), "turn")
    site.query("UPDATE rate_counters SET uses = 999 WHERE key LIKE 'games:%'")
    player.start()
    for refused in (
        player.post("/games", json={"variant": "heart"}),
        player.post("/games", json={"variant": "heart", "deal": str(seeded_deal(HEART))}),
        player.post("/games", json={"variant": "heart", "mode": "puzzle", "lesson": "basics"}),
        player.post(f"/games/{game['id']}/replay"),
        player.branch(game, 0),
    ):
        assert "new games" in refusal(refused, 429, "rate_limited")
    assert player.play(player.daily(), "turn")["version"] == 1
    site.clock.advance(hours=1)
    player.start()


@both_databases
def test_a_pasted_deal_goes_a_day_after_it_was_stored_once_nothing_uses_it(site, player):
    leaver = site.visitor()
    kept = [player.start_deal(seeded_deal(PYRAMID)), player.daily(), leaver.start()]
    leaver.hint(leaver.start_deal(seeded_deal(HEART)))
    ok(leaver.request("DELETE", "/account", json={}))
    site.tidy()
    assert site.count("deals") == 4
    site.clock.advance(days=1, seconds=1)
    site.tidy()
    assert site.count("deals") == len(kept)
    assert site.query("SELECT id FROM deals WHERE variant = 'heart'") == []


@both_databases
def test_the_hundred_and_first_sign_in_ends_the_one_unused_for_longest(site, player):
    player.sign_up()
    site.clock.advance(hours=1)
    with site.services.database.write() as conn:
        for _ in range(99):
            open_session(conn, 1, "A program", site.clock())
    newest = site.visitor()
    ok(newest.sign_in())
    assert site.count("sessions") == 100
    assert player.read("/me")["name"] != newest.read("/me")["name"] == "Ann Lee"


def test_styles_that_safari_knows_only_by_prefix_have_it():
    sheets = "".join(sheet.read_text() for sheet in (STATIC / "css").glob("*.css"))
    plain = re.findall(r"\s((?:user-select|text-size-adjust): [^;]+);", sheets)
    assert plain
    assert re.findall(r"-webkit-((?:user-select|text-size-adjust): [^;]+);", sheets) == plain
