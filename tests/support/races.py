"""Rooms and races, set up through the API."""

import json

from websockets.sync.client import connect

from tests.support.client import ok


class Room:
    def __init__(self, host, *guests, variant="pyramid", **rules):
        self.code = ok(host.post("/races", json={"variant": variant, **rules}))["code"]
        self.path = f"/races/{self.code}"
        self.players = [host, *guests]
        for guest in guests:
            ok(self.post(guest, "join"))

    @classmethod
    def quick(cls, player, variant="pyramid"):
        """The public room that Race now gives."""
        return cls.joined_by(player, "/races/quick", variant=variant)

    @classmethod
    def joined_by(cls, player, path, **body):
        """The room that this request puts the player in."""
        room = cls.__new__(cls)
        room.code = ok(player.post(path, json=body))["code"]
        room.path = f"/races/{room.code}"
        room.players = [player]
        return room

    def post(self, player, action, **fields):
        return player.post(f"{self.path}/{action}", json=fields or None)

    def add_bots(self, *strengths):
        for strength in strengths:
            ok(self.post(self.players[0], "bots", strength=strength))

    def remove(self, player, index):
        return player.delete(f"{self.path}/members/{self.view()['members'][index]['id']}")

    def sit_out(self, player, sits_out=True):
        return player.patch(f"{self.path}/me", json={"sits_out": sits_out})

    def members(self, field, player=None):
        return [member[field] for member in self.view(player)["members"]]

    def points(self):
        return [(entry["name"], entry["points"]) for entry in self.view()["match"]["entries"]]

    def view(self, player=None):
        return (player or self.players[0]).read(self.path)

    def racers(self, *fields):
        return [tuple(racer[field] for field in fields) for racer in self.view()["racers"]]

    def begin(self, site):
        """Starts a race, lets the countdown pass, and gives each player's game."""
        ok(self.post(self.players[0], "start"))
        site.clock.advance(seconds=5)
        return self.seat_everyone()

    def seat_everyone(self):
        return [ok(self.post(player, "game")) for player in self.players]

    def socket(self, player, **options):
        cookies = "; ".join(f"{name}={value}" for name, value in player.cookies.items())
        url = f"{player.origin.replace('http', 'ws')}/api/v1{self.path}/live"
        headers = {"Cookie": cookies, "Accept-Language": player.headers.get("Accept-Language", "")}
        return connect(url, additional_headers=headers, proxy=None, **options)


def hear(socket, is_awaited=lambda news: True):
    """The next message that fits."""
    while not is_awaited(news := json.loads(socket.recv(timeout=30))):
        pass
    return news


def hear_room(socket, is_awaited=lambda room: True):
    return hear(socket, lambda news: news["type"] == "room" and is_awaited(news["room"]))["room"]


def clear_some(site, player, game, cards):
    """Plays towards the win until that many cards have left the layout."""
    for step in site.winning_line(game["id"])[len(game["line"]) :]:
        if game["layout"].count(None) >= cards:
            break
        game = player.play(game, step)
    return game
