"""Redraws the PNG icons, the link preview and the README's screenshot from the running site."""

from base64 import b64encode
from pathlib import Path

from playwright.sync_api import Browser

from app import paths
from app.engine.position import start
from app.engine.variants import HEART, PYRAMID, Variant
from app.solver.solve import solve
from benchmarks.live_site import chromium, empty_database, live_site
from benchmarks.solver import shuffles

IMAGES = paths.STATIC / "img"
SCREENSHOT = Path(__file__).parents[1] / "docs" / "screenshot.png"

# The home page, cut down to its name and its two layouts.
PREVIEW_STYLE = """
  body > :not(.masthead, .page, .sprite), .masthead nav, .account-link,
  .page > :not(.dailies), .daily > .button, .daily-text { display: none }
  .masthead { position: absolute; z-index: 1; inset: auto 0 22px; justify-content: center }
  .brand { color: #fdf8ea; zoom: 2.1 }
  .ampersand { color: #f2c75c }
  .masthead, .page, .dailies { max-width: none; padding: 0; gap: 0 }
  .daily { height: 630px; padding: 34px 30px 110px; border-radius: 0; display: block }
  .daily .picture { max-height: 100% }
"""


def render(browser: Browser, html: str, width: int, height: int, path: Path) -> None:
    page = browser.new_page(viewport={"width": width, "height": height})
    page.set_content(f'<body style="margin: 0; overflow: hidden">{html}')
    page.screenshot(path=path)


def draw_icons(browser: Browser) -> None:
    # Full bleed with a margin, because launchers cut icons to shapes of their own.
    mark = (IMAGES / "icon.svg").read_text()
    html = f'<div style="background: #11503a; padding: 14vw; height: 72vw">{mark}</div>'
    for size in (192, 512):
        render(browser, html, size, size, IMAGES / f"icon-{size}.png")


def draw_preview(browser: Browser, site: str) -> None:
    page = browser.new_page(viewport={"width": 1200, "height": 630}, bypass_csp=True)
    page.goto(site)
    page.add_style_tag(content=PREVIEW_STYLE)
    page.screenshot(path=IMAGES / "preview.png")


def table_image(browser: Browser, site: str, variant: Variant, width: int) -> str:
    page = browser.new_page(viewport={"width": width, "height": 700}, reduced_motion="reduce")
    deal = next(d for d in shuffles(variant, variant.default_passes, 20) if solve(start(d)))
    games = f"{site}/api/v1/games"
    game = page.request.post(games, data={"variant": variant.name, "deal": str(deal)}).json()
    # A review proves the deal's par.
    page.request.post(f"{games}/{game['id']}/review")
    for version, step in enumerate((solve(start(deal)) or ())[:4]):
        page.request.post(
            f"{games}/{game['id']}/steps", data={"step": str(step), "version": version}
        )
    page.goto(f"{site}/play/{game['id']}", wait_until="networkidle")
    page.locator(".slot.is-free").first.click()
    source = b64encode(page.screenshot()).decode()
    return f'<img src="data:image/png;base64,{source}">'


def main() -> None:
    with (
        empty_database("SQLite") as database_url,
        live_site(database_url) as live,
        chromium() as browser,
    ):
        draw_icons(browser)
        draw_preview(browser, live.url)
        tables = table_image(browser, live.url, PYRAMID, 1200) + table_image(
            browser, live.url, HEART, 390
        )
        render(browser, f'<div style="display: flex">{tables}</div>', 1590, 700, SCREENSHOT)


if __name__ == "__main__":
    main()
