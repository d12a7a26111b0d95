"""A site whose public address is https, reached without TLS: by a player, or by its proxy."""

import pytest

from tests.support.client import ok, refusal

ADVICE = "cookie needs https, and this visit came over plain http. Go to https://cards.example"


@pytest.fixture
def site(open_site):
    return open_site(public_url="https://cards.example", trusted_proxies="192.0.2.1")


def test_a_visit_over_plain_http_is_told_that_the_cookie_needs_https(site, player):
    # Like a browser, the jar sends no Secure cookie over http.
    game = player.start()
    assert ADVICE in refusal(player.act(game, "steps", step="turn"), 404, "not_found")
    assert ADVICE in refusal(player.get("/sessions"), 401, "not_signed_in")
    assert ADVICE in player.page(f"/play/{game['id']}").text

    player.headers["Origin"] = site.url
    assert ADVICE in refusal(player.post("/games", json={"variant": "heart"}), 403, "not_allowed")
    assert site.count("players") == 1
    assert ok(player.page("/healthz")) == {"status": "ok"}
    for path in ("/metrics", "/static/none.js", "/api/v1/none"):
        assert ADVICE not in refusal(player.page(path), 404, "not_found")


def test_a_proxy_that_ends_tls_works_even_if_it_is_untrusted_or_says_nothing(site, player):
    for sign in ({"X-Forwarded-Proto": "https"}, {"Referer": "https://cards.example/"}):
        assert "no such game" in refusal(player.get("/games/none", headers=sign), 404, "not_found")
    game = player.start()
    player.headers["Cookie"] = f"__Host-player={player.cookies['__Host-player']}"
    assert "no such game" in refusal(player.get("/games/none"), 404, "not_found")
    player.headers["Origin"] = "https://cards.example"
    assert player.play(game, "turn")["version"] == 1


def test_a_guest_from_before_https_gets_a_secure_cookie_and_an_account_signs_in_again(open_site):
    before = open_site()
    guest, account = before.visitor(), before.visitor()
    game = guest.start()
    account.sign_up()
    site = open_site(public_url="https://cards.example")
    browser = site.visitor()

    def visit(cookies):
        answer = browser.get("/games", headers={"Cookie": cookies, "X-Forwarded-Proto": "https"})
        return ok(answer), answer.headers.get_list("set-cookie")

    plain = f"player={guest.cookies['player']}"
    visit(plain)  # This answer is lost.
    games, [reissued] = visit(plain)
    assert games == [game]
    assert reissued.startswith("__Host-player=")
    assert reissued.endswith("; Secure")

    games, [dropped] = visit(f"{plain}; {reissued.partition(';')[0]}")
    assert games == [game]
    assert dropped.startswith('player=""')
    assert "Max-Age=0" in dropped

    assert visit(plain) == visit(f"player={account.cookies['player']}") == ([], [])

    for _ in range(2):
        site.clock.advance(days=300)
        site.tidy()
        assert visit(reissued.partition(";")[0])[0] == [game]


@pytest.mark.parametrize(("proxy", "is_secure"), [("127.0.0.1", True), ("192.0.2.1", False)])
def test_with_no_public_address_the_cookie_is_secure_behind_a_trusted_https_proxy(
    open_site, proxy, is_secure
):
    player = open_site(trusted_proxies=proxy).visitor()
    answer = player.patch("/me", json={}, headers={"X-Forwarded-Proto": "https"})
    assert answer.headers["set-cookie"].endswith("; Secure") == is_secure
