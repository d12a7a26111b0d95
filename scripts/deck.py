"""Draws the deck into `static/img/`: `deck.svg`, with a group for each card, and the backs.

A card is 100 by 140, and the page adds its index. A court is drawn as its upper half, about the
line x = 0, and then turned to make the lower half. Pips take the current colour.
"""

from collections.abc import Sequence
from typing import NamedTuple

from app import paths
from app.engine.cards import RANK_LETTERS

INK = "#20243a"
RED = "#cb2b3e"
GOLD = "#efb93f"
BLUE = "#2f5fae"
CREAM = "#fffcf2"

# Each fills a box of 100 by 100 about the origin.
SUITS = {
    "h": "M0 45C-24 22-47 4-47-18c0-15 11-26 24-26 10 0 19 6 23 16 4-10 13-16 23-16 13 0 24 11"
    " 24 26C47 4 24 22 0 45z",
    "d": "M0-50Q17-23 39 0 17 23 0 50-17 23-39 0-17-23 0-50z",
    "s": "M0-49C-17-26-44-12-44 9c0 13 9 22 21 22 8 0 15-4 19-10-1 12-5 20-13 27h34C9 41 5 33 4 21"
    "c4 6 11 10 19 10 12 0 21-9 21-22C44-12 17-26 0-49z",
    "c": "M-12-8a22 22 0 1 1 24 0A22 22 0 1 1 4 19c1 13 5 22 13 29h-34c8-7 12-16 13-29"
    "A22 22 0 1 1-12-8z",
}

_CORNERS = [(36, 25), (64, 25), (36, 115), (64, 115)]
_SIX = [*_CORNERS, (36, 70), (64, 70)]
_EIGHT = [*_CORNERS, (36, 55), (64, 55), (36, 85), (64, 85)]
PIPS: dict[str, Sequence[tuple[float, float]]] = {
    "2": [(50, 30), (50, 110)],
    "3": [(50, 27), (50, 70), (50, 113)],
    "4": _CORNERS,
    "5": [*_CORNERS, (50, 70)],
    "6": _SIX,
    "7": [*_SIX, (50, 47.5)],
    "8": [*_SIX, (50, 47.5), (50, 92.5)],
    "9": [*_EIGHT, (50, 70)],
    "T": [*_EIGHT, (50, 40), (50, 100)],
}


class Colours(NamedTuple):
    robe: str
    panel: str
    trim: str
    hair: str


COLOURS = {
    "h": Colours(robe=RED, panel=BLUE, trim=GOLD, hair=GOLD),
    "d": Colours(robe=GOLD, panel=RED, trim=BLUE, hair=RED),
    "s": Colours(robe=BLUE, panel=INK, trim=GOLD, hair=INK),
    "c": Colours(robe=INK, panel=GOLD, trim=RED, hair=BLUE),
}


def shape(outline: str, fill: str) -> str:
    return f'<path d="{outline}" fill="{fill}"/>'


def patch(outline: str, fill: str) -> str:
    """A shape with no line around it."""
    return f'<path d="{outline}" fill="{fill}" stroke="none"/>'


def line(outline: str, colour: str = INK) -> str:
    return f'<path d="{outline}" fill="none" stroke="{colour}"/>'


def ball(x: float, y: float, radius: float, fill: str) -> str:
    return f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}"/>'


def dot(x: float, y: float, radius: float, fill: str) -> str:
    return f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}" stroke="none"/>'


def both_sides(*parts: str) -> str:
    drawn = "".join(parts)
    return f'{drawn}<g transform="scale(-1 1)">{drawn}</g>'


def pip(suit: str, x: float, y: float, size: float, fill: str = "currentColor") -> str:
    """One in the lower half of the card is upside down."""
    scale = size / 100 * (-1 if y > 70 else 1)
    place = f"translate({x} {y})scale({scale:g})"
    return f'<use href="#{suit}" transform="{place}" fill="{fill}" stroke="none"/>'


def face(*, has_lashes: bool = False) -> str:
    return (
        shape("M-11 21v13a11 12.5 0 0 0 22 0V21z", CREAM)
        + both_sides(
            dot(7, 35.6, 2.1, "#f6c3b4"),
            dot(4.8, 31.3, 1.35, INK),
            line("M2.6 30.4q2.4-1.6 5.6 0" if has_lashes else "M2.5 27.8q2.6-1.4 5.4-.2"),
        )
        + line("M.4 31.5l1.4 5H-.6")
    )


SLEEVES = {
    "h": line("M22 70q0-12 3-17M27 70q0-10 3-15M32 70q0-7 2-11", GOLD),
    "d": patch("m23.5 54 3.3 5-3.3 5-3.3-5zm7 5.5 3.3 5-3.3 5-3.3-5z", RED),
    "s": line(
        "m20 56 3.5 3 3.5-3M20 61l3.5 3 3.5-3 3.5 3 3.5-3M20 66l3.5 3 3.5-3 3.5 3 3.5-3", CREAM
    ),
    "c": "".join(dot(x, y, 1.4, GOLD) for x, y in [(23, 55), (23, 63), (28, 67), (33, 63)]),
}
# Both halves at once, so that no seam shows.
ROBE = "M-37 62c0-10 7-13 25-16h24c18 3 25 6 25 16v16c0 10-7 13-25 16h-24c-18-3-25-6-25-16z"

CROWNS = {
    "h": shape("M-13 18-17 6l9 6 8-8 8 8 9-6-4 12z", GOLD)
    + both_sides(ball(17, 6, 1.8, RED))
    + ball(0, 4, 1.8, RED),
    "d": shape("M-13 18-16.5 5-9 12-6 4 0 11.5 6 4 9 12l7.5-7L13 18z", GOLD),
    "s": shape("M-13 18-15.5 5h6.5v5h5.5V4h7v6H9V5h6.5L13 18z", GOLD),
    "c": shape("M-13 18C-20 8-8 4 0 9c8-5 20-1 13 9z", BLUE)
    + shape("M-2.5 18V7h5v11", GOLD)
    + ball(0, 5, 2.6, GOLD),
}
KINGS_HOLD = {
    "h": shape("M27.5 47V15L30.5 8l3 7v32", CREAM)
    + line("M30.5 17v28")
    + shape("M23 46h15v3.5H23z", GOLD),
    "d": shape("M29.3 54V10h2.4v44", BLUE)
    + shape("M31.7 17q5 0 8-4.5 5 8.5 0 17-3-4.5-8-4.5zM29.3 18l-6 3 6 3z", CREAM),
    "s": shape("M28 45V13l2.5-7L33 13v32", CREAM)
    + shape("M22 42q8.5 5 17 0v3.5q-8.5 5-17 0z", GOLD),
    "c": shape("M29.3 54V24h2.4v30", GOLD)
    + shape("M29.3 15v-3H26.5V9.6h2.8V7h2.4v2.6h2.8V12h-2.8v3", GOLD)
    + ball(30.5, 21, 6.5, BLUE)
    + shape("M24 19.7h13v2.6H24z", GOLD),
}
HAND = shape("M27 53a3.5 3 0 0 1 7 0v3a3.5 3 0 0 1-7 0z", CREAM) + line("M31 53.4h3M31 55.6h3")


def king(suit: str) -> str:
    colours = COLOURS[suit]
    hair = {"h": CREAM, "d": CREAM, "s": GOLD, "c": RED}[suit]
    beards = {
        "h": "V44c0 9-6 14-12 14S-12 53-12 44z",
        "d": "V43c0 7-2 12-6 16L0 54l-6 5c-4-4-6-9-6-16z",
        "s": "V42C12 50 6 55 0 60-6 55-12 50-12 42z",
        "c": "V45l-3 11H-9l-3-11z",
    }
    return (
        shape("M-9 70.4V48H9v22.4", colours.panel)
        + both_sides(
            shape("M9 70.4V45l12 3.5Q17 58 17 70.4", CREAM),
            patch("m15 51 1.2 3.5h-2.4zm-2 7 1.2 3.5h-2.4zm0 7 1.2 3.5h-2.4z", INK),
            shape("M10 21h4q3 9 3 16a4.2 4.2 0 1 1-7 3z", hair),
        )
        + face()
        + shape(f"M-12 34q3 5 7 4.5h10q4 .5 7-4.5{beards[suit]}", hair)
        + line("M0 47v6M-5 46.5v4M5 46.5v4")
        + pip(suit, 0, 65.4, 7, INK if colours.panel == GOLD else CREAM)
        + patch("M-3 42a3 2.4 0 0 0 6 0z", RED if hair != RED else INK)
        + both_sides(shape("M0 38q4-1.5 8.5 3Q3 44 0 40.5z", hair))
        + CROWNS[suit]
        + shape("M-13.5 18h27v5h-27z", GOLD)
        + both_sides(dot(8, 20.5, 1.3, BLUE))
        + dot(0, 20.5, 1.6, RED)
        + KINGS_HOLD[suit]
        + HAND
    )


TIARAS = {
    "h": shape("M-11 19-14 10l7 4 2-6 5 5 5-5 2 6 7-4-3 9Q0 15-11 19z", GOLD)
    + both_sides(ball(14, 9.5, 1.6, CREAM), ball(5, 7.5, 1.6, CREAM)),
    "d": shape("M-12 19Q-12 11-6 12L0 4l6 8q6-1 6 7Q0 15-12 19z", GOLD)
    + patch("m0 9 2.3 3L0 15l-2.3-3z", BLUE),
    "s": shape("M-11 19-13 9l7.5 5L0 6l5.5 8L13 9l-2 10Q0 15-11 19z", GOLD)
    + both_sides(ball(13, 8.5, 1.6, RED))
    + ball(0, 5.5, 1.6, RED),
    "c": both_sides(ball(8.5, 13, 3.6, GOLD))
    + ball(0, 10, 4.4, GOLD)
    + dot(0, 10, 1.6, RED)
    + shape("M-11 19.5v-4q11-4 22 0v4q-11-4-22 0z", GOLD),
}
_STEM = line("M30.5 52V28") + shape("M30.5 45q0-8 8-9 0 8-8 9z", BLUE)
QUEENS_HOLD = {
    "h": _STEM
    + "".join(
        ball(x, y, 3.8, RED)
        for x, y in [(30.5, 18), (35.3, 21.5), (25.7, 21.5), (33.5, 27), (27.5, 27)]
    )
    + ball(30.5, 23, 2.6, GOLD),
    "d": _STEM
    + shape(
        "m30.5 13 2.3 4.5 4.8-1.6-1.6 4.8 4.5 2.3-4.5 2.3 1.6 4.8-4.8-1.6-2.3 4.5-2.3-4.5-4.8 1.6"
        " 1.6-4.8-4.5-2.3 4.5-2.3-1.6-4.8 4.8 1.6z",
        GOLD,
    )
    + ball(30.5, 23, 3.2, RED),
    "s": shape("M29.4 54V26h2.2v28", GOLD)
    + shape("M30.5 11c6 7 6 11 0 16-6-5-6-9 0-16z", BLUE)
    + shape("M25.5 26h10v3h-10z", GOLD),
    "c": _STEM + shape("m24 16 4 3.5 2.5-5 2.5 5 4-3.5v7a6.5 7 0 0 1-13 0z", RED),
}


def queen(suit: str) -> str:
    colours = COLOURS[suit]
    return (
        shape("M0 14c-13 0-16 9-16 18 0 8-5 12-5 20h42c0-8-5-12-5-20 0-9-3-18-16-18z", colours.hair)
        + shape("M-9 70.4-16 52h32L9 70.4", colours.panel)
        + shape("M-18 48.5a18 14 0 0 0 36 0L12 46h-24z", colours.trim)
        + shape("M-4.5 42v4L-13 47.5a13 10 0 0 0 26 0L4.5 46v-4", CREAM)
        + both_sides(dot(5.8, 49, 1.1, RED), dot(3.2, 51.3, 1.1, RED))
        + dot(0, 52.6, 1.6, RED)
        + pip(suit, 0, 66.2, 6, CREAM if colours.panel != GOLD else INK)
        + face(has_lashes=True)
        + patch("M-3.4 40.6q2-1.9 3.4-.8 1.4-1.1 3.4.8Q0 45-3.4 40.6z", RED)
        + both_sides(
            shape("M0 17c9 0 13 6 12 16C9 27 3 26 0 20.5z", colours.hair), ball(11.8, 38, 1.5, GOLD)
        )
        + TIARAS[suit]
        + QUEENS_HOLD[suit]
        + HAND
    )


_FEATHER = shape("M5 19C5 9 12 3 22 4c-1 8-7 13-17 15z", CREAM) + line("M5 19Q10 11 17 7.5")
CAPS = {
    "h": shape("M-13 19C-22 17-18 8-3 8c13 0 22 6 16 11z", RED)
    + _FEATHER
    + shape("M-13.5 18h27v4h-27z", GOLD),
    "d": shape("M-12 20C-13 4 11 4 12 20z", BLUE)
    + _FEATHER
    + shape("M-19 20.5q19-6 38 0-19 5-38 0z", RED),
    "s": shape("M-13 19-15 9h29l-1 10z", RED)
    + line("M-7.5 9l1 10M0 9v10")
    + _FEATHER
    + shape("M-13.5 18h27v4h-27z", BLUE),
    "c": shape("M-14 21Q-8 7 3 6q8 6 10 15z", BLUE)
    + _FEATHER
    + shape("M-19 22.5 14 15.5v7z", GOLD),
}
_STAFF = shape("M29.5 54V20h2v34", GOLD)
JACKS_HOLD = {
    "h": line("M30.5 52V20")
    + shape("M30.5 42C21 35 24 22 30.5 13 37 22 40 35 30.5 42z", GOLD)
    + line("M30.5 42V22m0 9 3.5-3.5m-3.5 9L27 33"),
    "d": _STAFF
    + shape("M31.5 14H44l-4 5.5 4 5.5H31.5z", RED)
    + shape("M29.5 22V11h2v11", GOLD)
    + ball(30.5, 10, 2, GOLD),
    "s": _STAFF + shape("M30.5 7 35 21l-4.5 5L26 21z", CREAM) + shape("M26.5 27h8v3h-8z", RED),
    "c": line("M30.5 52V16")
    + shape("m30.5 9 4.5 10h-9z", CREAM)
    + shape("m30.5 36 4.5 4v8l-4.5-4-4.5 4v-8z", RED)
    + line("M30.5 36v8"),
}


def jack(suit: str) -> str:
    colours = COLOURS[suit]
    hair = {"h": INK, "d": GOLD, "s": GOLD, "c": RED}[suit]
    return (
        shape("M-13 70.4V47h26v23.4", colours.panel)
        + both_sides(shape("M13 70.4V46.5l5 1.5v22.4", colours.trim))
        + "".join(ball(0, y, 1.5, CREAM) for y in (58, 62.8, 67.6))
        + shape("M-5 42v7H5v-7", CREAM)
        + both_sides(
            shape("M0 50 6 45l7 2-6 8z", CREAM),
            shape("M9 21h5q2 8 2 14a4 4 0 1 1-7 2z", hair),
        )
        + face()
        + line("M-3.2 40.4Q0 43 3.2 40.4")
        + shape("M-11 21h22v4.5Q2 26-2 23q-4 3-9 3z", hair)
        + CAPS[suit]
        + JACKS_HOLD[suit]
        + HAND
    )


def court(rank: str, suit: str) -> str:
    card = rank + suit
    half = both_sides(SLEEVES[suit]) + {"J": jack, "Q": queen, "K": king}[rank](suit)
    pen = f'stroke="{INK}" stroke-width=".9" stroke-linejoin="round" stroke-linecap="round"'
    return (
        f'<g transform="translate(50 2.8)scale(.96)" {pen}>{shape(ROBE, COLOURS[suit].robe)}'
        f'<g id="half-{card}">{half}</g><use href="#half-{card}" transform="rotate(180 0 70)"/></g>'
    )


_SPARKLE = "M50 59q1.5 9 10 10.5Q51.5 71 50 80q-1.5-9-10-10.5Q48.5 68 50 59z"


def ace(suit: str) -> str:
    """A large pip, inlaid with a line and a star."""
    inlay = (
        f'transform="translate(50 70)scale(.49)" fill="none" stroke="{CREAM}" stroke-width="1.8"'
    )
    return pip(suit, 50, 70, 62) + f'<use href="#{suit}" {inlay}/>' + patch(_SPARKLE, GOLD)


class Back(NamedTuple):
    colour: str
    pattern: str  # fills the field inside the border


def _tiled(name: str, width: float, height: float, tile: str) -> str:
    size = f'width="{width}" height="{height}" patternUnits="userSpaceOnUse"'
    pattern = f'<pattern id="{name}" x="50" y="70" {size}>{tile}</pattern>'
    return pattern + patch("M11 11h78v118H11z", f"url(#{name})")


def _rays() -> str:
    """From the centre to points along the border, which go round clockwise."""
    top = [(11 + 13 * step, 11) for step in range(6)]
    right = [(89, 11 + 11.8 * step) for step in range(10)]
    rim = [*top, *right, *((100 - x, 140 - y) for x, y in top + right)]
    edges = zip(rim[::2], rim[1::2], strict=True)
    return "".join(f"M50 70 {a:g} {b:g} {c:g} {d:g}z" for (a, b), (c, d) in edges)


_ARCS = "M0 8a8 8 0 0 1 16 0M3 8a5 5 0 0 1 10 0M6 8a2 2 0 0 1 4 0"
BACKS = {
    "lattice": Back(
        "#1f3d7c",
        _tiled(
            "trellis", 13, 17, line("M0 0l13 17M13 0 0 17", "#7f9cd6") + dot(6.5, 8.5, 1.4, GOLD)
        ),
    ),
    "sunburst": Back("#a5301f", patch(_rays(), "#cf5a28")),
    "waves": Back("#0e6470", _tiled("scales", 16, 8.43, line(_ARCS, "#6fb9bd"))),
}


def back(name: str) -> str:
    """A border, a pattern, and a medallion with a heart in a pyramid."""
    colour, pattern = BACKS[name]
    return (
        f'<rect x="5" y="5" width="90" height="130" rx="5" fill="{colour}"/>'
        f'<g stroke-width=".8">{pattern}</g>'
        + line("M11 11h78v118H11z", CREAM)
        + line("M8.2 8.2h83.6v123.6H8.2z", GOLD)
        + f'<g stroke="{CREAM}">{ball(50, 70, 24, colour)}</g>'
        + f'<g stroke="{GOLD}">{ball(50, 70, 21, "none")}</g>'
        + patch("M50 52l15.6 27H34.4z", GOLD)
        + pip("h", 50, 70, 13, RED)
    )


def picture(rank: str, suit: str) -> str:
    if rank in PIPS:
        size = {"2": 27, "3": 27, "9": 17.5, "T": 17.5}.get(rank, 21)
        return "".join(pip(suit, x, y, size) for x, y in PIPS[rank])
    return ace(suit) if rank == "A" else court(rank, suit)


def as_svg(parts: list[str]) -> str:
    return "\n".join(
        ['<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 140">', *parts, "</svg>\n"]
    )


def drawings() -> dict[str, str]:
    """The text of each file, by its name."""
    suits = {suit: f'<path id="{suit}" d="{outline}"/>' for suit, outline in SUITS.items()}
    cards = [
        f'<g id="card-{rank}{suit}">{picture(rank, suit)}</g>'
        for rank in RANK_LETTERS
        for suit in SUITS
    ]
    backs = {
        f"back-{name}.svg": as_svg([f"<defs>{suits['h']}</defs>", back(name)]) for name in BACKS
    }
    return {"deck.svg": as_svg(["<defs>", *suits.values(), *cards, "</defs>"]), **backs}


def main() -> None:
    for name, drawing in drawings().items():
        (paths.STATIC / "img" / name).write_text(drawing)


if __name__ == "__main__":
    main()
