from app.engine.variants import HEART
from tests.support.deals import seeded_deal
from tests.support.engines import both_databases


@both_databases
def test_records_by_game_and_by_passes_or_level(site, player):
    player.start()  # never begun, so not played
    player.play(player.start(), "turn")
    first = player.start("heart")
    wins = []
    for seconds, detour in ((10, 0), (40, 1)):
        game, last = site.almost_win(player, player.replay(first), detour=detour)
        site.clock.advance(seconds=seconds)
        wins.append(player.play(game, last))
    player.play(first, "turn")
    player.play(player.start("heart", deal=str(seeded_deal(HEART))), "turn")
    pyramid, easy, own = player.read("/me/stats")
    assert (pyramid["passes"], pyramid["played"], pyramid["best_moves"]) == (3, 1, None)
    assert easy == {
        "average_over_par": wins[0]["moves"] + 13.5 - first["par"],
        "wins_at_par": int(wins[0]["moves"] == first["par"]),
        "first_try_wins": 1,
        "wins_by_stars": [1, 0, 1],
        "variant": "heart",
        "passes": None,
        "level": "easy",
        "played": 3,
        "won": 2,
        "win_rate": 2 / 3,
        "best_moves": wins[0]["moves"],
        "average_moves": wins[0]["moves"] + 13.5,
        "best_ms": 10_000,
        "average_ms": 25_000,
    }
    assert (own["level"], own["won"]) == (None, 0)
    assert "0:25" in player.page("/statistics").text
    assert site.visitor().read("/me/stats") == []
