from functools import partial

import pytest
from starlette.middleware.base import BaseHTTPMiddleware

from tests.support.client import at_once, ok, refusal
from tests.support.engines import both_databases, only_sqlite
from tests.support.history import make_history


@only_sqlite
def test_an_https_site_sends_hsts_and_no_site_sends_cors(open_site, player):
    assert "strict-transport-security" not in player.page("/").headers
    visitor = open_site(public_url="https://cards.example").visitor()
    asking = {"Origin": "https://other.example", "Access-Control-Request-Method": "POST"}
    for answer in (visitor.get("/me", headers=asking), visitor.options("/games", headers=asking)):
        assert answer.headers["strict-transport-security"].startswith("max-age=")
        assert not [name for name in answer.headers if name.startswith("access-control")]


@only_sqlite
def test_a_wrong_method_is_told_every_method_of_its_path(player):
    for path, methods in [
        ("/me", "GET, HEAD, PATCH"),
        ("/session", "DELETE, POST"),
        ("/games/any/steps", "POST"),
        (f"{player.origin}/settings", "GET, HEAD"),
    ]:
        answer = player.put(path)
        assert (answer.status_code, answer.headers["allow"]) == (405, methods)


@only_sqlite
def test_the_policy_allows_no_inline_script_and_no_other_host(player):
    for path in ("/", "/docs"):
        directives = player.page(path).headers["content-security-policy"].split("; ")
        sources = {source for directive in directives for source in directive.split()[1:]}
        assert "default-src 'self'" in directives
        assert sources == {"'self'", "'none'", "data:"}


@only_sqlite
def test_a_sign_in_from_another_site_is_refused(site, player):
    player.sign_up()
    victim = site.visitor()
    victim.headers["Sec-Fetch-Site"] = "cross-site"
    refusal(victim.sign_in(), 403, "cross_site")
    assert not victim.cookies


@both_databases
def test_odd_text_and_numbers_in_paths_and_queries_get_no_server_error(player):
    league = ok(player.post("/leagues", json={"name": "Odd"}))["id"]
    player.sign_up()
    for odd in ("%00", "%ED%A0%80", "%FF", "9" * 30, "-1", "true"):
        api = [
            f"/{part}/{odd}" for part in ("games", "races", "challenges", "leagues", "daily/heart")
        ]
        pages = [
            f"/{part}/{odd}" for part in ("play", "review", "race", "challenge", "league/join")
        ]
        pages += [
            f"/league/{league}?date={odd}",
            f"/statistics?offset={odd}",
            f"/calendar?month={odd}",
        ]
        answers = [
            *map(player.get, [*api, f"/games?limit={odd}"]),
            *map(player.page, pages),
            *map(player.delete, [f"/sessions/{odd}", f"/leagues/{league}/members/{odd}"]),
        ]
        assert {answer.status_code for answer in answers} <= {404, 422}, odd


@both_databases
def test_120_steps_at_once_all_succeed_and_none_is_counted_against_a_rate(site, player):
    first = player.daily()
    games = [player.replay(first) for _ in range(120)]
    clients = [site.visitor() for _ in games]
    for client in clients:
        client.cookies = player.cookies
    counters = site.snapshot()["rate_counters"]
    stepped = at_once(
        *(partial(client.play, game, "turn") for client, game in zip(clients, games, strict=True))
    )
    assert {game["version"] for game in stepped} == {1}
    assert site.snapshot()["rate_counters"] == counters


@both_databases
def test_a_rate_is_counted_exactly_across_servers(open_site):
    visitors = [site.visitor() for site in (open_site(), open_site()) for _ in range(10)]

    at_once(*(partial(visitor.patch, "/me/settings", json={}) for visitor in visitors))
    assert open_site().query("SELECT uses FROM rate_counters") == [(20,)]


@pytest.mark.parametrize(
    ("proxies", "counted"), [("127.0.0.1", "203.0.113.7"), ("192.0.2.0/24", "127.0.0.1")]
)
@only_sqlite
def test_only_a_named_proxy_is_believed_and_only_its_own_entry(open_site, proxies, counted):
    site = open_site(trusted_proxies=proxies)
    forwarded = {"X-Forwarded-For": "198.51.100.1, 203.0.113.7"}
    ok(site.visitor().patch("/me/settings", json={}, headers=forwarded))
    assert site.query("SELECT key FROM rate_counters") == [(f"guests:{counted}",)]


@only_sqlite
def test_all_middleware_is_plain_asgi(site):
    layers = [site.app.middleware_stack]
    while inner := getattr(layers[-1], "app", None) or getattr(layers[-1], "_app", None):
        if not hasattr(inner, "__dict__") or inner in layers:
            break
        layers.append(inner)
    assert "PlayerCookie" in [type(layer).__name__ for layer in layers]
    assert not [layer for layer in layers if isinstance(layer, BaseHTTPMiddleware)]


@only_sqlite
def test_no_get_changes_anything(site):
    keys = make_history(site)
    site.visitor().daily("heart")
    before = site.snapshot()
    for cookies in [*keys["cookies"], {}]:
        reader = site.visitor()
        reader.cookies = cookies
        pages = [
            "/",
            "/friends",
            "/statistics",
            "/calendar",
            "/account",
            "/leaderboard/heart/today",
        ]
        pages += [
            f"/{page}/{game['id']}" for game in reader.read("/games") for page in ("play", "review")
        ]
        answers = [*map(reader.get, keys["paths"]), *map(reader.page, pages)]
        assert max(answer.status_code for answer in answers) < 500
    # But for the count of how often data has been downloaded.
    assert site.snapshot() | {"rate_counters": []} == before | {"rate_counters": []}


@only_sqlite
def test_downloads_of_ones_data_are_limited(player):
    player.start()
    for _ in range(20):
        player.read("/me/export")
    refusal(player.get("/me/export"), 429, "rate_limited")
