"""A script with a cookie jar."""

import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx

PASSWORD = "plum orbit candle"


class Client(httpx.Client):
    def __init__(self, url):
        # Loading the system's certificates would take longer than most tests.
        super().__init__(base_url=f"{url}/api/v1", timeout=60, trust_env=False, verify=False)
        self.origin = url

    def page_data(self, path):
        """The JSON that a page gives its script."""
        [data] = re.findall(r'type="application/json">(.*?)</script>', self.page(path).text)
        return json.loads(data)

    def page(self, path, **options):
        return self.get(self.origin + path, **options)

    def read(self, path, **params):
        return ok(self.get(path, params=params))

    def start(self, variant="pyramid", **fields):
        return ok(self.post("/games", json={"variant": variant, **fields}))

    def daily(self, variant="pyramid", **fields):
        return self.start(variant, mode="daily", **fields)

    def act(self, game, action, **fields):
        return self.post(
            f"/games/{game['id']}/{action}", json={"version": game["version"], **fields}
        )

    def start_deal(self, deal, *steps):
        game = self.start(deal.variant.name, passes=deal.passes, deal=str(deal))
        return self.play_at_once(game, *steps)

    def change(self, game, *changes):
        """One batch. A number stands for an undo to that length."""
        bodies = [{"step" if isinstance(each, str) else "undo_to": each} for each in changes]
        return self.act(game, "changes", changes=bodies)

    def play_at_once(self, game, *steps):
        return ok(self.change(game, *steps)) if steps else game

    def play(self, game, *steps):
        for step in steps:
            game = ok(self.act(game, "steps", step=step))
        return game

    def undo(self, game, **fields):
        return ok(self.act(game, "undo", **fields))

    def hint(self, game):
        return ok(self.act(game, "hint"))

    def rewind(self, game):
        return ok(self.act(game, "rewind"))

    def ask_for_review(self, game):
        return self.post(f"/games/{game['id']}/review")

    def review(self, game):
        while (answer := self.ask_for_review(game)).status_code == 202:
            assert 0 <= answer.json()["done"] < answer.json()["total"]
        return ok(answer)

    def branch(self, game, at):
        return self.post(f"/games/{game['id']}/branch", json={"at": at})

    def replay(self, game):
        return ok(self.post(f"/games/{game['id']}/replay"))

    def sign_up(self, name="Ann Lee", password=PASSWORD):
        return ok(self.post("/account", json={"name": name, "password": password}))

    def sign_in(self, name="Ann Lee", password=PASSWORD, **fields):
        return self.post("/session", json={"name": name, "password": password, **fields})

    def streak(self):
        return tuple(self.read("/me")["streak"].values())

    def reload(self, game):
        return self.read(f"/games/{game['id']}")


def ok(response):
    assert response.is_success, response.text
    return response.json() if response.content else None


def refusal(response, status, code):
    """The problem's detail, once the answer is known to be that problem."""
    assert response.headers["content-type"] == "application/problem+json", response.text
    problem = response.json()
    assert (response.status_code, problem["status"], problem["code"]) == (status, status, code)
    return problem["detail"]


def at_once(*calls):
    """Each call's answer, with all of them released in the same instant."""
    gate = threading.Barrier(len(calls))

    def run(call):
        gate.wait()
        return call()

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(run, calls))
