"""Migration 0014. It changes no table, so each test writes rows as 1.1.0 did and runs it again."""

import json

from app.db.migrate import migrate
from tests.support.client import ok
from tests.support.engines import both_databases
from tests.support.puzzles import blunder


def upgrade(site):
    site.query("UPDATE alembic_version SET version_num = '0013'")
    migrate(site.settings.database_url, "0014")


@both_databases
def test_a_failed_puzzle_keeps_its_reason(site, player):
    game = player.start("heart", mode="puzzle")
    failed = player.play(game, blunder(site, game))
    line_before = " ".join(failed["line"][: failed["puzzle"]["why"]["at"]])
    stored = json.dumps(failed["puzzle"] | {"line_before": line_before})
    site.query("UPDATE games SET puzzle = :stored", stored=stored)
    upgrade(site)
    old, new = failed["puzzle"]["why"], player.reload(failed)["puzzle"]["why"]
    for fact in ("kind", "at", "step", "instead", "slots", "missed"):
        assert new[fact] == old[fact]
    assert new["needy"] in new["scenes"][-1]["layout"]
    assert failed["puzzle"]["why"]["text"] not in str(site.query("SELECT puzzle FROM games"))


@both_databases
def test_a_shelved_deal_without_a_par_is_not_dealt_again_and_gets_its_par(site, player):
    game = player.start()
    site.query("UPDATE deals SET par = NULL, par_line = NULL")
    upgrade(site)
    assert site.visitor().start()["layout"] != game["layout"]
    assert not player.replay(game)["typed"]
    site.prove_pars()
    assert player.reload(game)["par"] == game["par"]


@both_databases
def test_a_name_with_a_joiner_still_signs_in(site, player):
    name = "क्\u200dषमा"
    player.sign_up(name)
    site.query("UPDATE players SET name_key = :key", key=name)
    site.query("UPDATE accounts SET recovery_name_key = :key", key=name)
    upgrade(site)
    keys = site.query("SELECT name_key, recovery_name_key FROM players, accounts")
    assert keys == [("क्षमा", "क्षमा")]
    assert ok(site.visitor().sign_in(name))["name"] == name


@both_databases
def test_sound_stays_as_it_was_and_is_on_for_a_newcomer(site):
    silent, loud = site.visitor(), site.visitor()
    ok(silent.patch("/me/settings", json={"theme": "dark"}))
    ok(loud.patch("/me/settings", json={"sound": True}))
    upgrade(site)
    settings = [each.read("/me")["settings"] for each in (silent, loud, site.visitor())]
    assert [each["sound"] for each in settings] == [False, True, True]
    assert settings[0]["theme"] == "dark"
