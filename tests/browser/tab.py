"""A browser profile, driven as a player would: by real pointer and key events."""

from pathlib import Path

from playwright.sync_api import expect

from tests.support.client import PASSWORD, Client, ok

HOST = "cards.test"
PHONE = (360, 640)
DESKTOP = (900, 640)
INSPECTOR = Path(__file__).with_name("inspector.js")


class Tab:
    def __init__(
        self,
        browser,
        site,
        *,
        pointer="mouse",
        size=None,
        motion="reduce",
        host=HOST,
        origin=None,
        **options,
    ):
        """On the host `localhost`, as on https, the browser allows a service worker."""
        self.host = host
        self.origin = origin or site.url.replace("127.0.0.1", host)
        width, height = size or (PHONE if pointer == "touch" else DESKTOP)
        context = browser.new_context(
            base_url=self.origin,
            viewport={"width": width, "height": height},
            has_touch=pointer == "touch",
            is_mobile=pointer == "touch",
            **{"locale": "en-GB", "timezone_id": "UTC", "reduced_motion": motion, **options},
        )
        context.add_init_script(path=INSPECTOR)
        self.site = site
        self.api = site.visitor()
        self.pointer = pointer
        self.faults = []
        self.expects_failed_requests = False
        self.expects_failed_sockets = False
        self.page = context.new_page()
        self.cdp = context.new_cdp_session(self.page)
        self.message = self.page.locator("#message")
        self.page.on("console", self._on_console)
        self.page.on("pageerror", self.faults.append)
        self.page.on("request", self._on_request)

    def _on_console(self, message):
        is_expected = self.expects_failed_requests and "Failed to load resource" in message.text
        is_expected |= self.expects_failed_sockets and "WebSocket connection" in message.text
        # A page that closes hears no answer to its last batch, so the next page sends it again.
        is_expected |= "409" in message.text and message.location["url"].endswith("/changes")
        if message.type in ("error", "warning") and not is_expected:
            self.faults.append(message.text)

    def _on_request(self, request):
        if not request.url.removeprefix("blob:").startswith(self.origin):
            self.faults.append(f"asked for {request.url}")

    def visit(self, path):
        """Goes there as the player whom `api` is."""
        cookies = [
            {"name": name, "value": value, "domain": self.host, "path": "/"}
            for name, value in self.api.cookies.items()
        ]
        self.page.context.add_cookies(cookies)
        self.page.goto(path)

    def be_its_own_player(self):
        """Makes `api` the player whom this browser has become."""
        for cookie in self.page.context.cookies():
            self.api.cookies.set(cookie["name"], cookie["value"])

    def cookie_names(self):
        return [cookie["name"] for cookie in self.page.context.cookies()]

    def sit_at(self, game):
        self.visit(f"/play/{game['id']}")
        self.settle()
        return game

    def deal(self, deal, *steps):
        return self.sit_at(self.api.start_deal(deal, *steps))

    def arrive(self, button):
        """Presses a button that leads to a table, and gives that game's id."""
        self.go_to_table(button)
        self.settle()
        return self.game_id

    def go_to_table(self, button):
        """As `arrive`, but it waits for no server."""
        before = self.page.url
        self.press(button)
        self.page.wait_for_url(lambda url: url != before and "/play/" in url)
        self.inspect("atRest")
        return self.game_id

    def choose_deal(self, title, level):
        """Goes as far as the last button of the dialog of levels, and gives it."""
        self.from_menu("Change game or level")
        for choice in (title, level):
            self.press(self.page.get_by_role("radio", name=choice))
        return self.button("Deal")

    def from_menu(self, entry):
        self.press("Menu")
        self.press(entry, within="#menu")

    @property
    def game_id(self):
        return self.page.url.rpartition("/")[2]

    def on_server(self):
        self.settle()
        return self.page.evaluate(
            "id => fetch(`/api/v1/games/${id}`).then(r => r.json())", self.game_id
        )

    def settle(self):
        """Waits until the server has every step and the cards are at rest."""
        # A returning connection sends at once what would wait for its batch.
        self.page.evaluate("dispatchEvent(new Event('online'))")
        expect(self.page.locator("#table")).to_have_attribute("data-saved", "true")
        self.inspect("atRest")

    def inspect(self, question, *arguments):
        return self.page.evaluate(
            "([name, rest]) => inspector[name](...rest)", [question, arguments]
        )

    def place(self, place):
        return self.page.locator(f'[data-place="{place}"]')

    def count(self, name):
        return self.page.locator(f'[data-count="{name}"]').first

    def button(self, name, within="body"):
        scope = self.page.locator(within)
        options = {"name": name, "exact": True}
        return (
            scope.get_by_role("button", **options).or_(scope.get_by_role("link", **options)).first
        )

    def press(self, name, within="body"):
        button = self.button(name, within) if isinstance(name, str) else name
        if self.pointer == "touch":
            button.tap()
        else:
            button.click()

    def fill(self, button, **fields):
        """Fills in the form that has this button, by its labels, and presses it."""
        form = self.page.locator("form").filter(has=self.page.get_by_role("button", name=button))
        for label, text in fields.items():
            form.get_by_label(label.replace("_", " "), exact=True).fill(text)
        self.press(button)

    def sign_in(self):
        self.fill("Sign in", Name="Ann Lee", Password=PASSWORD)

    def unfold(self, summary):
        self.page.locator("summary", has_text=summary).click()

    def lose_next_answer(self, path, method="POST"):
        """Delivers the next such request, and loses its answer with any cookie in it."""
        self.expects_failed_requests = True
        lost = []

        def deliver(route):
            request = route.request
            if lost or request.method != method:
                route.fallback()
                return
            with Client(self.site.url) as courier:
                url = request.url.replace(self.host, "127.0.0.1")
                courier.headers["Sec-Fetch-Site"] = "same-origin"
                courier.cookies = {c["name"]: c["value"] for c in self.page.context.cookies()}
                lost.append(
                    ok(
                        courier.request(
                            method, url, headers=request.headers, content=request.post_data
                        )
                    )
                )
            route.abort()

        self.page.route(f"**/api/v1{path}", deliver)

    def point_on(self, place):
        """A point at which a finger would touch this place and no other."""
        return self.inspect("pointOn", str(place))

    def tap(self, *places):
        for place in places:
            self.slide(self.point_on(place))

    def slide(self, start, *path, release=True):
        self._send("down", start)
        for point in path:
            self._send("move", point)
        if release:
            self.release([start, *path][-1])

    def release(self, point):
        self._send("up", point)

    def drag(self, place, onto, miss=(0, 0)):
        x, y = self.point_on(onto)
        self.slide(self.point_on(place), (x + 20, y + 20), (x + miss[0], y + miss[1]))

    def play(self, *steps):
        for step in steps:
            self.tap(*(["deck"] if step in ("turn", "recycle") else step.split("+")))

    def _send(self, phase, point):
        at = {"x": point[0], "y": point[1]}
        if self.pointer == "touch":
            kind = {"down": "touchStart", "move": "touchMove", "up": "touchEnd"}[phase]
            event = {"type": kind, "touchPoints": [] if phase == "up" else [at]}
            self.cdp.send("Input.dispatchTouchEvent", event)
            return
        kind = {"down": "mousePressed", "move": "mouseMoved", "up": "mouseReleased"}[phase]
        buttons = {"button": "left", "buttons": int(phase != "up"), "clickCount": 1}
        event = {"type": kind, "pointerType": self.pointer, **buttons, **at}
        self.cdp.send("Input.dispatchMouseEvent", event)

    def set_font_size(self, pixels):
        """As in the browser's own settings."""
        self.cdp.send("Page.setFontSizes", {"fontSizes": {"standard": pixels}})

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})
        self.inspect("atRest")

    def marked(self, state):
        return self.inspect("marked", state)

    def assert_shows_the_servers_game(self):
        game = self.on_server()
        layout = {str(slot): card for slot, card in enumerate(game["layout"])}
        expected = layout | {"d": game["deck"]["top"], "w": game["waste"]["top"]}
        assert {place: self.inspect("cardOn", place) for place in expected} == expected
        expect(self.count("moves")).to_have_text(str(game["moves"]))
        return game

    def hold_steps(self):
        """Keeps every step from the server until the returned function is called."""
        held = []
        self.page.route("**/changes", lambda route: held.append(route))
        return lambda: self.page.unroute("**/changes")
