"""Who runs the site, and what a search engine finds."""

import re
from html.parser import HTMLParser
from urllib.parse import urljoin
from xml.etree import ElementTree

import pytest

from app.errors import StartupError
from app.settings import load_settings
from tests.support.client import ok

LANGUAGES = ("en", "de", "es", "fr", "ja")


class Document(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def all(self, tag, **wanted):
        return [each for name, each in self.tags if name == tag and wanted.items() <= each.items()]


def crawl(crawler):
    """Each page by its address. It follows anchors, unless a page says not to."""
    pages = {}
    waiting = [f"{crawler.origin}/"]
    while waiting:
        address = waiting.pop()
        if address in pages or not address.startswith(crawler.origin):
            continue
        response = crawler.get(address, follow_redirects=True)
        assert (response.status_code, dict(crawler.cookies)) == (200, {}), address
        page = pages[address] = Document(response.text)
        if not page.all("meta", name="robots"):
            waiting += [
                urljoin(address, link.get("href")).partition("#")[0] for link in page.all("a")
            ]
    return pages


def test_a_crawl_finds_every_address_of_the_sitemap_in_its_language_and_stores_nothing(site):
    crawler = site.visitor()
    crawler.headers["Accept-Language"] = "fr"
    before = site.snapshot()
    [sitemap] = re.findall("Sitemap: (.*)", crawler.page("/robots.txt").text)
    addresses = [url[0].text for url in ElementTree.fromstring(crawler.get(sitemap).content)]
    pages = crawl(crawler)
    assert site.snapshot() == before
    assert len(addresses) == 15
    for address in addresses:
        page = pages[address]
        language, _, rest = address.removeprefix(f"{site.url}/").partition("/")
        assert page.all("html")[0]["lang"] == language
        assert [link["href"] for link in page.all("link", rel="canonical")] == [address]
        assert {link["hreflang"]: link["href"] for link in page.all("link", rel="alternate")} == {
            **{code: f"{site.url}/{code}/{rest}" for code in LANGUAGES},
            "x-default": f"{site.url}/{rest}",
        }
        assert not page.all("meta", name="robots")
    for path in ("/statistics", "/account", "/leaderboard", "/train"):
        assert pages[site.url + path].all("meta", name="robots", content="noindex, nofollow")
    for path in ("/en/", "/en/how-to-play/pyramid"):
        assert re.search("<title>.*Pyramid Solitaire", crawler.page(path).text)


def test_only_public_pages_have_a_prefix_and_it_outranks_the_setting(player):
    ok(player.patch("/me/settings", json={"language": "ja"}))
    assert player.page("/de/").headers["content-language"] == "de"
    for path in ("/xx/", "/xx/how-to-play/heart", "/de/statistics", "/de/api/v1/me", "/de/de/"):
        answer = player.page(path)
        assert (answer.status_code, answer.headers["content-language"]) == (404, "ja")
    assert "ピラミッド" in player.page("/manifest.webmanifest").json()["description"]


def test_the_language_cookie_serves_an_answer_that_knows_no_player(player):
    player.cookies.set("language", "de")
    assert "Anfrage" in player.post("/games", content=b"x" * 20_000).json()["detail"]


def test_with_no_contact_no_page_promises_someone_to_ask(player):
    for path in ("/", "/privacy", "/account/recover"):
        assert not re.search("reset link|Contact|Imprint|Run by|Who runs", player.page(path).text)
    assert player.page("/imprint").status_code == 404


def test_the_operator_the_contact_and_the_imprint_are_shown_as_text(open_site, tmp_path):
    file = tmp_path / "imprint.txt"
    file.write_text("<b>Straße 1</b>\n", encoding="utf-8-sig")
    reader = open_site(operator="A & <B>", contact="help@example.org", imprint_file=file).visitor()
    for path in ("/", "/privacy", "/account/recover"):
        page = reader.page(path).text
        assert "A &amp; &lt;B&gt;" in page
        assert page.count('href="mailto:help@example.org"') == 1 + (path != "/")
    assert ">&lt;b&gt;Straße 1&lt;/b&gt;<" in reader.page("/imprint").text


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("IMPRINT_FILE", "no-such-imprint.txt", "no-such-imprint.txt"),
        ("CONTACT", "javascript:alert(1)", "a mail address or an https link"),
        ("CONTACT", "http://example.org", "a mail address or an https link"),
    ],
)
def test_a_wrong_one_stops_start_up_with_its_cause(monkeypatch, name, value, cause):
    monkeypatch.setenv(f"SOLITAIRE_{name}", value)
    with pytest.raises(StartupError, match=cause):
        load_settings()
