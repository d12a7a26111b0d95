"""A little of everything that the site stores, and everything that its players can read back."""

import httpx

from app.accounts.operator import Operator
from app.engine.variants import HEART
from tests.support.client import ok
from tests.support.deals import seeded_deal
from tests.support.losses import lose, lost_games
from tests.support.puzzles import play_carefully
from tests.support.races import Room


def make_history(site):
    """Gives each player's cookies, with the paths that show their things."""
    member, guest, leaver = (site.visitor() for _ in range(3))
    member.sign_up("Zoë 山田")
    ok(member.patch("/me/settings", json={"theme": "dark", "passes": 1}))
    site.clock.advance(days=-14)  # a month that will have given its medal
    site.win_quickly(member, member.daily())
    site.clock.advance(days=14)
    league = ok(member.post("/leagues", json={"name": "Test league"}))
    for _ in range(2):
        site.clock.advance(days=1, microseconds=1)
        guest.hint(guest.daily())
        wins = [site.win_quickly(player, player.daily()) for player in (member, guest, leaver)]
    member.review(member.start_deal(seeded_deal(HEART), "turn", "turn"))
    guest.play(guest.start("heart"), "turn")
    lose(member, *lost_games(HEART, 1)[0])
    site.analyse_losses()
    member.start("heart", mode="puzzle", source="mistakes")
    for lesson in (None, "covers"):
        play_carefully(site, member, member.start("heart", mode="puzzle", lesson=lesson))
    room = Room(member, guest, site.visitor())
    ok(room.remove(member, 2))
    room.add_bots("regular")
    room.players.pop()
    site.win_quickly(member, room.begin(site)[0])
    challenge = ok(member.post(f"/games/{wins[0]['id']}/challenge"))
    ok(guest.post(f"/challenges/{challenge['code']}/game"))
    practice = site.win_quickly(member, member.start())
    sent = ok(member.post(f"/games/{practice['id']}/challenge"))
    ok(guest.post(f"/challenges/{sent['code']}/game"))
    ok(guest.post("/leagues/join", json={"invite": league["invite"]}))
    quick = Room.quick(guest)
    site.clock.advance(seconds=15)
    site.win_quickly(guest, *quick.seat_everyone())
    ok(guest.patch("/me/settings", json={"timezone": "Asia/Kathmandu", "language": "ja"}))
    ok(guest.post("/reports", json={"name": "Zoë 山田", "note": "A test"}))
    site.clock.advance(hours=2)
    site.tidy()
    site.visitor().sign_in("Zoë 山田", "a wrong guess")
    ok(leaver.request("DELETE", "/account", json={}))
    with site.services.database.write() as conn:
        Operator(conn, site.clock()).reset_link(1, "http://cards.example")
    site.prove_pars()
    paths = [
        "/me",
        "/me/export",
        "/me/stats",
        "/me/ratings",
        "/me/insights",
        "/games",
        "/me/insights",
        "/standings/week/today",
        "/standings/month/2026-02-01",
        "/daily/pyramid/today",
        "/daily/pyramid/today/leaderboard",
        room.path,
        f"/challenges/{challenge['code']}",
        f"/leagues/{league['id']}",
        f"/leagues/{league['id']}/week/today",
        f"/leagues/{league['id']}/winners",
    ]
    return {"cookies": [dict(player.cookies) for player in (member, guest)], "paths": paths}


def read_history(site, keys):
    answers = []
    for cookies in keys["cookies"]:
        player = site.visitor()
        player.cookies = httpx.Cookies(cookies)
        answers.append({path: player.read(path) for path in keys["paths"]})
    return answers
