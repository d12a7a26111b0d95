"""Which language an answer is in, and that all of its words are."""

import re

import pytest

from app.languages import languages
from tests.browser.deals import HEART_DEAL, PYRAMID_DEAL
from tests.support.client import ok
from tests.support.deals import line_into_stuck
from tests.support.languages import MADE_UP, add_language, catalogue_of, stretched
from tests.support.puzzles import blunder, losing_step, solution
from tests.support.races import Room

NO_GAME = "There is no such game, or it belongs to another player."


def speaking(client, header):
    client.headers["Accept-Language"] = header
    return client


def language_of(page):
    assert f'<html lang="{page.headers["content-language"]}"' in page.text
    return page.headers["content-language"]


def english_in(text):
    return re.findall(r"\w*[aeiouy]\w*", text)


@pytest.fixture
def made_up(monkeypatch, tmp_path):
    add_language(monkeypatch, tmp_path, catalogue_of(MADE_UP, stretched))


def test_the_header_is_read_by_weight_and_anything_unknown_or_malformed_gives_english(player):
    assert language_of(player.page("/")) == "en"
    assert player.get("/games/x").json()["detail"] == NO_GAME
    for header, code in {
        "de": "de",
        "de-CH, en;q=0.9": "de",
        "ES-419": "es",
        "it, fr ; q=0.5, en;q=0.4": "fr",
        "en;q=0.1, ja;q=0.9": "ja",
        "en-US,en;q=0.9,de;q=0.8": "en",
        "de;q=0": "en",
        "en;q=0.5,de;q=1.9": "en",
        "de;q=high, ;;, -, f r": "en",
        "deu": "en",
        "../locales/de": "en",
        "*": "en",
        "": "en",
        "x" * 5000: "en",
    }.items():
        assert language_of(speaking(player, header).page("/")) == code, header


def test_the_setting_comes_before_the_header_even_for_a_refused_step(player):
    game = speaking(player, "de").start()
    german = player.act(game, "steps", step="0").json()
    ok(player.patch("/me/settings", json={"language": "fr"}))
    french = player.act(game, "steps", step="0").json()
    assert german["code"] == french["code"] == "illegal_move"
    assert ("nicht frei" in german["detail"], "libre" in french["detail"]) == (True, True)
    assert {language_of(player.page(path)) for path in ("/", "/no-such-page")} == {"fr"}
    ok(player.patch("/me/settings", json={"language": "en"}))
    assert player.get("/games/x").json()["detail"] == NO_GAME
    ok(player.patch("/me/settings", json={"language": None}))
    assert language_of(player.page("/")) == "de"
    refused = player.patch("/me/settings", json={"language": "tlh"})
    assert (refused.status_code, refused.json()["field"]) == (422, "language")


def test_one_players_language_never_reaches_the_next_request(site, player):
    ok(player.patch("/me/settings", json={"language": "ja"}))
    assert language_of(player.page("/")) == "ja"
    player.cookies.clear()  # the connection stays
    assert language_of(player.page("/")) == "en"


def test_hints_reasons_refusals_names_and_shares_have_no_english(made_up, site):
    player = speaking(site.visitor(), MADE_UP)
    said = []
    for deal in (PYRAMID_DEAL, HEART_DEAL):
        said.append(player.hint(player.start_deal(deal))["reason"])
        lost = player.start_deal(deal, *line_into_stuck(deal))
        said.append(ok(player.act(lost, "rewind"))["why"]["text"])
    game = player.start()
    for step in ("0", "21+21", "recycle", "99"):
        said.append(player.act(game, "steps", step=step).json()["detail"])
    said.append(player.post("/games", json={"variant": "heart", "deal": "7 7"}).json()["detail"])
    said.append(
        player.post("/games", content=b"{", headers={"Origin": "http://x"}).json()["detail"]
    )
    said += player.post("/account", json={"name": "!", "password": "x"}).json()["fields"].values()
    said += [player.read("/me")["name"], player.read("/me/export")["sign_ins"][0]["device"]]
    site.win_quickly(player, player.daily())
    said.append(player.read("/daily/pyramid/today")["share"])
    room = Room(player)
    room.add_bots("expert")
    with room.socket(player) as socket:
        said.append(re.findall('"name":"(.*?)"', socket.recv())[-1])
    assert all(said)
    assert [text for text in said if english_in(text)] == []


def test_a_failed_puzzle_says_why_in_the_language_of_each_look(site, player):
    puzzle = speaking(player, "de").start("heart", mode="puzzle")
    failed = player.play(puzzle, blunder(site, puzzle))
    whys = {code: speaking(player, code).reload(failed)["puzzle"]["why"] for code in languages()}
    assert whys["de"] == failed["puzzle"]["why"]
    assert len({why.pop("text") for why in whys.values()}) == len(whys)
    assert len({str(why.pop("text_parts")) for why in whys.values()}) == len(whys)
    assert all(why == whys["en"] for why in whys.values())


def test_a_failed_puzzle_keeps_its_reason_when_its_line_is_undone(site, player):
    puzzle = player.start(mode="puzzle")
    first, *rest = solution(site, puzzle)
    game = player.play(puzzle, first)
    while game["puzzle"]["state"] == "open":
        game = player.play(game, losing_step(site, game) or rest.pop(0))
    assert game["puzzle"]["why"]["at"] > len(puzzle["line"])
    undone = player.undo(game, to=len(puzzle["line"]))
    assert undone["puzzle"] == game["puzzle"]
    assert player.read("/me/export")["games"][0]["puzzle"] == game["puzzle"]


def test_an_account_with_no_language_takes_the_guests(site, player):
    player.sign_up()
    for picked in ("fr", "ja"):
        guest = site.visitor()
        ok(guest.patch("/me/settings", json={"language": picked}))
        ok(guest.sign_in())
        assert language_of(guest.page("/")) == "fr"


def test_a_translation_with_a_wrong_placeholder_stays_english(monkeypatch, tmp_path, open_site):
    catalogue = catalogue_of(MADE_UP, stretched)
    catalogue[NO_GAME].string = "Kein {spiel}."
    add_language(monkeypatch, tmp_path, catalogue)
    player = speaking(open_site().visitor(), MADE_UP)
    assert player.get("/games/x").json()["detail"] == NO_GAME
    assert not english_in(player.get("/races/x").json()["detail"])


def test_a_translation_and_a_name_are_only_ever_text(monkeypatch, tmp_path, open_site):
    add_language(monkeypatch, tmp_path, catalogue_of("it", lambda text: f"<i>\"'{text}"))
    player = speaking(open_site().visitor(), "it")
    league = ok(player.post("/leagues", json={"name": "<u>{league}"}))
    paths = ["/", "/privacy", "/statistics", f"/league/{league['id']}", "/how-to-play/heart"]
    pages = [player.page(path).text for path in [*paths, f"/play/{player.daily()['id']}"]]
    for page in pages:
        assert "&lt;i&gt;&#34;&#39;" in page
        assert not re.search("<[iu]>|&amp;lt;", page)
    assert "my solitaire league, &lt;u&gt;{league}!" in pages[3]
    assert '<a href="/account">account page</a>' in pages[1]


def test_a_guests_name_is_in_their_language_and_nobody_else_can_take_it(site, player):
    speaking(player, "ja").start()
    name = player.read("/me")["name"]
    assert not english_in(name)
    stranger = site.visitor()
    assert stranger.patch("/me", json={"name": name}).json()["code"] == "name_taken"
    assert "reserved" in stranger.patch("/me", json={"name": "匿名"}).json()["detail"]


def test_dates_and_numbers_follow_the_language(site, player):
    site.win_quickly(player, player.daily())
    for code, words in {
        "en": ("Saturday 14 March", "100%"),
        "de": ("Samstag, 14. März", "100\u00a0%"),
        "ja": ("3月14日", "100%"),
    }.items():
        speaking(player, code)
        assert words[0] in player.page("/").text
        assert words[1] in player.page("/statistics").text
