import pytest

from app.cli.drawing import draw
from app.engine.deal_text import read_deal, read_deals
from app.engine.errors import Unreadable
from app.engine.heart import HEART
from app.engine.pyramid import PYRAMID
from tests.support.deals import deal_with

DEAL = deal_with(PYRAMID, {0: "Th", 1: "2c", 51: "9s"})
TEXT = str(DEAL)
WORDS = TEXT.split()
HEART_DEAL = deal_with(HEART, {0: "Ah"})


def with_suits(signs):
    return TEXT.translate(dict(zip(map(ord, "cdhs"), signs, strict=True)))


def in_rows(words, size=13):
    return "\n".join(" ".join(words[index : index + size]) for index in range(0, len(words), size))


TYPINGS = {
    "ten as 10": TEXT.replace("T", "10"),
    "upper case": TEXT.upper(),
    "lower case": TEXT.lower(),
    "suit signs": with_suits("♣♦♥♠"),
    "hollow signs": with_suits("♧♢♡♤"),
    "emoji": with_suits(["♣\ufe0f", "♦\ufe0f", "❤\ufe0f", "♠\ufe0f"]),
    "a space before the sign": with_suits([" ♣", " ♦", " ♥", " ♠"]),
    "run together": with_suits("♣♦♥♠").replace(" ", ""),
    "commas": ", ".join(WORDS),
    "semicolons": ";".join(WORDS) + ";",
    "tabs": "\t".join(WORDS),
    "no-break spaces": "\u00a0".join(WORDS),
    "zero-width spaces": "\u200b".join(WORDS),
    "full-width": "\u3000".join("".join(chr(ord(c) + 0xFEE0) for c in word) for word in WORDS),
    "a JSON list": str(WORDS).replace("'", '"'),
    "a card a line": "\n".join(WORDS),
    "from Windows": "\ufeff" + in_rows(WORDS).replace("\n", "\r\n\r\n"),
    "comments": f"# As Kd\n{in_rows(WORDS)} # the end",
}


@pytest.mark.parametrize("text", TYPINGS.values(), ids=TYPINGS)
def test_every_way_of_typing_gives_the_same_deal(text):
    assert read_deal(text, PYRAMID, 3) == DEAL


def test_heart_takes_bare_ranks():
    assert read_deal(str(HEART_DEAL).replace("h", "").replace("T", "10"), HEART, None) == HEART_DEAL


def test_a_deal_ends_with_the_line_that_brings_its_last_card():
    assert read_deals(f"{in_rows(WORDS)}\n{TEXT}", PYRAMID, 3) == [DEAL, DEAL]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing\n", "There is no deal here"),
        (" ".join(WORDS[:-1]), "Line 1: the deal has 51 of its 52 cards; missing: 9s."),
        (" ".join(WORDS[:-1]) + f"\n{TEXT}", "Line 1: the deal has 51 of its 52 cards"),
        (in_rows(WORDS[:20]), "Lines 1 to 2: the deal has 20 of its 52 cards.* and 26 more"),
        (in_rows([*WORDS[:-1], "2c"]), r"Line 4: the 2 of clubs \(2c\) appears twice; missing: 9s"),
        (f"{TEXT} 2c", r"Line 1: the 2 of clubs \(2c\) appears twice\."),
        (f"\n{TEXT.replace('2c', '1x')}", 'Line 2: "1x" is not a card'),
        (TEXT.replace("2c", "2"), 'Line 1: "2" has no suit'),
        (TEXT.replace("2c", "\x00" + "z" * 500), r'"\?z{19}…" is not a card'),
        (str(HEART_DEAL), "all hearts.*Heart to Heart"),
        (f"{TEXT}\n{TEXT}", "There are 2 deals here"),
    ],
)
def test_a_fault_is_named_with_its_line(text, message):
    with pytest.raises(Unreadable, match=message):
        read_deal(text, PYRAMID, 3)


def test_heart_has_only_hearts_and_four_of_each():
    with pytest.raises(Unreadable, match="Heart to Heart has no 2 of clubs"):
        read_deal(TEXT, HEART, None)
    with pytest.raises(Unreadable, match="appears 5 times"):
        read_deal(f"{HEART_DEAL} A", HEART, None)


@pytest.mark.parametrize("variant", [PYRAMID, HEART], ids=["pyramid", "heart"])
def test_labels_bars_and_the_terminals_own_drawing_are_read(variant):
    deal = deal_with(variant, {})
    layout, deck = ("|".join(map(str, cards)) for cards in (deal.layout, deal.deck))
    for text in (f"The pyramid: {layout}\nStock: {deck}.", "\n".join(draw(deal))):
        assert read_deal(text, variant, deal.passes) == deal
