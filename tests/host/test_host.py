"""The host's page and routes, reports of names, and void results."""

import re

import pytest

from app.api.host import hosts_router
from tests.support.client import ok, refusal
from tests.support.engines import both_databases
from tests.support.hosts import id_of, make_host, players_command

BOARD = "/daily/pyramid/2026-03-14/leaderboard"
MONTH = "/standings/month/2026-03-14"


@pytest.fixture
def host(site):
    return make_host(site, site.visitor())


def winner(site, name):
    player = site.visitor()
    player.sign_up(name)
    site.win_quickly(player, player.daily())
    return player


def act(host, player, action, **body):
    return host.post(f"/host/players/{id_of(player)}/{action}", json=body or None)


def result_of(player):
    return player.read(BOARD)["you"]["id"]


def listed(reader):
    return [[each["name"] for each in reader.read(path)["entries"]] for path in (BOARD, MONTH)]


@pytest.mark.parametrize("who", ["nobody", "a guest", "a player", "a demoted host", "another site"])
def test_only_a_host_gets_in_or_changes_anything(site, host, who):
    target = winner(site, "Target")
    ok(target.post("/reports", json={"name": "Target"}))
    ids = {"player_id": id_of(target), "result_id": result_of(target)}
    posts = [
        route.path.format(**ids, action=action)
        for route in hosts_router.routes
        for action in {"listing": ("hide", "show"), "results": ("void", "restore")}.get(
            route.path.split("/")[4], [""]
        )
    ]
    assert len(posts) == 6
    pages = ["/host", "/host?name=Tar", f"/host/players/{ids['player_id']}"]
    pages.append(f"/host/results/{ids['result_id']}")
    assert pages[-1] in host.page("/leaderboard/pyramid/today").text
    assert all("Target" in host.page(path, follow_redirects=True).text for path in pages)

    intruder = host if who in ("a demoted host", "another site") else site.visitor()
    if who == "a guest":
        intruder.start()
    elif who == "a player":
        intruder.sign_up("Nosy")
    elif who == "a demoted host":
        players_command(site, "demote", id_of(host))
    before = site.snapshot()
    for path in posts:
        if who == "another site":
            for headers in ({"Sec-Fetch-Site": "cross-site"}, {"Origin": "http://evil.example"}):
                answer = intruder.post(path, json={"name": "Taken over"}, headers=headers)
                refusal(answer, 403, "cross_site")
        else:
            for body in ({"name": "Taken over"}, {"wrong": 1}):
                detail = refusal(intruder.post(path, json=body), 404, "not_found")
                assert detail == "There is nothing at this address."
    for path in pages * (who != "another site"):
        page = intruder.page(path)
        assert (page.status_code, "Target" in page.text) == (404, False)
    assert site.snapshot() == before


def test_hosts_cannot_act_on_hosts_and_a_promotion_cancels_links(site, host, player):
    player.sign_up()
    site.win_quickly(player, player.daily())
    token = players_command(site, "reset-link", id_of(player)).stdout.strip().split("#")[1]
    players_command(site, "promote", id_of(player))
    reset = {"token": token, "new_password": "a stranger's choice"}
    refusal(site.visitor().post("/account/reset", json=reset), 422, "bad_token")
    for subject in (player, host):
        for action in ("listing/hide", "dismiss", f"results/{result_of(player)}/void"):
            refusal(act(host, subject, action), 403, "not_allowed")
        refusal(act(host, subject, "rename", name="Other"), 403, "not_allowed")
    guest = site.visitor()
    guest.start()
    assert "is a guest" in players_command(site, "promote", id_of(guest)).stderr


@both_databases
def test_a_host_sees_activity_but_no_address_and_no_line(site, host):
    target = winner(site, "Target")
    site.query("UPDATE accounts SET email = 'target@example.org'")
    site.clock.advance(days=1)
    for player in (target, target, site.visitor()):
        player.play(player.start(), "turn")
    site.visitor().start()
    overview = host.page("/host").text
    for figure in ("Players: 2 today", "Games: 3 today", "Returning players: 1 today", "Target"):
        assert figure in overview
    assert "Target" not in host.page("/host?name=target@example.org").text

    path = f"/host/players/{id_of(target)}"
    page = host.page(path).text
    assert "Daily Pyramid, 14 March" in page
    assert not re.search(r"example\.org|/watch/|\d\+\d", (overview + page).replace("+00:00", ""))
    site.clock.advance(hours=2)
    assert f"/watch/{result_of(target)}" in host.page(path).text


@both_databases
def test_reports_are_text_limited_merged_by_player_and_hide_nobody(site, host, player):
    target = winner(site, "Ann smells")
    for reporter in (player, player, site.visitor()):
        ok(reporter.post("/reports", json={"name": " ann  SMELLS", "note": "<b>Rude</b>"}))
    assert "2 reports" in host.page("/host").text
    assert players_command(site, "reports").stdout == f"{id_of(target)}\tAnn smells\t2\n"
    assert "&lt;b&gt;Rude" in host.page(f"/host/players/{id_of(target)}").text
    assert listed(player) == [["Ann smells"]] * 2
    assert [each["note"] for each in player.read("/me/export")["reports_made"]] == ["<b>Rude</b>"]

    refusal(player.post("/reports", json={"name": "Brave Otter 42"}), 404, "not_found")
    for note in ("a\0b", "x" * 201):
        assert player.post("/reports", json={"name": "Ann smells", "note": note}).status_code == 422
    statuses = [player.post("/reports", json={"name": "Ann smells"}).status_code for _ in range(10)]
    assert (statuses[0], statuses[-1]) == (204, 429)

    ok(act(host, target, "dismiss"))
    assert "No name is reported." in host.page("/host").text


@both_databases
def test_a_renamed_account_signs_in_with_its_old_name_once_and_is_told(site, host, player):
    player.sign_up("Old Name")
    for name in ("Middle Name", "New Name"):
        ok(act(host, player, "rename", name=name))
    phone = site.visitor()
    refusal(phone.patch("/me", json={"name": "Old Name"}), 409, "name_taken")
    assert ok(phone.sign_in("new name"))["renamed"] is False
    refusal(phone.sign_in("Old Name", "a wrong guess"), 401, "bad_credentials")
    told = ok(phone.sign_in("old name"))
    assert (told["renamed"], told["name"]) == (True, "New Name")
    refusal(phone.sign_in("Old Name"), 401, "bad_credentials")

    players_command(site, "hide", id_of(player))
    log = site.query("SELECT action, detail, taken_by FROM actions ORDER BY id")
    assert log[-2:] == [("rename", "Middle Name → New Name", 1), ("hide", "", None)]


@both_databases
@pytest.mark.parametrize("other_side_won", ["earlier", "later"])
def test_void_outlasts_hiding_and_a_merge_keeps_the_streak_and_blocks_a_second_result(
    site, host, other_side_won
):
    guest, account = site.visitor(), site.visitor()
    won = site.win_quickly(guest, guest.daily())
    result = result_of(guest)
    league = ok(guest.post("/leagues", json={"name": "Us"}))
    for _ in range(2):
        ok(act(host, guest, f"results/{result}/void"))
    for action in ("hide", "show"):
        ok(act(host, guest, f"listing/{action}"))
    site.clock.advance(minutes=1 if other_side_won == "later" else -1)
    account.sign_up()
    site.win_quickly(account, account.daily())
    ok(guest.sign_in(merge=True))
    site.win_quickly(account, account.replay(won))

    assert (listed(account), account.read(BOARD)["total"]) == ([[], []], 0)
    assert account.read(f"/leagues/{league['id']}/week/today")["entries"][0]["wins"] == 0
    assert account.read("/daily/pyramid/today")["result"]["void"]
    assert account.streak() == (1, 1)
    for page in ("/", "/leaderboard/pyramid/today", "/calendar/today"):
        assert re.search(r"<p>Void</p>|this result void", account.page(page).text), page

    refusal(act(host, account, "results/999/restore"), 404, "not_found")
    assert (
        f"{result}\t2026-03-14\tpyramid" in players_command(site, "results", id_of(account)).stdout
    )
    assert players_command(site, "restore", id_of(account), result).exit_code == 0
    assert (listed(account), account.read(BOARD)["total"]) == ([["Ann Lee"]] * 2, 1)


def test_a_void_result_takes_its_months_medal_with_it(site, host):
    player = winner(site, "Gold")
    result = result_of(player)
    site.win_quickly(player, player.daily("heart"))
    uncounted = player.read("/daily/heart/today/leaderboard")["you"]["id"]
    ok(act(host, player, f"results/{uncounted}/void"))
    site.clock.set("2026-04-02T00:00Z")
    site.tidy()
    for action, medals in [("void", 0), ("restore", 1)]:
        ok(act(host, player, f"results/{result}/{action}"))
        assert len(player.read("/me/export")["medals"]) == medals
