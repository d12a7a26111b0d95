"""The lessons: small, fixed endgame puzzles that each teach one idea."""

from collections.abc import Mapping
from typing import NamedTuple

from app.deals.recipes import CheckedDeal
from app.engine.cards import CARDS_BY_TEXT, CardName
from app.engine.messages import Message
from app.engine.rules import replay
from app.engine.steps import Line
from app.engine.variants import HEART, PYRAMID, Variant
from app.errors import Code, Problem
from app.puzzles.endings import Ending
from app.solver.solve import solve


class Lesson(NamedTuple):
    """An endgame position and its text. `Ending` describes the fields that set up the position."""

    variant: Variant
    name: str
    title: Message
    task: Message  # the instruction shown at the start
    moral: Message  # the takeaway shown at the end
    layout: Mapping[int, str]
    piles: str  # in the order in which they are turned
    about: str = ""  # the rank that `task` is about; clearing a card of this rank completes it
    turned: int = 0
    passes_used: int = 0
    guide: tuple[tuple[str, Message], ...] = ()  # (step, prompt) pairs, if guided

    def deal_and_lead_in(self) -> tuple[CheckedDeal, Line]:
        """Returns a full deal, and the steps that take it to this lesson's position."""
        layout = {slot: CARDS_BY_TEXT[text] for slot, text in self.layout.items()}
        piles = [CARDS_BY_TEXT[text] for text in self.piles.split()]
        deal, lead_in = Ending(
            self.variant, layout, piles, self.turned, self.passes_used
        ).deal_and_lead_in()
        solution = solve(replay(deal, lead_in)) or ()
        return CheckedDeal(deal, lead_in + solution, None, None), lead_in


def _name(card: str) -> CardName:
    return CARDS_BY_TEXT[card].name


LESSONS = (
    Lesson(
        PYRAMID,
        "basics",
        Message("Learn Pyramid"),
        Message("Clear the pyramid by pairing cards that total 13."),
        Message("You may go through the deck three times. Fewer moves earn more stars."),
        {0: "Ts", 1: "Jd", 2: "8h", 3: "9d", 4: "4c", 5: "Kh"},
        "2s 3h 5d",
        guide=(
            (
                "3+4",
                Message(
                    "Pair uncovered cards that total 13. Tap {card:the}, then {other:the}.",
                    card=_name("9d"),
                    other=_name("4c"),
                ),
            ),
            (
                "5",
                Message(
                    "A King is 13 by itself. Tap {card:the}.",
                    card=_name("Kh"),
                ),
            ),
            (
                "1+d",
                Message(
                    "Ace is 1, Jack 11, Queen 12. Pair {card:the} and {other:the}.",
                    card=_name("Jd"),
                    other=_name("2s"),
                ),
            ),
            ("turn", Message("Nothing pairs. Tap the deck.")),
            (
                "2+d",
                Message("Pair {card:the} and {other:the}.", card=_name("8h"), other=_name("5d")),
            ),
            (
                "0+w",
                Message(
                    "You can use the waste too. Pair {card:the} and {other:the}.",
                    card=_name("Ts"),
                    other=_name("3h"),
                ),
            ),
        ),
    ),
    Lesson(
        PYRAMID,
        "covers",
        Message("A partner that covers"),
        Message(
            "Overlapping cards can’t pair. Which partner does {card:the} need?",
            card=_name("7c"),
        ),
        Message("When two cards overlap, each needs a different partner."),
        {0: "9c", 1: "6h", 2: "6d", 3: "7c"},
        "7s 4d",
        about="7",
    ),
    Lesson(
        PYRAMID,
        "count",
        Message("Count to four"),
        Message("Two 5s are left. Which one can {card:the} use?", card=_name("8c")),
        Message("The top card’s partner must come from the deck."),
        {0: "8c", 1: "8d", 2: "5h", 5: "3c"},
        "5s Td",
        about="5",
    ),
    Lesson(
        PYRAMID,
        "twins",
        Message("Which one to take"),
        Message("{card:The} can take either 9. What lies under each?", card=_name("4s")),
        Message("Take the card that uncovers a useful one."),
        {0: "Js", 1: "4h", 2: "Kc", 3: "9c", 5: "9d"},
        "4s 2c",
        about="4",
    ),
    Lesson(
        PYRAMID,
        "waste",
        Message("Look before you turn"),
        Message("Last pass! What would {card:the} cover if you turned it?", card=_name("6s")),
        Message("In the last pass, a card that you cover may never come back."),
        {0: "9h", 1: "5c", 2: "Jd", 3: "Qs", 4: "Td", 5: "3h"},
        "8d As 6s 2c 4h 7c",
        about="8",
        turned=2,
        passes_used=2,
    ),
    Lesson(
        PYRAMID,
        "passes",
        Message("Save a pass"),
        Message(
            "Last pass! Pair with the waste to dig out {card:the}.",
            card=_name("3h"),
        ),
        Message("Digging in the waste can save a whole pass."),
        {0: "Tc", 1: "Jd", 2: "Qh", 3: "6c", 4: "7d"},
        "3h 9c As 4d 2s",
        about="3",
        turned=2,
        passes_used=2,
    ),
    Lesson(
        PYRAMID,
        "wait",
        Message("Let a pair wait"),
        Message(
            "Last pass! Keep {card:the} within reach. Which 4 should {other:the} take?",
            card=_name("3h"),
            other=_name("9s"),
        ),
        Message("Let a pair wait if that keeps the waste clear."),
        {0: "Tc", 1: "Jd", 2: "9s", 3: "6h", 4: "5h", 5: "8d"},
        "3h 4d 9c 2s 4s 7c",
        about="4",
        turned=1,
        passes_used=2,
    ),
    Lesson(
        HEART,
        "basics",
        Message("Learn Heart to Heart"),
        Message("Clear the heart by pairing cards of one rank."),
        Message("Go through the stock as often as you like. Fewer moves earn more stars."),
        {19: "8h", 20: "8h", 21: "3h", 22: "Qh", 23: "Qh", 24: "5h"},
        "3h 9h Kh 5h 2h 9h Kh 2h",
        guide=(
            (
                "19+20",
                Message(
                    "Pair cards of one rank. Tap {card:the}, then the other 8.", card=_name("8h")
                ),
            ),
            (
                "turn",
                Message("No uncovered cards match, so tap the stock."),
            ),
            (
                "21+w",
                Message(
                    "You can use the waste too. Pair {card:the} and {other:the}.",
                    card=_name("3h"),
                    other=_name("3h"),
                ),
            ),
            (
                "22+23",
                Message("Pair {card:the} and {other:the}.", card=_name("Qh"), other=_name("Qh")),
            ),
            *[
                (
                    "turn",
                    Message(
                        "Turn until {card:the} comes up, or tap “Skip to pair”.", card=_name("5h")
                    ),
                )
            ]
            * 3,
            (
                "24+w",
                Message(
                    "Pair {card:the} and {other:the} to win.", card=_name("5h"), other=_name("5h")
                ),
            ),
        ),
    ),
    Lesson(
        HEART,
        "covers",
        Message("A partner that covers"),
        Message("Overlapping cards can’t pair. Which two 7s overlap?"),
        Message("Pair the covering card first. Save a partner for the other."),
        {19: "7h", 21: "7h", 22: "7h", 23: "4h", 24: "Jh"},
        "7h 2h 4h 9h Jh 2h 9h",
        about="7",
        turned=1,
    ),
    Lesson(
        HEART,
        "twins",
        Message("Which one to take"),
        Message("Three 6s are free. Which two leave a pair behind?"),
        Message("First take the card that covers its own partner."),
        {15: "6h", 19: "6h", 20: "6h", 21: "6h", 22: "Kh", 23: "Kh", 24: "2h"},
        "3h 2h Th 4h 9h 3h Th 4h 9h",
        about="6",
    ),
    Lesson(
        HEART,
        "point",
        Message("Keep one for the tip"),
        Message("The bottom card goes last. Which Queen must you save for it?"),
        Message("Save a stock card for the bottom card."),
        {19: "Qh", 21: "Qh", 22: "5h", 23: "5h", 24: "Qh"},
        "Qh Ah 8h Jh Ah 8h Jh",
        about="Q",
        turned=1,
    ),
    Lesson(
        HEART,
        "count",
        Message("Count to four"),
        Message("Before you pair the free 4s, find the other two."),
        Message("When two cards overlap, each needs a different partner."),
        {14: "Th", 18: "4h", 19: "4h", 20: "4h", 21: "4h", 22: "8h", 23: "8h", 24: "3h"},
        "Ah Th 3h 6h Kh 9h Ah 6h Kh 9h",
        about="4",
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
