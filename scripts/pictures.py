"""Redraws the icons, the link preview and the README's screenshot from the running site."""

from base64 import b64encode
from pathlib import Path

from playwright.sync_api import Browser

from app import paths
from app.engine.position import start
from app.engine.variants import HEART, PYRAMID, Variant
from app.solver.solve import solve
from benchmarks.live_site import chromium, empty_database, live_site
from benchmarks.solver import shuffles
from scripts.deck import CREAM, drawings

IMAGES = paths.STATIC / "img"
SCREENSHOT = Path(__file__).parents[1] / "docs" / "screenshot.jpg"
# The felt's grain makes a PNG five times as large.
JPEG_QUALITY = 88

# Home's two layouts, side by side on their felts, above the site's name.
PREVIEW = """() => {
  const halves = ["pyramid", "heart"].map((variant) => {
    const half = document.createElement("div");
    half.className = "felt";
    half.dataset.variant = variant;
    half.style = "flex: 1; height: 630px; padding: 44px 16px 0";
    half.append(document.querySelector(`[data-variant=${variant}] .picture`));
    half.firstChild.style = "width: 100%; max-height: none";
    return half;
  });
  const name = document.createElement("h1");
  name.textContent = "Heart & Pyramid";
  name.style = "position: fixed; inset: auto 0 30px; text-align: center; font-size: 72px";
  name.style.color = "#fdf8ea";
  document.body.replaceChildren(document.querySelector(".sprite"), ...halves, name);
  document.body.style = "display: flex; flex-direction: row";
}"""


def render(browser: Browser, html: str, width: int, height: int, path: Path) -> None:
    page = browser.new_page(viewport={"width": width, "height": height})
    page.set_content(f'<body style="margin: 0; overflow: hidden">{html}')
    page.screenshot(path=path, quality=JPEG_QUALITY if path.suffix == ".jpg" else None)


def draw_icons(browser: Browser) -> None:
    """Two courts on felt. They keep clear of the edge, as launchers cut icons to shape."""
    cards = "".join(
        f'<g transform="translate({x} {y})rotate({angle} 50 140)" stroke="#0004">'
        f'<rect width="100" height="140" rx="8" fill="{CREAM}"/><use href="#card-{card}"/></g>'
        for card, x, y, angle in (("Ks", 58, 48, -15), ("Qh", 80, 48, 12))
    )
    html = (
        f'<svg viewBox="0 0 236 236" style="display: block; background: #11503a">{cards}</svg>'
        + drawings()["deck.svg"]
    )
    for size in (192, 512):
        render(browser, html, size, size, IMAGES / f"icon-{size}.png")


def draw_preview(browser: Browser, site: str) -> None:
    page = browser.new_page(viewport={"width": 1200, "height": 630}, bypass_csp=True)
    page.goto(site)
    page.evaluate(PREVIEW)
    page.wait_for_load_state("networkidle")
    page.screenshot(path=IMAGES / "preview.jpg", quality=JPEG_QUALITY)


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
