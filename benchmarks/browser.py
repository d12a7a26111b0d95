"""How the table feels on a slow phone: a quarter of the CPU, and 150 ms of latency."""

import time
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from playwright.sync_api import Browser, CDPSession, Page

from app.engine.deal import Deal
from app.engine.position import start
from app.engine.variants import HEART, PYRAMID
from app.languages import languages
from app.solver.solve import solve
from benchmarks.figures import percentile, report
from benchmarks.live_site import chromium, empty_database, live_site, until_idle
from benchmarks.solver import shuffles

CPU_SLOWDOWN = 4
LATENCY_MS = 150
BURSTS = 28  # half in each game, which is as many as three passes hold
TURNS_IN_A_BURST = 5
BURST_GAP_SECONDS = 0.1
FINGER_DOWN_SECONDS = 0.04
PAUSE_MS = 300
SLOW_GAME_STEPS = 60
SLOW_GAP_SECONDS = 2
OFFLINE_VISITS = 10
NEXT_DEALS = 8
DEAL_SECONDS = 1.2
CASCADE_SECONDS = 4.5


class FirstVisit(NamedTuple):
    """Bytes, headers included."""

    in_all: float
    before_play: float


class Phone:
    """A new browser profile, at the table of a new game."""

    def __init__(self, browser: Browser, site: str, deal: Deal, language: str = "en") -> None:
        context = browser.new_context(
            viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True, locale=language
        )
        body = {"variant": deal.variant.name, "deal": str(deal)}
        game = context.request.post(f"{site}/api/v1/games", data=body).json()
        self.page: Page = context.new_page()
        self.page.add_init_script(path=Path(__file__).with_name("browser_probe.js"))
        self._cdp: CDPSession = context.new_cdp_session(self.page)
        self._cdp.send("Emulation.setCPUThrottlingRate", {"rate": CPU_SLOWDOWN})
        self._cdp.send("Network.enable")
        unlimited = {"downloadThroughput": -1, "uploadThroughput": -1}
        self._cdp.send(
            "Network.emulateNetworkConditions",
            {"offline": False, "latency": LATENCY_MS, **unlimited},
        )
        urls: dict[str, str] = {}
        loaded: list[dict[str, Any]] = []
        self._cdp.on(
            "Network.requestWillBeSent",
            lambda sent: urls.update({sent["requestId"]: sent["request"]["url"]}),
        )
        self._cdp.on("Network.loadingFinished", lambda done: loaded.append(done))
        self.page.goto(f"{site}/play/{game['id']}", wait_until="networkidle")
        # The service worker's own downloads come after the table can be played, and are left out.
        early = self.page.evaluate("probe.loadedBeforePlay()")
        sizes = [(urls[done["requestId"]], done["encodedDataLength"]) for done in loaded]
        self.first_visit = FirstVisit(
            in_all=sum(size for _, size in sizes),
            before_play=sum(size for url, size in sizes if url in early),
        )
        self._centres = self.page.evaluate("probe.centres()")

    def go_to_bare_page(self) -> None:
        """Swaps the table for one box that moves on a tap: the least that any page can do."""
        self.page.goto(Path(__file__).with_name("bare_page.html").as_uri())

    def tap(self, place: str) -> None:
        down = {"type": "touchStart", "touchPoints": [self._centres[place]]}
        self._cdp.send("Input.dispatchTouchEvent", down)
        time.sleep(FINGER_DOWN_SECONDS)
        self._cdp.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def rest(self) -> None:
        self.page.wait_for_timeout(PAUSE_MS)

    def wait_until(self, condition: str) -> None:
        while not self.page.evaluate(condition):
            self.rest()

    def take_delays(self, expected: int) -> list[float]:
        delays: list[float] = self.page.evaluate("probe.delays.splice(0)")
        if len(delays) != expected:
            raise SystemExit(f"{expected} taps should have moved cards, but {len(delays)} did.")
        return delays

    def frames(self, motion: str) -> list[float]:
        times: list[float] = self.page.evaluate("motion => probe.frames[motion]", motion)
        return times

    def leave(self) -> float:
        """The layout shift of the whole visit."""
        shift: float = self.page.evaluate("probe.layoutShift")
        self.page.context.close()
        return shift


def play(phone: Phone, deal: Deal) -> Iterator[str]:
    """Plays to a win, and yields after each step."""
    for step in map(str, solve(start(deal)) or ()):
        for place in ["deck"] if step in ("turn", "recycle") else step.split("+"):
            phone.tap(place)
        yield step


def play_to_a_win(phone: Phone, deal: Deal) -> list[float]:
    steps = 0
    for _ in play(phone, deal):
        phone.rest()
        steps += 1
    return phone.take_delays(steps)


def next_deals(phone: Phone, deal: Deal) -> list[float]:
    """From each tap on New game to the first frame in which the new cards move.

    Back returns to the won game each time, so one win is enough.
    """
    for _ in play(phone, deal):
        pass
    time.sleep(CASCADE_SECONDS)  # a question to the page would compete with its frames
    delays = []
    for _ in range(NEXT_DEALS):
        phone.wait_until("probe.hasGameInHand()")
        phone.page.locator("#won-panel").get_by_role("button", name="New game").tap()
        time.sleep(DEAL_SECONDS)
        phone.wait_until("probe.dealDelays.length > 0")
        delays.append(phone.page.evaluate("probe.dealDelays.pop()"))
        phone.rest()
        phone.page.go_back()
    return delays


def requests_of_a_slow_game(phone: Phone, deal: Deal) -> int:
    phone.wait_until("probe.hasStoredPages()")
    asked: list[str] = []
    phone.page.on("request", lambda request: asked.append(request.url))
    began = time.monotonic()
    steps = 0
    for steps, _ in enumerate(islice(play(phone, deal), SLOW_GAME_STEPS), start=1):
        phone.page.wait_for_timeout((began + steps * SLOW_GAP_SECONDS - time.monotonic()) * 1000)
    if steps < SLOW_GAME_STEPS:
        raise SystemExit(f"The game was won in only {steps} steps.")
    phone.page.wait_for_selector('[data-saved="true"]')
    return len(asked)


def visits_with_no_server(phone: Phone) -> list[float]:
    """From the start of each visit to the first frame after the one that paints the cards."""
    table = phone.page.url
    times = []
    for _ in range(OFFLINE_VISITS):
        phone.page.goto("about:blank")
        phone.page.goto(table)
        times.append(phone.page.evaluate("probe.drawn"))
    return times


def faces_turned_with_no_server(phone: Phone) -> int:
    faces = set()
    for _ in range(TURNS_IN_A_BURST):
        phone.tap("deck")
        phone.rest()
        faces.add(phone.page.get_attribute('[data-place="w"]', "aria-label"))
    return len(faces)


def turn_in_bursts(phone: Phone, bursts: int) -> list[list[float]]:
    delays = []
    for _ in range(bursts):
        began = time.monotonic()
        for turn in range(TURNS_IN_A_BURST):
            time.sleep(max(0, began + turn * BURST_GAP_SECONDS - time.monotonic()))
            phone.tap("deck")
        phone.rest()
        delays.append(phone.take_delays(TURNS_IN_A_BURST))
    return delays


def first_visit(browser: Browser, site: str, deals: list[Deal], language: str) -> FirstVisit:
    sizes = []
    for deal in deals:
        phone = Phone(browser, site, deal, language)
        sizes.append(phone.first_visit)
        phone.leave()
    return FirstVisit(*map(max, zip(*sizes, strict=True)))


def main() -> None:
    candidates = (shuffles(variant, variant.default_passes, 20) for variant in (PYRAMID, HEART))
    deals = [next(deal for deal in each if solve(start(deal))) for each in candidates]
    steps: list[float] = []
    bursts: list[list[float]] = []
    shifts: list[float] = []
    frames: dict[str, list[float]] = {"deal": [], "cascade": []}
    with empty_database("SQLite") as database_url, chromium() as browser, ExitStack() as server:
        live = server.enter_context(live_site(database_url))
        # A new server first fills its store of deals, on the cores that the browser needs here.
        until_idle(live)
        for deal in deals:
            phone = Phone(browser, live.url, deal)
            steps += play_to_a_win(phone, deal)
            shifts.append(phone.leave())
            phone = Phone(browser, live.url, deal)
            bursts += turn_in_bursts(phone, BURSTS // len(deals))
            shifts.append(phone.leave())
        dealing: list[float] = []
        for deal in deals:
            phone = Phone(browser, live.url, deal)
            dealing += next_deals(phone, deal)
            for motion, times in frames.items():
                times += phone.frames(motion)
            phone.leave()
        sizes = {code: first_visit(browser, live.url, deals, code) for code in languages()}
        phone = Phone(browser, live.url, deals[0])
        phone.go_to_bare_page()
        floor = [delay for burst in turn_in_bursts(phone, BURSTS) for delay in burst]
        phone.page.evaluate("probe.moveBareBox()")
        bare_frames = phone.frames("floor")
        phone.leave()
        longest = max(deals, key=lambda deal: len(solve(start(deal)) or ()))
        phone = Phone(browser, live.url, longest)
        requests = requests_of_a_slow_game(phone, longest)
        # A throttled page keeps a core busy for as long as it is open.
        phone.leave()
        phone = Phone(browser, live.url, deals[1])
        phone.wait_until("probe.hasStoredPages()")
        server.close()
        offline = visits_with_no_server(phone)
        faces = faces_turned_with_no_server(phone)
    floor_p95 = percentile(floor, 0.95)
    report(f"Floor, a bare page with one box: p95 of {len(floor)}", floor_p95, "ms")
    report("Floor: median", percentile(floor, 0.5), "ms")
    report("Tap to first movement: median", percentile(steps, 0.5), "ms")
    taps = {
        "Tap to first movement": steps,
        "Five turns 100 ms apart": [delay for burst in bursts for delay in burst],
        "The fifth of them": [burst[-1] for burst in bursts],
    }
    for name, delays in taps.items():
        p95 = percentile(delays, 0.95)
        report(f"{name}: p95 of {len(delays)}", p95, "ms")
        report(f"{name}: against the floor", p95 / floor_p95, "x", 1.15)
    report("New game, tap to first movement: median", percentile(dealing, 0.5), "ms", 150)
    report(f"New game: worst of {len(dealing)}", max(dealing), "ms")
    report("Floor: median frame", percentile(bare_frames, 0.5), "ms", 20)
    for motion, times in frames.items():
        report(f"The {motion}: median frame of {len(times)}", percentile(times, 0.5), "ms", 20)
    report("Layout shift, worst of four whole visits", max(shifts), "", 0)
    for code, size in sizes.items():
        report(f"First visit to the table, headers included: {code}", size.in_all / 1000, "KB", 200)
        report(
            f"Of that, before the table can be played: {code}", size.before_play / 1000, "KB", 140
        )
    report(f"Requests in {SLOW_GAME_STEPS} steps, {SLOW_GAP_SECONDS} s apart", requests, "", 30)
    report("Repeat visit with no server: median", percentile(offline, 0.5), "ms", 500)
    report(f"Repeat visit with no server: worst of {len(offline)}", max(offline), "ms", 500)
    report("Faces shown by five turns with no server", faces, "", least=TURNS_IN_A_BURST)


if __name__ == "__main__":
    main()
