from app.engine.variants import HEART
from app.web.rate_limits import NEW_GUESTS, SOLVER_WORK
from tests.support.client import ok, refusal
from tests.support.deals import seeded_deal


def test_no_get_makes_a_guest(site, player):
    me = player.read("/me")
    assert (me["name"], me["guest"], me["streak"]) == (None, True, {"current": 0, "best": 0})
    for path in ("/", "/settings", "/leaderboard/pyramid/today", "/api/v1/games"):
        assert player.page(path).status_code == 200
    assert (len(player.cookies), site.count("players")) == (0, 0)


def test_the_cookie_is_guarded_and_stored_only_as_a_hash(site, player):
    cookie = player.patch("/me/settings", json={}).headers["set-cookie"]
    assert cookie.split("; ")[1:] == ["HttpOnly", "Max-Age=34560000", "Path=/", "SameSite=Lax"]
    assert player.cookies["player"] not in str(site.query("SELECT * FROM sessions"))
    assert player.read("/me")["name"]


def test_an_https_site_has_a_secure_cookie(open_site):
    response = (
        open_site(public_url="https://cards.example").visitor().patch("/me/settings", json={})
    )
    assert response.headers["set-cookie"].startswith("__Host-player=")
    assert response.headers["set-cookie"].endswith("; Secure")
    assert "max-age" in response.headers["strict-transport-security"]


def test_use_renews_the_cookie_and_neglect_ends_it(site, player):
    player.start()
    for _ in range(2):
        site.clock.advance(days=399)
        assert "Max-Age=34560000" in player.page("/").headers["set-cookie"]
    site.clock.advance(days=401)
    assert player.read("/me")["name"] is None


def test_an_unknown_cookie_is_replaced(player):
    response = player.patch("/me/settings", json={}, headers={"Cookie": "player=made-up"})
    assert "made-up" not in response.headers["set-cookie"]


def test_a_setting_changes_alone(player):
    defaults = player.read("/me")["settings"]
    ok(player.patch("/me/settings", json={"passes": 1}))
    ok(player.patch("/me/settings", json={"theme": "dark"}))
    refusal(player.patch("/me/settings", json={"sound": False, "level": "x"}), 422, "bad_request")
    assert player.read("/me")["settings"] == defaults | {"passes": 1, "theme": "dark"}


def test_new_guests_are_limited_by_address_and_players_are_not_held_up(site, open_site, player):
    game = player.start()
    site.query(
        "UPDATE rate_counters SET uses = :most WHERE key LIKE 'guests%'", most=NEW_GUESTS.most
    )
    response = site.visitor().patch("/me/settings", json={})
    refusal(response, 429, "rate_limited")
    assert response.headers["retry-after"] == "3600"
    player.play(game, "turn")
    open_site(rate_limits="off").visitor().start()
    site.clock.advance(hours=1)
    site.visitor().start()


def test_searches_are_limited_by_player(site, player):
    request = {"variant": "heart", "deal": str(seeded_deal(HEART, winnable=False))}
    for _ in range(SOLVER_WORK.most):
        refusal(player.post("/games", json=request), 422, "unwinnable")
    refusal(player.post("/games", json=request), 429, "rate_limited")
    refusal(site.visitor().post("/games", json=request), 422, "unwinnable")
