import re

import pytest

from tests.releases.interface import page_paths
from tests.support.client import PASSWORD, ok
from tests.support.engines import only_sqlite

# Every field that any body has, filled in as a stranger would: with the victim's public name.
FIELDS = {
    "sits_out": True,
    "rounds": 3,
    "strength": "regular",
    "step": "turn",
    "version": 1,
    "at": 0,
    "changes": [{"step": "turn"}],
    "invite": "x",
    "replay_of": "x",
    "variant": "pyramid",
    "name": "Victim",
    "password": PASSWORD,
    "new_password": "a stranger's choice",
    "recovery_code": "AAAA",
    "token": "x",
    "purpose": "reset",
    "email": "victim@example.org",
}


def every_route(player):
    """Method, path and body of each API route and each page."""
    api = player.page("/openapi.json").json()
    for path, operations in api["paths"].items():
        for method, operation in operations.items():
            schema = re.search(r"schemas/([\w-]+)", str(operation.get("requestBody")))
            names = api["components"]["schemas"][schema[1]]["properties"] if schema else None
            yield method, path, names and {name: FIELDS[name] for name in names if name in FIELDS}
    for path in page_paths():
        yield "get", path, None


@pytest.mark.parametrize("stranger_is", ["cookieless", "a guest", "an account"])
@only_sqlite
def test_no_route_leaks_or_changes_another_players_things(site, player, stranger_is):
    player.sign_up("Victim", "the victim's own secret")
    game = player.play(player.daily(), "turn")
    league = ok(player.post("/leagues", json={"name": "Secret club"}))
    [session] = player.read("/sessions")
    ids = {
        "game_id": game["id"],
        "session_id": session["id"],
        "league_id": league["id"],
        "member_id": league["members"][0]["id"],
        # Whoever holds one of these three is invited, so a stranger holds a wrong one.
        "room_code": "x",
        "challenge_code": "x",
        "invite": "x",
        "variant": "pyramid",
        "date": "today",
        "period": "week",
        "result_id": 1,
        "player_id": 1,
    }
    before = player.read("/me/export")
    routes = list(every_route(player))
    assert len(routes) > 45
    for number, (method, path, body) in enumerate(routes):
        stranger = site.visitor()
        stranger.headers["X-Forwarded-For"] = f"203.0.113.{number}"
        if stranger_is == "a guest":
            stranger.patch("/me/settings", json={})
        elif stranger_is == "an account":
            stranger.sign_up(f"Stranger {number}")
        response = stranger.request(method, site.url + path.format(**ids), json=body)
        assert response.status_code < 500, path
        assert response.status_code in (401, 404) or "_id}" not in path, path
        # A page repeats its own address in its link preview.
        answer = response.text.replace(path.format(**ids), "")
        secrets = [game["id"], session["id"], league["invite"], league["name"]]
        # The stranger's own new league has the name that they gave it.
        secrets += ["Victim"] * ((method, path) != ("post", "/api/v1/leagues"))
        assert not [secret for secret in secrets if secret in answer], path
    assert player.read("/me/export") == before
