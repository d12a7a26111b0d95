"""Players who keep winning the daily, each in a thread, while a test does its worst."""

import queue
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import httpx

from tests.support.client import Client


class Crowd:
    """`games` holds each guest's cookies and the last game that the server answered with."""

    def __init__(self, day, line):
        self.games = {}
        self.answers = queue.Queue()
        self._daily = {"variant": "pyramid", "mode": "daily", "date": day}
        self._line = line
        self._unfinished = []
        self._stopping = threading.Event()

    @contextmanager
    def playing(self, url, players=4):
        self._stopping.clear()
        self.answers = queue.Queue()
        with ExitStack() as stack:
            threads = stack.enter_context(ThreadPoolExecutor(players))
            playing = [threads.submit(self._play, url) for _ in range(players)]
            stack.callback(self._stopping.set)
            yield
        for each in playing:
            each.result()

    def wait_for(self, status, count):
        """The next so many answers with that status. Any server error but 503 fails."""
        found = []
        while len(found) < count:
            answer = self.answers.get(timeout=60)
            assert answer.status_code in (200, 201, 409, 503), answer.text
            found += [answer] * (answer.status_code == status)
        return found

    def _play(self, url):
        """Goes on with a game that an earlier server left, and then as guest after guest."""
        with Client(url) as client:
            game = None
            if self._unfinished:
                client.cookies, game = self.games[self._unfinished.pop()]
            try:
                while not self._stopping.is_set():
                    game = self._take_turn(client, game)
            except httpx.TransportError:
                pass
            if game:
                self._unfinished.append(game["id"])

    def _take_turn(self, client, game):
        if game is None or game["status"] == "won":
            client.cookies.clear()
            answer = client.post("/games", json=self._daily)
        else:
            answer = client.act(game, "steps", step=self._line[len(game["line"])])
        if answer.status_code in (200, 201, 409):
            before, game = game, answer.json().get("game", answer.json())
            if before and before["id"] == game["id"]:
                assert game["version"] == before["version"] + 1, "an answered step was lost"
            self.games[game["id"]] = (httpx.Cookies(client.cookies), game)
        self.answers.put(answer)
        return game

    def assert_nothing_is_lost(self, url):
        """Each game is as it was last answered or one step on, and each win has its result."""
        wins = 0
        with Client(url) as client:
            for client.cookies, answered in self.games.values():
                stored = client.reload(answered)
                assert stored["line"][: len(answered["line"])] == answered["line"]
                assert stored["version"] - answered["version"] in (0, 1)
                result = client.read(f"/daily/pyramid/{stored['date']}")["result"]
                assert (result is not None) == (stored["status"] == "won")
                wins += result is not None
            assert client.read(f"/daily/pyramid/{stored['date']}/leaderboard")["total"] == wins > 0
