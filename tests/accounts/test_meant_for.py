"""A request that says whom it is meant for acts on nobody else."""

from functools import partial

import pytest

from tests.accounts.test_privacy import every_route
from tests.support.client import PASSWORD, at_once, ok, refusal
from tests.support.engines import both_databases, only_sqlite
from tests.support.races import Room

# These are for anyone, or end a sign-in that has ended already.
NEED_NO_PLAYER = {
    ("get", "/healthz"),
    ("get", "/api/v1/variants/{variant}"),
    ("post", "/api/v1/variants/{variant}/read"),
    ("post", "/api/v1/session"),
    ("delete", "/api/v1/session"),
    *(
        ("post", f"/api/v1/account/{part}")
        for part in ("recover", "link", "verify", "reset-link", "reset", "recovery-code")
    ),
}


def as_its_page(client):
    client.headers["X-Meant-For"] = client.read("/me")["identity"]
    return client


def things_of(site, player):
    won = site.win_quickly(player, player.daily())
    league = ok(player.post("/leagues", json={"name": "A club"}))
    return {
        "game_id": player.play(player.start(), "turn")["id"],
        "session_id": player.read("/sessions")[0]["id"],
        "league_id": league["id"],
        "member_id": league["members"][0]["id"],
        "room_code": Room(player).code,
        "challenge_code": ok(player.post(f"/games/{won['id']}/challenge"))["code"],
        "invite": league["invite"],
        "variant": "pyramid",
        "date": "today",
        "period": "week",
        "result_id": 1,
    }


@pytest.mark.parametrize("now_here", ["nobody", "the phone's owner", "another account"])
@only_sqlite
def test_no_route_acts_for_a_page_whose_sign_in_has_ended(site, player, now_here):
    player.sign_up()
    ids = things_of(site, player)
    phone = site.visitor()
    if now_here == "the phone's owner":
        phone.start()
    identity = ok(phone.sign_in(merge=False))["identity"]
    ok(player.delete("/sessions"))
    if now_here == "another account":
        phone.sign_up("Someone Else")
    phone.headers["X-Meant-For"] = identity
    before = site.snapshot(without=["rate_counters"])
    routes = [route for route in every_route(player) if route[1].startswith(("/api", "/healthz"))]
    assert len(routes) > 45

    for method, path, body in routes:
        if (method, path) not in NEED_NO_PLAYER:
            body = body and {name: ids.get(name, value) for name, value in body.items()}
            answer = phone.request(method, site.url + path.format(**ids), json=body)
            assert answer.status_code == 401, (method, path, answer.text)
            assert answer.json()["reason"] == ("changed" if "account" in now_here else "signed_out")
            assert "set-cookie" not in answer.headers
    assert site.snapshot(without=["rate_counters"]) == before


@only_sqlite
def test_every_page_says_that_the_sign_in_has_ended_and_leads_back(site, player):
    player.sign_up()
    ids = things_of(site, player)
    phone = site.visitor()
    ok(phone.sign_in())
    ok(player.delete("/sessions"))
    pages = ["/friends", "/statistics", "/settings", "/account", "/leaderboard/heart/today"]
    pages += ["/play/{game_id}", "/review/{game_id}", "/league/{league_id}", "/race/{room_code}"]
    pages += ["/challenge/{challenge_code}", "/league/join/{invite}"]
    for path in (page.format(**ids) for page in pages):
        content = phone.page(path).text.partition("<dialog")[0]
        assert "This device was signed out" in content, path
        assert f'href="/account/sign-in?next={path}"' in content, path

    ok(phone.delete("/session"))
    assert 'data-meant-for="guest"' in phone.page("/").text


@only_sqlite
@pytest.mark.parametrize(
    "wanted", ["//a.example", "/\\a.example", "/\t/a.example", "https://a.example"]
)
def test_a_sign_in_never_leads_to_another_site(player, wanted):
    assert 'data-then="/"' in player.page("/account/sign-in", params={"next": wanted}).text


def test_a_request_with_a_password_never_acts_on_a_guest(site, player):
    player.sign_up()
    borrowed, own = site.visitor(), site.visitor()
    game = borrowed.start()
    for device in (borrowed, own):
        ok(device.sign_in(merge=False))
    ok(player.delete("/sessions"))

    for device in (borrowed, own):
        deleting = device.request("DELETE", "/account", json={"password": PASSWORD})
        renaming = device.patch("/me", json={"name": "Annie", "password": PASSWORD})
        for answer in (deleting, renaming):
            assert refusal(answer, 401, "not_signed_in") == "Sign in first."
    assert (site.count("players"), borrowed.reload(game)) == (2, game)


def test_a_guests_page_plays_on_after_a_sign_in_but_leaves_the_account_alone(site, player):
    site.visitor().sign_up()
    game = player.start()
    ok(as_its_page(player).sign_in())

    assert player.undo(player.play(game, "turn"))["version"] == 2
    for identity in (player.headers["X-Meant-For"], "guest"):
        player.headers["X-Meant-For"] = identity
        for answer in (
            player.request("DELETE", "/account", json={}),
            player.patch("/me", json={"anonymous": False}),
            player.post("/account", json={"name": "Annie", "password": PASSWORD}),
            player.get("/me/export"),
            player.delete("/sessions"),
            player.delete("/session"),
        ):
            assert "has changed" in refusal(answer, 401, "not_signed_in")


@both_databases
def test_a_page_learns_that_its_account_was_deleted(site, player):
    player.sign_up()
    ok(as_its_page(player).request("DELETE", "/account", json={"password": PASSWORD}))
    again = player.request("DELETE", "/account", json={"password": PASSWORD})
    assert refusal(again, 401, "not_signed_in") == "This account has been deleted."


@only_sqlite
def test_an_identity_that_cannot_be_read_is_refused(player):
    for identity in ("", "ann", "account:", "account:" + "9" * 30):
        refusal(player.get("/me", headers={"X-Meant-For": identity}), 422, "bad_request")


@both_databases
def test_a_download_at_the_moment_of_deletion_is_whole_or_refused(site):
    for round_ in range(10):
        player = site.visitor()
        player.start()
        tabs = [site.visitor() for _ in range(4)]
        for tab in tabs:
            tab.cookies = player.cookies
        deleted, *downloads = at_once(
            partial(player.request, "DELETE", "/account", json={}),
            *(partial(tab.get, "/me/export") for tab in tabs),
        )
        ok(deleted)
        for download in downloads:
            assert download.status_code in (404, 503) or len(ok(download)["games"]) == 1, round_
