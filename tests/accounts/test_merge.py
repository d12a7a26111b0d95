from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from functools import partial
from itertools import chain
from random import Random

import pytest
from sqlalchemy import event

from app.accounts.player_data import FEATURES
from app.accounts.tables import accounts, link_tokens
from app.db.schema import metadata
from app.players.tables import name_shapes, sessions
from tests.support.client import at_once, ok, refusal
from tests.support.engines import both_databases, only_postgres


def game_ids(player):
    return {game["id"] for game in player.read("/games")}


def board(player, day="today", variant="pyramid"):
    return player.read(f"/daily/{variant}/{day}/leaderboard")


def test_every_table_that_names_a_player_is_merged_exported_and_erased():
    keys = [key for table in metadata.tables.values() for key in table.foreign_keys]
    to_players = [key for key in keys if key.column.table.name == "players"]
    covered = {
        # These identify a player, so a guest's are not carried into the account.
        *(accounts, link_tokens, name_shapes, sessions),
        *(table for feature in FEATURES for table in feature.PLAYER_TABLES),
    }
    assert {key.parent.table for key in to_players} == covered
    assert {key.ondelete for key in to_players} == {"CASCADE", "SET NULL"}


@both_databases
def test_a_guests_days_join_the_accounts(site, player):
    """Scenario: the account won on days 1 to 3, and a guest elsewhere on days 4 and 5."""
    player.sign_up()
    ok(player.patch("/me/settings", json={"theme": "dark"}))
    guest = site.visitor()
    ok(guest.patch("/me/settings", json={"theme": "light", "sound": False}))
    won = []
    for winner in (player, player, player, guest, guest):
        site.clock.advance(days=1)
        won.append(site.win_quickly(winner, winner.daily()))
    me = ok(guest.sign_in())
    assert me == player.read("/me") | {"renamed": False}
    assert (me["streak"]["current"], me["settings"]["theme"], me["settings"]["sound"]) == (
        5,
        "dark",
        True,
    )
    assert game_ids(guest) == game_ids(player) == {game["id"] for game in won}
    for game in won:
        assert [entry["name"] for entry in board(player, game["date"])["entries"]] == ["Ann Lee"]


@pytest.mark.parametrize("seed", [1, 2])
def test_merging_any_two_histories_loses_no_game_and_gives_the_streak_of_their_union(site, seed):
    rng = Random(seed)
    pairs = [(site.visitor(), site.visitor()) for _ in range(6)]
    first_wins = [{} for _ in pairs]
    days = [date(2026, 3, 14) + timedelta(days=count) for count in range(5)]
    for day in days:
        site.clock.set(f"{day}T08:00Z")
        for pair, wins in zip(pairs, first_wins, strict=True):
            for side in rng.sample(pair, rng.randrange(3)):
                site.clock.advance(minutes=1)
                game = side.daily()
                if rng.random() < 0.3:
                    side.hint(game)
                if rng.random() < 0.8:
                    wins.setdefault(day, site.win_quickly(side, game))
    for number, ((account, guest), wins) in enumerate(zip(pairs, first_wins, strict=True)):
        games = game_ids(account) | game_ids(guest)
        account.sign_up(f"Player {'ABCDEF'[number]}")
        ok(guest.sign_in(f"Player {'ABCDEF'[number]}"))
        runs = "".join("x" if day in wins else " " for day in days)
        current = len(runs.removesuffix(" ").rpartition(" ")[2])
        assert account.streak() == (current, max(map(len, runs.split()), default=0))
        assert game_ids(account) == games
        for day, win in wins.items():
            result = account.read(f"/daily/pyramid/{day}")["result"]
            assert (result["game"], result["assisted"]) == (win["id"], win["assisted"])
    for day in days:
        tried = sum(any(g["date"] == str(day) for g in each.read("/games")) for each, _ in pairs)
        ranking = board(pairs[0][0], day)
        won = sum(day in wins for wins in first_wins)
        assert (ranking["tried"], ranking["total"], len(ranking["entries"])) == (tried, won, won)


@pytest.mark.parametrize("helped", ["guest", "account"])
def test_help_on_either_side_marks_the_others_attempt(site, player, helped):
    player.sign_up()
    sides = {"account": player, "guest": site.visitor()}
    attempts = {name: side.daily() for name, side in sides.items()}
    sides[helped].hint(attempts[helped])
    ok(sides["guest"].sign_in())
    assert [player.reload(game)["assisted"] for game in attempts.values()] == [True, True]


@both_databases
@pytest.mark.parametrize("racer", ["guest", "account"])
def test_a_merge_that_races_a_winning_step_loses_nothing(site, racer):
    for number in range(8):
        name = f"Racer {'ABCDEFGH'[number]}"
        account, guest, other_tab = site.visitor(), site.visitor(), site.visitor()
        account.sign_up(name)
        winner, idler = (guest, account) if racer == "guest" else (account, guest)
        site.win_quickly(idler, idler.daily()) if number % 2 else idler.daily()
        game, last = site.almost_win(winner, winner.daily())
        other_tab.cookies = winner.cookies
        other_tab.headers["X-Meant-For"] = winner.read("/me")["identity"]

        def step_during_the_merge(game=game, last=last, tab=other_tab, number=number):
            # Each round spends longer first, to meet the merge at another point.
            for _ in range(number * 2):
                tab.get("/me")
            return tab.act(game, "steps", step=last)

        signed_in, stepped = at_once(partial(guest.sign_in, name), step_during_the_merge)
        ok(signed_in)
        if not stepped.is_success:
            # Never 404, which would tell a browser that the game is gone.
            assert stepped.json()["code"] in ("unavailable", "not_signed_in")
            guest.play(game, last)
        assert account.reload(game)["status"] == "won"
        ranking = board(account)
        assert (ranking["total"], ranking["tried"], len(ranking["entries"])) == (number + 1,) * 3
        assert ranking["you"]
        assert site.query("SELECT tried FROM dailies") == [(number + 1,)]


@only_postgres
def test_a_batch_that_waits_for_a_merge_is_told_to_try_again(site, player):
    player.sign_up()
    guest, other_tab = site.visitor(), site.visitor()
    game = guest.start()
    other_tab.cookies = guest.cookies
    with ThreadPoolExecutor() as threads, site.services.database.write() as conn:
        # The merge stops at this table, with both players and their games locked.
        conn.exec_driver_sql("LOCK TABLE results IN SHARE MODE")
        signed_in = threads.submit(guest.sign_in)
        site.wait_for_blocked_queries(1)
        batch = threads.submit(other_tab.change, game, "turn")
        site.wait_for_blocked_queries(2)
    ok(signed_in.result())
    refusal(batch.result(), 503, "unavailable")
    assert guest.play_at_once(game, "turn")["line"] == ["turn"]


@both_databases
def test_a_guests_open_table_plays_on_after_a_sign_in_whatever_its_game(site, player):
    player.sign_up()
    guest = site.visitor()
    games = [guest.start(), guest.start(in_hand=True), guest.start(mode="puzzle", lesson="basics")]
    identity = guest.read("/me")["identity"]
    ok(guest.sign_in())
    guest.headers["X-Meant-For"] = identity
    for days in (0, 2):
        # By then the cookie is due for renewal.
        site.clock.advance(days=days)
        games = [
            guest.play(game, "turn" if "turn" in game["legal"] else "recycle") for game in games
        ]
    assert [game["version"] for game in games] == [2, 2, 2]


@both_databases
def test_the_statements_of_a_merge_do_not_grow_with_the_games(site):
    statements = []
    event.listen(
        site.services.database.engine, "after_cursor_execute", lambda *_: statements.append(1)
    )
    pairs = [(site.visitor(), site.visitor()) for _ in range(2)]
    for playing in (pairs, pairs[1:], pairs[1:]):
        site.clock.advance(days=1)
        for side in chain(*playing):
            site.win_quickly(side, side.daily("heart"))
    counts = []
    for name, (account, guest) in zip(("Ann Lee", "Bo Yang"), pairs, strict=True):
        account.sign_up(name)
        guest.get("/me")
        statements.clear()
        ok(guest.sign_in(name))
        counts.append(len(statements))
    assert counts[0] == counts[1] > 0


@both_databases
def test_a_merge_that_fails_halfway_leaves_both_sides_as_they_were(site, player):
    player.sign_up()
    guest = site.visitor()
    for side in (guest, player):
        site.win_quickly(side, side.daily())
    before = site.snapshot(without=["rate_counters", "wrong_guesses"])
    # Deleting the guest is the merge's last act, and this row forbids it.
    site.query("CREATE TABLE obstacle (player_id BIGINT REFERENCES players (id))")
    site.query("INSERT INTO obstacle SELECT id FROM players")
    refusal(guest.sign_in(), 500, "internal_error")
    assert site.snapshot(without=["rate_counters", "wrong_guesses"]) == before


@both_databases
def test_on_a_borrowed_phone_the_owners_games_stay_theirs(site, player):
    player.sign_up()
    phone = site.visitor()
    owners = {phone.start()["id"]}
    ok(phone.sign_in(merge=False))
    assert game_ids(phone) == set()
    ok(phone.delete("/session"))
    assert game_ids(phone) == owners
    ok(phone.sign_in(merge=False))
    ok(player.delete("/sessions"))
    assert game_ids(phone) == owners


def test_signing_in_from_one_account_to_another_merges_nothing(site, player):
    site.visitor().sign_up()
    player.sign_up("Someone Else")
    game = player.start()
    ok(player.sign_in())
    assert game_ids(player) == set()
    ok(player.sign_in("Someone Else"))
    assert game_ids(player) == {game["id"]}
