import re

import pytest

from app import paths
from tests.support.client import refusal
from tests.support.engines import only_sqlite

JSON = {"Content-Type": "application/json"}

pytestmark = only_sqlite


def test_an_unreadable_body_is_refused_in_words(player):
    game = player.start()
    for body, cause in [
        (b"{", "not valid JSON"),
        (b"\xff\xfe{", "JSON"),
        (b"[" * 10_000, "JSON"),
        (b"[]", "must be a JSON object"),
        (b'{"step": "turn"}', '"version" is missing'),
        (b'{"step": "turn", "version": false}', '"version" should be a valid integer'),
        (b'{"step": "turn", "version": NaN}', '"version"'),
        (b'{"step": "turn", "version": 1180591620717411303424}', '"version"'),
        (b'{"step": 21, "version": 0}', '"step" should be a valid string'),
        (b'{"step": "\\ud800", "version": 0}', '"step"'),
        (b'{"step": "\\u0000", "version": 0}', "is not a step"),
        (b'{"step": "turn", "version": 0, "\\ud800": 1}', ""),
    ]:
        response = player.post(f"/games/{game['id']}/steps", content=body, headers=JSON)
        assert cause in refusal(response, 422, "bad_request"), body
    form = player.post("/games", data={"variant": "heart"})
    assert "Content-Type: application/json" in refusal(form, 422, "bad_request")
    assert player.reload(game) == game


@pytest.mark.parametrize("content", [b" " * 16_385, [b" " * 9000] * 2], ids=["whole", "chunked"])
def test_a_body_past_16_kb_is_refused(player, content):
    assert "16 KB" in refusal(
        player.post("/games", content=content, headers=JSON), 413, "too_large"
    )


def test_only_this_site_may_change_anything(open_site):
    site = open_site(public_url="HTTP://Cards.example:80/")
    for headers, status in [
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Origin": site.url}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": site.url}, 200),
        ({"Origin": "http://cards.example"}, 200),
    ]:
        response = site.visitor().patch("/me/settings", json={}, headers=headers)
        assert response.status_code == status, headers
    assert site.count("players") == 3


def test_wrong_addresses_and_methods(player):
    refusal(player.get("/nothing"), 404, "not_found")
    refusal(player.delete("/me"), 405, "method_not_allowed")
    page = player.page("/<b>nothing</b>")
    assert (page.status_code, page.headers["content-type"]) == (404, "text/html; charset=utf-8")
    assert "<b>" not in page.text


def test_a_fault_gets_a_designed_page_or_a_problem_with_the_usual_headers(site, player):
    game = player.start()
    site.query("UPDATE deals SET cards = 'spoilt'")
    page = player.page(f"/play/{game['id']}")
    assert (page.status_code, "We dropped the cards" in page.text) == (500, True)
    assert "default-src 'self'" in page.headers["content-security-policy"]
    refusal(
        site.visitor().get(f"/games/{game['id']}", headers=cookie_of(player)), 500, "internal_error"
    )


def cookie_of(player):
    return {"Cookie": f"player={player.cookies['player']}"}


def test_pages_carry_the_security_headers(player):
    headers = player.page("/").headers
    assert "frame-ancestors 'none'" in headers["content-security-policy"]
    assert (headers["x-content-type-options"], headers["referrer-policy"]) == (
        "nosniff",
        "same-origin",
    )


def test_monitors_may_ask_with_head(player):
    assert [player.head(player.origin + path).status_code for path in ("/", "/healthz")] == [
        200,
        200,
    ]


def test_static_files_are_compressed_and_cached_for_good_under_their_version(player):
    script = re.search(r'src="(/static/(\w+)/js/[^"]+)"', player.page("/").text)
    response = player.page(script[1].replace("home", "site"))
    assert response.headers["content-encoding"] == "gzip"
    assert "immutable" in response.headers["cache-control"]
    assert player.page(script[1].replace(script[2], "0" * 12)).status_code == 404
    assert player.page("/static/js/pages/site.js").headers["cache-control"] == "no-cache"
    assert player.page("/static/%2e%2e/pyproject.toml").status_code == 404


def test_pages_and_long_answers_are_compressed(player):
    for _ in range(3):
        player.start()
    for path in ("/", "/api/v1/games"):
        assert player.page(path).headers["content-encoding"] == "gzip"
        assert "content-encoding" not in player.page(path, headers={"Accept-Encoding": ""}).headers


def test_the_manifest_and_the_link_preview_lead_to_pictures(player):
    icons = [icon["src"] for icon in player.page("/manifest.webmanifest").json()["icons"]]
    preview = re.search(r'og:image" content="([^"]+)"', player.page("/").text)[1]
    for url in [*(player.origin + icon for icon in icons), preview]:
        assert player.get(url).content.startswith((b"\x89PNG", b"\xff\xd8\xff"))


def test_openapi_describes_the_api_alone(player):
    paths = player.page("/openapi.json").json()["paths"]
    assert "/api/v1/games/{game_id}/steps" in paths
    assert all(path.startswith("/api/v1/") or path == "/healthz" for path in paths)


def test_a_month_that_does_not_exist_is_refused_in_words(player):
    page = player.page("/calendar?month=2026-13")
    assert page.status_code == 422
    assert "is not a month. Write one such as 2026-03." in page.text


def test_a_request_repeated_with_its_key_makes_one_room_or_league(site, player):
    player.start()
    for path, body, name in (
        ("/races", {"variant": "heart"}, "code"),
        ("/leagues", {"name": "Club"}, "id"),
    ):
        made = [
            client.post(path, json=body, headers={"Idempotency-Key": key}).json()[name]
            for client, key in ((player, "a"), (player, "a"), (player, "b"), (site.visitor(), "a"))
        ]
        assert (made[0], len(set(made))) == (made[1], 3)


def test_minifying_leaves_every_template_literal_as_it_was(player):
    """The minifier removes spaces from a template literal that is nested in another."""
    for file in paths.STATIC.rglob("*.js"):
        served = player.page(f"/static/{file.relative_to(paths.STATIC).as_posix()}").text
        code = re.sub(r"(?s)/\*.*?\*/|\s// [^\n]*", "", file.read_text())
        assert re.findall(r"\$\{[^}`]*`[^`]* ", code) == [], file.name
        assert served.split("`")[1::2] == code.split("`")[1::2], file.name
