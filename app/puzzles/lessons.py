"""The lessons: small endings that each teach one idea."""

from collections import Counter
from collections.abc import Mapping
from itertools import chain
from typing import NamedTuple

from app.deals.recipes import CheckedDeal
from app.engine.cards import CARDS_BY_TEXT, Card
from app.engine.deal import Deal
from app.engine.messages import Message
from app.engine.rules import replay
from app.engine.steps import Line, parse_line
from app.engine.variants import HEART, PYRAMID, Variant
from app.errors import Code, Problem
from app.solver.solve import solve


class Lesson(NamedTuple):
    """The last few cards of a game, and the words that go with them."""

    variant: Variant
    name: str
    title: Message
    task: Message
    moral: Message
    layout: Mapping[int, str]
    piles: str  # in the order in which they are turned
    turned: int = 0
    passes_used: int = 0
    guide: tuple[tuple[str, Message], ...] = ()  # each step to take, and what to say before it

    def staged(self) -> tuple[CheckedDeal, Line]:
        """Builds a whole deal, and the steps that clear all of it but this lesson's cards."""
        variant = self.variant
        layout = {slot: CARDS_BY_TEXT[text] for slot, text in self.layout.items()}
        piles = [CARDS_BY_TEXT[text] for text in self.piles.split()]
        spare = Counter(variant.pack) - Counter([*layout.values(), *piles])
        removals = _as_removals(variant, list(spare.elements()))
        deck: list[Card] = []
        steps: list[str] = []
        others = set(range(len(variant.slots))) - set(layout)
        for slot in sorted(others, key=lambda each: variant.blocker_masks[each].bit_count()):
            layout[slot], *partner = removals.pop()
            deck += partner
            steps += ["turn", f"{slot}+w"] if partner else [str(slot)]
        deck += chain(*removals)
        steps += ["turn", "d+w"] * len(removals)
        steps += (["turn"] * len(piles) + ["recycle"]) * self.passes_used + ["turn"] * self.turned
        cards = (*(layout[slot] for slot in sorted(layout)), *deck, *piles)
        deal, lead_in = Deal(variant, cards, variant.default_passes), parse_line(" ".join(steps))
        way_on = solve(replay(deal, lead_in)) or ()
        return CheckedDeal(deal, lead_in + way_on, None, None), lead_in


def _as_removals(variant: Variant, cards: list[Card]) -> list[tuple[Card, ...]]:
    """Pairs first, and then the cards that leave alone."""
    removals: list[tuple[Card, ...]] = []
    while cards:
        card = cards.pop()
        partner = [each for each in cards if each.rank == variant.partners.get(card.rank)][:1]
        for each in partner:
            cards.remove(each)
        removals.append((card, *partner))
    return sorted(removals, key=len, reverse=True)


LESSONS = (
    Lesson(
        PYRAMID,
        "basics",
        Message("Learn Pyramid"),
        Message("Clear the pyramid by pairing cards that total 13."),
        Message(
            "A full pyramid has 28 cards. Tap the empty deck to go through it again: you "
            "have three passes. Each pair and each turn is a move, and fewer is better."
        ),
        {0: "Ts", 1: "Jd", 2: "8h", 3: "9d", 4: "4c", 5: "Kh"},
        "2s 3h 5d",
        guide=(
            (
                "3+4",
                Message(
                    "Clear the pyramid by pairing cards that total 13. Tap the 9, and then the 4."
                ),
            ),
            (
                "5",
                Message(
                    "A card is free once nothing lies on it. A King is 13 already, so just tap it."
                ),
            ),
            (
                "1+d",
                Message("An Ace is 1, a Jack 11 and a Queen 12. Pair the Jack with the face-up 2."),
            ),
            ("turn", Message("Nothing pairs now. Tap the deck to turn the next card.")),
            (
                "2+d",
                Message("The 3 has gone to the waste, and a 5 is face up. Pair it with the 8."),
            ),
            (
                "0+w",
                Message("The top card of the waste can pair too. Use it to clear the last card."),
            ),
        ),
    ),
    Lesson(
        PYRAMID,
        "covers",
        Message("A partner that covers"),
        Message(
            "A pair can lose the game. A card can never pair with one that lies under it, "
            "even rows away, so find another partner for the 7 of clubs."
        ),
        Message(
            "When a card lies on its own partner, each of the two needs another. Look for "
            "that before you spend one."
        ),
        {0: "9c", 1: "6h", 2: "6d", 3: "7c"},
        "7s 4d",
    ),
    Lesson(
        PYRAMID,
        "count",
        Message("Count to four"),
        Message(
            "There are four 5s in a pack, and two have gone. Find the other two, and work "
            "out which one the top card can use."
        ),
        Message(
            "The top card lies under all the others, so its partner has to come from the "
            "deck. Count the four before you take a pair."
        ),
        {0: "8c", 1: "8d", 2: "5h", 5: "3c"},
        "5s Td",
    ),
    Lesson(
        PYRAMID,
        "twins",
        Message("Which twin to take"),
        Message("The face-up 4 can take either 9. Look at what lies under each before you choose."),
        Message("Of two twins, take first the one that lies on a card that the other will need."),
        {0: "Js", 1: "4h", 2: "Kc", 3: "9c", 5: "9d"},
        "4s 2c",
    ),
    Lesson(
        PYRAMID,
        "passes",
        Message("Save a pass"),
        Message(
            "This is the last pass, and you need a 3 that you have already turned past. The "
            "face-up card can pair with the waste: use that to dig it out."
        ),
        Message(
            "Pairing the face-up card with the waste digs out the card beneath, and can "
            "save you a whole pass."
        ),
        {0: "Tc", 1: "Jd", 2: "Qh", 3: "6c", 4: "7d"},
        "3h 9c As 4d 2s",
        turned=2,
        passes_used=2,
    ),
    Lesson(
        HEART,
        "basics",
        Message("Learn Heart to Heart"),
        Message("Clear the heart by pairing cards of one rank."),
        Message(
            "A full game has four cards of each rank. Tap the empty stock to go through it "
            "again, as often as you like. Each pair and each turn is a move, and fewer is "
            "better."
        ),
        {19: "8h", 20: "8h", 21: "3h", 22: "Qh", 23: "Qh", 24: "5h"},
        "3h 9h Kh 5h 2h 9h Kh 2h",
        guide=(
            (
                "19+20",
                Message("Clear the heart by pairing cards of one rank. Tap one 8, then the other."),
            ),
            (
                "turn",
                Message("A card is free once nothing lies on it. No two match, so tap the stock."),
            ),
            ("21+w", Message("The card on the waste can pair with a free card. Pair the two 3s.")),
            ("22+23", Message("That has freed the second Queen. Pair the Queens.")),
            *[("turn", Message("Turn cards until a 5 comes up. Next match does that in one tap."))]
            * 3,
            ("24+w", Message("Pair the 5s. The stock does not have to be cleared.")),
        ),
    ),
    Lesson(
        HEART,
        "covers",
        Message("A partner that covers"),
        Message(
            "A pair can lose the game. A card can never pair with one that lies under it, "
            "even rows away, so find the two 7s that lie like that."
        ),
        Message(
            "When a card lies on its own partner, pair the upper one first, and keep "
            "another for the one beneath."
        ),
        {19: "7h", 21: "7h", 22: "7h", 23: "4h", 24: "Jh"},
        "7h 2h 4h 9h Jh 2h 9h",
        turned=1,
    ),
    Lesson(
        HEART,
        "twins",
        Message("Which twin to take"),
        Message(
            "Three 6s are free, and the fourth is covered. Choose the two that leave a pair behind."
        ),
        Message("Of the twins on offer, take the one that lies on another of its rank."),
        {15: "6h", 19: "6h", 20: "6h", 21: "6h", 22: "Kh", 23: "Kh", 24: "2h"},
        "3h 2h Th 4h 9h 3h Th 4h 9h",
    ),
    Lesson(
        HEART,
        "point",
        Message("Keep one for the point"),
        Message(
            "The card at the point lies under all the others. Work out which Queen it can "
            "pair with."
        ),
        Message(
            "The point can only pair with the waste. Always keep one card of its rank in the stock."
        ),
        {19: "Qh", 21: "Qh", 22: "5h", 23: "5h", 24: "Qh"},
        "Qh Ah 8h Jh Ah 8h Jh",
        turned=1,
    ),
    Lesson(
        HEART,
        "count",
        Message("Count to four"),
        Message("Two 4s are free. Before you pair them, find the other two, and see how they lie."),
        Message(
            "If the other two of a rank lie on each other, the free pair must wait, and be "
            "split between them."
        ),
        {14: "Th", 18: "4h", 19: "4h", 20: "4h", 21: "4h", 22: "8h", 23: "8h", 24: "3h"},
        "Ah Th 3h 6h Kh 9h Ah 6h Kh 9h",
    ),
)


def lessons_of(variant: Variant) -> list[Lesson]:
    return [lesson for lesson in LESSONS if lesson.variant is variant]


def find_lesson(variant: Variant, name: str) -> Lesson:
    lessons = {lesson.name: lesson for lesson in lessons_of(variant)}
    if name not in lessons:
        raise Problem(
            Code.BAD_REQUEST,
            Message(
                "The lessons of {game} are {lessons}.",
                game=variant.title,
                lessons=", ".join(lessons),
            ),
        )
    return lessons[name]
