from itertools import accumulate, pairwise
from random import Random

import pytest

from app.cli.solve import draw
from app.engine.deal_text import read_deal, read_deals
from app.engine.errors import InvalidInput
from app.engine.variants import HEART, PYRAMID
from tests.support.deals import deal_with
from tests.support.reference_data import reference_folder

DEAL = deal_with(PYRAMID, {0: "Th", 1: "2c", 51: "9s"})
TEXT = str(DEAL)
WORDS = TEXT.split()
HEART_DEAL = deal_with(HEART, {0: "Ah"})
SUITS = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}
SPELT = ["ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
SPELT += ["jack", "queen", "king"]


def with_suits(signs):
    return TEXT.translate(dict(zip(map(ord, "cdhs"), signs, strict=True)))


def in_rows(words, size=13):
    return "\n".join(" ".join(words[index : index + size]) for index in range(0, len(words), size))


def split(words, sizes):
    """The words in lines of these sizes, and the rest in a last one."""
    ends = [0, *accumulate(sizes), len(words)]
    return [" ".join(words[start:end]) for start, end in pairwise(ends) if start < end]


*ROWS, DECK = split(WORDS, range(1, 8))
LABELLED = [f"Row {number}: {row}" for number, row in enumerate(ROWS, start=1)]
NUMBERED = [f"{number}. {part}" for number, part in enumerate([*ROWS, DECK], start=1)]


def lines(*parts):
    return "\n".join(parts)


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
    "a space before the letter": " ".join(f"{rank} {suit.upper()}" for rank, suit in WORDS),
    "the sign first": " ".join(suit + rank for rank, suit in with_suits("♣♦♥♠").split()),
    "the sign and a space first": " ".join(f"{s} {r}" for r, s in with_suits("♣♦♥♠").split()),
    "a title": lines("A deal as dealt on 3 May, 3 passes", *ROWS, DECK),
    "a title that names the deck": lines("My deck:", *ROWS, DECK),
    "a title that numbers the deck": f"Deck 2: {TEXT}",
    "a title with a number": lines("Deal 3:", *ROWS, f"Stock: {DECK}"),
    "bullets": lines(*(f"• {part}" for part in [*ROWS, DECK])),
    "dashes": "–".join(WORDS),
    "slashes": " / ".join([*ROWS, DECK]),
    "a code fence": lines("```text", *ROWS, DECK, "```"),
    "counted parts": lines("Layout (28 cards):", *ROWS, f"Stock (24 cards): {DECK}"),
    "the deck first": lines(f"Stock (24): {DECK}", *LABELLED),
    "the deck first, then bare rows": lines("Deck", DECK, *ROWS),
    "the deck first, on one line": f"Stock: {DECK} Pyramid: {' '.join(ROWS)}",
    "an unlabelled deck first": lines(DECK, *LABELLED),
    "the stock first, unbroken": f"Stock 24: {DECK} {' '.join(ROWS)}",
    "a layout after a pile with another name": lines(f"Reserve: {DECK}", "Pyramid:", *WORDS[:28]),
    "headings": lines("## Stock", *split(WORDS[28:], [12]), "## Pyramid", " ".join(ROWS)),
    "a label after the last card": lines(*ROWS, f"{DECK} <- deck"),
    "words before and after": lines("From my aunt", *ROWS, f"{DECK} good luck!", "Love, Ann"),
    "a game's number": f"Game #1234: {TEXT}",
    "a game's number after a space": f"Game # 1234: {TEXT}",
    "a counted deck": lines(*ROWS, f"Deck of 24 cards: {DECK}"),
    "in words, with hyphens": " ".join(card.name.replace(" ", "-") for card in DEAL.cards),
    "a game's number and a comment": f"#7 {TEXT} #the last, bottom first",
    "the letter of the suit first": " ".join(s + r for r, s in WORDS).replace("T", "10"),
    "in words": ", ".join(card.name for card in DEAL.cards),
    "all in words": " and ".join(f"the {SPELT[c.rank - 1]} of {SUITS[c.suit]}" for c in DEAL.cards),
    "in words, the suit first": " ".join(f"{SUITS[c.suit]} {c.rank_name}" for c in DEAL.cards),
    "in words, with no of": " ".join(f"{c.rank_name} {SUITS[c.suit]}" for c in DEAL.cards),
    "labels that give the usual order": lines(
        "Pyramid, top to bottom:", *ROWS, f"The stock (24 cards, top card first): {DECK}"
    ),
    "a deck that is shuffled, and a stock": lines(
        "Shuffled deck:", *ROWS[:3], " ".join(ROWS[3:]), f"Stock: {DECK}"
    ),
    "numbered parts": lines(f"Pyramid 28: {' '.join(ROWS)}", f"Stock 24: {DECK}"),
    "the eighth deal": lines("Deal 8:", in_rows(WORDS, 24)),
    "a word before each card": lines(*(f"card {word}" for word in WORDS)),
    "rows with a number sign": lines(*LABELLED[::-1], DECK).replace("Row ", "Row #"),
    "from row 7 up": lines(*LABELLED[::-1], DECK),
    "ordinals, from row 7 up": lines(*(f"{n}th row {ROWS[n - 1]}" for n in range(7, 0, -1)), DECK),
    "only some labels": lines(LABELLED[6], *ROWS[:6], DECK),
    "a deck on two labelled lines": lines(
        *ROWS, *(f"Stock: {it}" for it in split(WORDS[28:], [12]))
    ),
    "rows from 0": lines(*(f"Row {n}: {row}" for n, row in enumerate(ROWS)), DECK),
    "numbers": lines(*NUMBERED),
    "numbers, from the deck up": lines(*NUMBERED[::-1]),
    "numbers on one line": " ".join(NUMBERED[::-1]).replace(".", ")"),
    "numbers in a spreadsheet": lines(*NUMBERED[::-1]).replace(".", "").replace(" ", ","),
    "the deck's number first": lines(NUMBERED[7], *ROWS),
    "numbered cards": lines(*(f"{n}. {word}" for n, word in enumerate(WORDS, start=1))),
    "numbered lines": lines(*(f"{n}. {it}" for n, it in enumerate(split(WORDS, [13] * 3), 1))),
}


@pytest.mark.parametrize("text", TYPINGS.values(), ids=TYPINGS)
def test_every_way_of_typing_gives_the_same_deal(text):
    for retyped in retypings(text):
        assert read_deal(retyped, PYRAMID, 3) == DEAL


def retypings(text):
    """The text with other line ends, spaces and letter case."""
    yield from (text, text.upper(), text.lower())
    yield from (text.replace("\n", end) for end in ("\r\n", "\r", " \n\n  "))
    yield from (text.replace(" ", space) for space in ("  ", "\t", "\u00a0", "\u3000"))


@pytest.mark.parametrize("variant", [PYRAMID, HEART], ids=["pyramid", "heart"])
def test_labelled_parts_may_come_in_any_order_and_break_anywhere(variant):
    rng = Random(1)
    for seed in range(100):
        deal = deal_with(variant, {}, seed=seed)
        words = [str(card)[: 1 if variant is HEART and seed % 2 else 2] for card in deal.cards]
        label = rng.choice(["Row {}", "row{}:", "{}.", "{})"])
        parts = enumerate(split(words, variant.part_sizes), start=1)
        parts = [[f"{label.format(n)} {part.split()[0]}", *part.split()[1:]] for n, part in parts]
        rng.shuffle(parts)
        text = "".join(word + rng.choice(" \n") for part in parts for word in part)
        assert read_deal(text, variant, deal.passes) == deal, text


def test_the_deck_may_be_typed_from_its_bottom():
    text = lines(*ROWS, "Deck, bottom first: " + " ".join(WORDS[:27:-1]))
    assert read_deal(text, PYRAMID, 3, "bottom-first") == DEAL
    with pytest.raises(InvalidInput, match=r'Line 8: .* says "bottom first"'):
        read_deal(text, PYRAMID, 3)


@pytest.mark.parametrize(
    "form",
    ["{}", "Heart to Heart, deal 3\n{}.", "A deal of 2026-3-4: {}", "1. {}", "Row 1 (4): {}"],
)
@pytest.mark.parametrize("gap", [" ", ". ", "\n", "-"])
def test_heart_takes_bare_ranks(form, gap):
    ranks = str(HEART_DEAL).replace("h", "").replace("T", "10").replace(" ", gap)
    if (form, gap) == ("1. {}", ". "):
        # Every "7." could now be a row's number.
        with pytest.raises(InvalidInput, match="Missing"):
            read_deal(form.format(ranks), HEART, None)
    else:
        assert read_deal(form.format(ranks), HEART, None) == HEART_DEAL


@pytest.mark.parametrize("form", ["{deal}", "{n}. {deal}", "Deal {n}:\n{deal}"])
@pytest.mark.parametrize("deal", [TEXT, in_rows(WORDS), lines(*ROWS, DECK), lines(DECK, *LABELLED)])
def test_a_file_may_hold_several_deals(form, deal):
    text = lines(*(form.format(n=n, deal=deal) for n in range(1, 11)))
    assert read_deals(text, PYRAMID, 3) == [DEAL] * 10


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing\n", "There is no deal here"),
        (" ".join(WORDS[:-1]), "Line 1: the deal has 51 of its 52 cards. Missing: 9s.$"),
        (" ".join(WORDS[:-1]) + f"\n{TEXT}", "Line 1: the deal has 51 of its 52 cards"),
        (f"{TEXT}\n2c {TEXT}\n{TEXT}", r"Line 2: the deal has 53 cards"),
        (in_rows(WORDS[:20]), "Lines 1 to 2: the deal has 20 of its 52 cards.* and 26 more"),
        (in_rows([*WORDS[:-1], "2c"]), r"not one pack. Missing: 9s. Extra: 2c \(line 4\)"),
        (f"{TEXT}\n2c", r"53 cards, and a pack has 52. Extra: 2c \(line 2\)"),
        (f"Title\n{TEXT.replace('2c', '1x')}", 'Missing: 2c. Passed over: "1x", "Title"'),
        (TEXT.replace("2c", "2"), 'Missing: 2c. Passed over: "2"'),
        (TEXT.replace("2c", "\x00" + "z" * 500), 'Passed over: "z{20}…"'),
        (lines(*split(WORDS, [3, 6, 9, 10])), "rows of 3, 6, 9 and 10 cards are another game"),
        (lines(*ROWS[::-1], DECK), "rows of 7, 6, 5, 4, 3, 2 and 1 cards"),
        (" / ".join([*ROWS[::-1], DECK]), "rows of 7, 6, 5, 4, 3, 2 and 1 cards"),
        (lines(*(f"Reihe {r}" for r in ROWS[::-1]), DECK), 'Line 2: "Reihe" is not a card'),
        (lines(*split(WORDS, HEART.part_sizes)), "rows of 4, 6, 5, 4, 3, 2 and 1 cards"),
        (lines(DECK, *ROWS), "other cards seem to come before the layout"),
        (lines(f"{DECK} (deck)", f"{' '.join(ROWS)} (pyramid)"), '"deck" is not a card'),
        (", ".join([*ROWS[::-1], DECK]), "rows of 7, 6, 5, 4, 3, 2 and 1 cards"),
        (str([part.split() for part in (DECK, *ROWS)]), "seem to come before"),
        (lines("Shuffled deck:", in_rows(WORDS, 8)), "not clear where the layout begins"),
        (lines(*ROWS, "Stock", "(bottom to top)", DECK), 'label says "bottom to top"'),
        (lines(*ROWS, f"Stock (reversed): {DECK}"), 'label says "reversed"'),
        (lines(*ROWS, f"Stock: {DECK} <- top"), 'Line 8: "top" may change the order'),
        (lines(*ROWS, f"Stock (last one on top): {DECK}"), '"last" may change the order'),
        (lines(*ROWS, f"Stock, in reverse: {DECK}"), '"reverse" may change the order'),
        (lines(*ROWS, DECK, "(bottom first)"), 'Line 9: "bottom first" may change'),
        (f"Pyramid, bottom first: {TEXT}", '"bottom first" may change the order'),
        (f"{DECK} (stock) {' '.join(ROWS)} (pyramid)", '"stock" is not a card'),
        (lines(*ROWS, "Stock: " + " <- ".join(WORDS[28:])), '"<-" is not a card'),
        (lines(*ROWS, f"Stock: {DECK} (right to left)"), '"right to left" may change'),
        (lines(*ROWS, f"Stock: {DECK} (draw from the end)"), '"from the end" may change'),
        (f"Base row first {TEXT}", '"Base" may change the order'),
        (f"Typed backwards\n{TEXT}", '"backwards" may change the order'),
        (f"Hand: {DECK} Board: {' '.join(ROWS)}", '"Board" is not a card or a known label'),
        (lines(*ROWS, f"山札 {DECK}"), 'Line 8: "山札" is not a card'),
        (lines(*ROWS, f"Other stock: {DECK}"), '"Other" is not a card'),
        (lines(*ROWS[:3], "#12", *ROWS[3:], DECK), 'Line 4: "#12" is not a card'),
        (lines(*ROWS, f"Stock: {DECK[3:]}", f"Waste: {DECK[:2]}"), "a deal has no waste"),
        (f"Deck: {TEXT}", "not clear where the layout begins"),
        (lines("Deck", *WORDS), "not clear where the layout begins"),
        (lines(*LABELLED, DECK).replace("Row 3", "Row 1"), "row 1 has a second label"),
        (
            lines(*(f"Row {n}: {it}" for n, it in enumerate(ROWS[::-1], start=1)), DECK),
            "row 1 holds 1 of the cards in Pyramid, but its label is followed by 7",
        ),
        (
            lines(*(f"{n}. {it}" for n, it in enumerate(split(WORDS, [1, 2, 2, 5, 5, 6, 7]), 1))),
            "row 3 holds 3 of the cards in Pyramid, but its label is followed by 2",
        ),
        (
            lines(*(f"{4 - n}. {it}" for n, it in enumerate(split(WORDS, [13] * 3)))),
            "the numbers are not in order",
        ),
        (str(HEART_DEAL), "all hearts.*Heart to Heart"),
        (f"{TEXT}\n{TEXT}", "There are 2 deals here"),
    ],
)
def test_a_fault_is_named_with_its_line(text, message):
    with pytest.raises(InvalidInput, match=message):
        read_deal(text, PYRAMID, 3)


def test_heart_takes_ranks_in_words_but_not_from_a_title():
    words = " ".join(SPELT[card.rank - 1] for card in HEART_DEAL.cards)
    assert read_deal(f"Deal two of my aunt: {words}", HEART, None) == HEART_DEAL


def test_heart_ignores_suits_and_has_four_of_each_rank():
    assert read_deal(TEXT, HEART, None).cards == tuple(c._replace(suit="h") for c in DEAL.cards)
    with pytest.raises(InvalidInput, match=r"53 cards.*Extra: Ace \(line 1\)"):
        read_deal(f"{HEART_DEAL} A", HEART, None)
    with pytest.raises(InvalidInput, match="another game's layout"):
        read_deal(lines(*ROWS, DECK), HEART, None)


def test_the_reference_typings_give_their_clean_deal_or_are_refused():
    folder = reference_folder("typed-deals")
    files = sorted(folder.glob("*.txt"))
    assert len(files) > 10
    for file in files:
        kind = file.name.partition("-")[0]
        variant = HEART if kind == "heart" else PYRAMID
        order = "bottom-first" if "bottom-first" in file.name else "top-first"
        clean = read_deal((folder / f"{variant.name}-clean.txt").read_text(), variant, None)
        for text in retypings(file.read_text()):
            if kind == "refuse":
                with pytest.raises(InvalidInput, match=r"53 cards|another game"):
                    read_deal(text, variant, None)
            elif kind == "either":
                with pytest.raises(InvalidInput, match=r"may change the order|is not a card"):
                    read_deal(text, variant, None)
            else:
                assert read_deal(text, variant, None, order) == clean, file.name


@pytest.mark.parametrize("variant", [PYRAMID, HEART], ids=["pyramid", "heart"])
def test_labels_bars_and_the_terminals_own_drawing_are_read(variant):
    deal = deal_with(variant, {})
    layout, deck = ("|".join(map(str, cards)) for cards in (deal.layout, deal.deck))
    for text in (f"The pyramid: {layout}\nStock: {deck}.", "\n".join(draw(deal))):
        assert read_deal(text, variant, deal.passes) == deal
