import pytest
from click.testing import CliRunner

from app.cli import main
from tests.support.client import ok
from tests.support.engines import both_databases


@pytest.fixture
def operator(database_url):
    environment = {
        "SOLITAIRE_DATABASE_URL": database_url,
        "SOLITAIRE_PUBLIC_URL": "http://a.example",
    }
    return lambda *words: CliRunner().invoke(main, ["players", *words], env=environment)


def test_a_missing_database_is_named_and_not_made(tmp_path):
    file = tmp_path / "typo.db"
    environment = {"SOLITAIRE_DATABASE_URL": f"sqlite:///{file}"}
    result = CliRunner().invoke(main, ["players", "find", "ann"], env=environment)
    assert (result.exit_code, str(file) in result.stderr, file.exists()) == (1, True, False)


@both_databases
def test_find_and_rename(site, player, operator):
    player.sign_up("Ann 100%")
    site.visitor().sign_up("Bob")
    assert operator("find", "ANN").stdout == "1\tAnn 100%\taccount\tlisted\t-\n"
    assert operator("find", "%").stdout.count("\n") == 1
    assert operator("rename", "1", "Annie").exit_code == 0
    assert player.read("/me")["name"] == "Annie"
    for words, cause in [(("1", "bob"), "is taken"), (("9", "Zed"), "no player 9")]:
        result = operator("rename", *words)
        assert (result.exit_code, cause in result.stderr) == (2, True)


@both_databases
def test_a_hidden_player_leaves_the_leaderboards_and_keeps_their_streak(site, player, operator):
    def totals():
        boards = (player.read(f"/daily/{name}/today/leaderboard") for name in ("pyramid", "heart"))
        return [(board["tried"], board["total"], len(board["entries"])) for board in boards]

    site.win_quickly(player, player.daily())
    for _ in range(2):
        operator("hide", "1")
    site.win_quickly(player, player.daily("heart"))
    assert (totals(), player.streak()) == ([(0, 0, 0)] * 2, (1, 1))
    for _ in range(2):
        operator("show", "1")
    assert totals() == [(1, 1, 1)] * 2
    assert site.query("SELECT tried FROM dailies") == [(1,), (1,)]


@both_databases
def test_a_hidden_guest_stays_hidden_in_an_account(site, player, operator):
    guest = site.visitor()
    for side in (guest, player):
        site.win_quickly(side, side.daily())
    player.sign_up()
    operator("hide", "1")
    ok(guest.sign_in())
    counts = "SELECT tried, players FROM dailies, score_counts"
    assert ("hidden" in operator("find", "ann").stdout, site.query(counts)) == (True, [(0, 0)])
    operator("show", "2")
    assert site.query(counts) == [(1, 1)]


@both_databases
def test_a_reset_link_needs_no_mail_server(site, player, operator):
    player.start()
    assert "is a guest" in operator("reset-link", "1").stderr
    player.sign_up()
    page, token = operator("reset-link", "1").stdout.strip().split("#")
    assert page == "http://a.example/account/reset"
    ok(
        site.visitor().post(
            "/account/reset", json={"token": token, "new_password": "fresh start now"}
        )
    )
    ok(player.sign_in(password="fresh start now"))
