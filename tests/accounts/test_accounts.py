from functools import partial
from unittest import mock

import pytest
from argon2 import PasswordHasher

from app.accounts.throttle import FREE_GUESSES, GUESSES_BEFORE_IP_THROTTLE
from tests.support.client import PASSWORD, at_once, ok, refusal
from tests.support.engines import both_databases


def from_address(site, number):
    visitor = site.visitor()
    visitor.headers["X-Forwarded-For"] = f"203.0.113.{number}"
    return visitor


def test_signing_up_keeps_the_guests_games_and_renews_the_cookie(site, player):
    game = player.play(player.start(), "turn")
    old_cookie = {"Cookie": f"player={player.cookies['player']}"}
    response = player.post("/account", json={"name": " Ann  Lee ", "password": PASSWORD})
    me = response.json()
    assert (response.status_code, me["name"], me["guest"]) == (201, "Ann Lee", False)
    assert player.reload(game) == game
    assert site.visitor().get("/me", headers=old_cookie).json()["name"] is None
    stored = str(site.snapshot())
    assert "$argon2id$v=19$m=19456,t=2,p=1$" in stored
    assert PASSWORD not in stored
    assert me["recovery_code"] not in stored


def test_a_copied_name_is_refused_with_the_reason(site):
    """Scenario: a name copies another in different case or look-alike letters."""
    for name in ("Bill Moe", "ALICE", "Kai", "Straße"):
        site.visitor().sign_up(name)
    for name, reason in [
        ("bILL mOE", "is taken"),
        ("STRASSE", "is taken"),
        ("BiII Moe", "too similar"),
        ("Вill Мое", "too similar"),
        ("Bill M0e", "too similar"),
        ("bill rnoe", "too similar"),
        ("Аlice", "too similar"),
    ]:
        response = site.visitor().post("/account", json={"name": name, "password": PASSWORD})
        assert reason in refusal(response, 409, "name_taken"), name
        assert response.json()["field"] == "name"
    assert site.count("players") == 4
    site.visitor().sign_up("Kal")


@both_databases
def test_of_ten_who_ask_for_one_name_at_once_one_gets_it(site):
    body = {"name": "Ann", "password": PASSWORD}
    answers = at_once(*(partial(site.visitor().post, "/account", json=body) for _ in range(10)))
    assert sorted(answer.status_code for answer in answers) == [201] + [409] * 9


def test_a_weak_password_is_refused_with_the_reason(player):
    for password, reason in [
        ("short", "8 to 128"),
        ("ab" * 65, "8 to 128"),
        ("Password1", "commonest"),
        ("zzzzzzzzzzz", "commonest"),
        ("e\u0301" * 8, "commonest"),
        ("annabel lee", "your name"),
    ]:
        response = player.post("/account", json={"name": "Annabel Lee", "password": password})
        assert reason in refusal(response, 422, "bad_request")
        assert response.json()["field"] == "password"
        assert password not in response.text


@both_databases
def test_sign_in_takes_the_name_and_password_as_another_keyboard_types_them(site, player):
    player.sign_up("José", "crème brûlée \x00 🂡")
    other = site.visitor()
    assert (
        ok(other.sign_in(" JOSE\u0301 ", "cre\u0300me bru\u0302le\u0301e \x00 🂡"))["name"] == "José"
    )


@both_databases
def test_a_wrong_sign_in_does_not_say_which_half_was_wrong(site, player):
    player.sign_up()
    ok(site.visitor().patch("/me", json={"name": "Only A Guest"}))
    tries = [("Ann Lee", "wrong"), ("Nobody", PASSWORD), ("Only A Guest", ""), ("\x00", "")]
    answers = [site.visitor().sign_in(*each) for each in tries]
    refusal(answers[0], 401, "bad_credentials")
    assert len({answer.text for answer in answers}) == 1


@both_databases
def test_waits_grow_after_five_wrong_passwords_at_that_address_only(site, player):
    player.sign_up()
    guesser = from_address(site, 1)
    answers = at_once(*[partial(guesser.sign_in, "ann lee", "wrong")] * 8)
    assert [answer.status_code for answer in answers].count(401) == FREE_GUESSES
    for wait in (15, 30, 60):
        response = guesser.sign_in()
        refusal(response, 429, "rate_limited")
        assert response.headers["retry-after"] == str(wait)
        site.clock.advance(seconds=wait)
        refusal(guesser.sign_in(password="wrong"), 401, "bad_credentials")
    ok(from_address(site, 2).sign_in())


def test_guessing_from_many_addresses_slows_each_but_locks_nobody_out(site, player):
    player.sign_up()
    for number in range(GUESSES_BEFORE_IP_THROTTLE):
        from_address(site, number).sign_in(password="wrong")
    late_guesser = from_address(site, 100)
    assert [late_guesser.sign_in(password="wrong").status_code for _ in range(2)] == [401, 429]
    ok(from_address(site, 101).sign_in())


def test_signing_out_leaves_nothing_and_spares_a_guest(site, player):
    game = player.start()
    ok(player.delete("/session"))
    assert player.reload(game) == game
    player.sign_up()
    old_cookie = {"Cookie": f"player={player.cookies['player']}"}
    ok(player.delete("/session"))
    assert not player.cookies
    assert player.get("/games", headers=old_cookie).json() == []


@both_databases
def test_other_sign_ins_can_be_seen_and_ended(site, player):
    player.sign_up()
    phone, laptop = site.visitor(), site.visitor()
    phone.headers["User-Agent"] = "Mozilla/5.0 (Linux; Android 15) Chrome/150.0.0.0 Safari/537.36"
    ok(phone.sign_in())
    ok(laptop.sign_in())
    listed = player.read("/sessions")
    assert sorted(each["current"] for each in listed) == [False, False, True]
    [on_phone] = [each for each in listed if each["device"] == "Chrome on Android"]
    ok(player.delete(f"/sessions/{on_phone['id']}"))
    assert [device.read("/me")["name"] for device in (phone, laptop)] == [None, "Ann Lee"]
    ok(player.delete("/sessions"))
    assert [device.read("/me")["name"] for device in (laptop, player)] == [None, "Ann Lee"]


@both_databases
def test_a_new_password_needs_the_old_and_signs_other_devices_out(site, player):
    player.sign_up()
    other = site.visitor()
    ok(other.sign_in())
    change = partial(player.post, "/account/password")
    refusal(
        change(json={"password": "no", "new_password": "a new one here"}), 401, "bad_credentials"
    )
    ok(change(json={"password": PASSWORD, "new_password": "a new one here"}))
    assert [device.read("/me")["name"] for device in (other, player)] == [None, "Ann Lee"]
    assert "Sign in to get back to your games" in other.page("/").text
    refusal(other.sign_in(), 401, "bad_credentials")
    ok(other.sign_in(password="a new one here"))


def test_a_new_name_frees_the_old_and_a_refused_one_keeps_it(site, player):
    player.sign_up()
    site.visitor().sign_up("Taken")
    refusal(player.patch("/me", json={"name": "taken", "password": PASSWORD}), 409, "name_taken")
    refusal(site.visitor().patch("/me", json={"name": "Ann Lee"}), 409, "name_taken")
    refusal(player.patch("/me", json={"name": "Annie"}), 401, "bad_credentials")
    for name in ("ANN LEE", "Annie"):
        assert ok(player.patch("/me", json={"name": name, "password": PASSWORD}))["name"] == name
    ok(site.visitor().sign_in("annie"))
    site.visitor().sign_up("Ann Lee")


def test_a_guests_nickname_becomes_their_accounts_name(player):
    assert ok(player.patch("/me", json={"name": "Ann Lee"}))["guest"]
    assert not player.sign_up("Ann Lee")["guest"]


@both_databases
def test_the_download_holds_the_players_data_and_no_secret(site, player):
    player.sign_up()
    site.win_quickly(player, player.daily("heart"))
    sealed = player.daily()
    player.hint(sealed)
    response = player.get("/me/export")
    data = response.json()
    assert "attachment" in response.headers["content-disposition"]
    assert (data["player"]["name"], len(data["games"]), len(data["daily_results"])) == (
        "Ann Lee",
        2,
        1,
    )
    assert data["games"][0]["first_help_at"]
    assert "argon2" not in response.text
    assert [card for card in data["games"][0]["deck"]["cards"] if card] == [sealed["deck"]["top"]]


@both_databases
@pytest.mark.parametrize("is_guest", [False, True])
def test_deleting_leaves_only_a_nameless_result(site, player, is_guest):
    game = player.daily()
    player.hint(game)
    site.win_quickly(player, game)
    if not is_guest:
        player.sign_up()
        refusal(player.request("DELETE", "/account", json={}), 401, "bad_credentials")
    ok(player.request("DELETE", "/account", json={} if is_guest else {"password": PASSWORD}))
    for table in ("players", "accounts", "sessions", "name_shapes", "games", "helps"):
        assert site.count(table) == 0
    ranking = player.read("/daily/pyramid/today/leaderboard")
    assert [(entry["name"], entry["is_you"]) for entry in ranking["entries"]] == [(None, False)]
    assert (ranking["total"], ranking["you"], len(player.cookies)) == (1, None, 0)


def test_another_guests_made_up_name_is_refused_and_ones_own_is_not(site, player):
    name = ok(player.patch("/me", json={}))["name"]
    for copy in (name, name.upper(), name.replace("e", "е").replace("a", "а").replace("o", "о")):
        refusal(site.visitor().patch("/me", json={"name": copy}), 409, "name_taken")
        body = {"name": copy, "password": PASSWORD}
        refusal(site.visitor().post("/account", json=body), 409, "name_taken")
    assert player.sign_up(name)["name"] == name


def test_a_new_guest_is_never_given_a_name_that_has_been_chosen(site, open_site):
    # Both sites draw the same names.
    first = site.visitor()
    chosen = first.sign_up(ok(first.patch("/me", json={}))["name"])["name"]
    assert ok(open_site().visitor().patch("/me", json={}))["name"] != chosen


@both_databases
def test_a_name_is_kept_as_typed_and_signs_in_as_another_keyboard_types_it(site):
    for name, retyped in [
        ("O´Brien", "o'brien"),
        ("D’Arcy", "D'Arcy"),
        ("Ana 👩\u200d💻", "ana 👩💻"),
        ("민준ㅎㅎ", "민준ㅎㅎ"),
    ]:
        assert site.visitor().sign_up(name)["name"] == name
        assert ok(site.visitor().sign_in(retyped))["name"] == name


def test_two_wrong_fields_are_both_named(site, player):
    player.sign_up()
    for client, request, body in [
        (site.visitor(), "POST /account", {"name": "?", "password": "short"}),
        (site.visitor(), "POST /account", {"name": "Ann Lee", "password": "short"}),
        (player, "PATCH /me", {"name": "?", "password": "wrong"}),
        (player, "POST /account/password", {"password": "wrong", "new_password": "short"}),
    ]:
        problem = client.request(*request.split(), json=body).json()
        assert problem["fields"].keys() == body.keys()
        assert problem["fields"][problem["field"]] == problem["detail"]
    body = {"name": "Ann Lee", "recovery_code": "wrong", "new_password": "short"}
    problem = player.post("/account/recover", json=body).json()
    assert problem["fields"].keys() == {"recovery_code", "new_password"}


@both_databases
def test_a_rename_fails_if_the_password_changes_while_it_is_checked(site, player):
    player.sign_up()
    verify = PasswordHasher.verify

    def verify_during_a_change(*arguments):
        site.query("UPDATE accounts SET password_hash = 'a newer one'")
        return verify(*arguments)

    with mock.patch.object(PasswordHasher, "verify", verify_during_a_change):
        answer = player.patch("/me", json={"name": "Annie", "password": PASSWORD})
    assert "just been changed" in refusal(answer, 401, "bad_credentials")
    assert player.read("/me")["name"] == "Ann Lee"
