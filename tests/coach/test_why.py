"""Why a game was lost, held against a check that shares nothing with the solver."""

import re
from collections import Counter
from functools import cache
from itertools import accumulate, combinations, count, islice
from random import Random

import pytest

from app.engine.cards import CARDS_BY_TEXT
from app.engine.heart import HEART
from app.engine.position import start
from app.engine.pyramid import PYRAMID
from app.engine.rules import apply, legal_steps, replay
from app.engine.steps import parse_line, parse_step
from app.games.schemas import why_of
from app.solver.plain_player import plain_game
from app.solver.solve import solve
from app.solver.why import find_loss
from tests.browser.deals import DEAL_P, HEART_DEAL
from tests.support.client import ok, refusal
from tests.support.deals import deal_with, line_into_stuck, random_line

RANK = r"(?:Ace|Jack|Queen|King|\d+)"
CARD = rf"(?:left |right |first |second |third |fourth )?{RANK} (?:of \w+s|in row \d)"


@cache
def above(variant, slot):
    covers = variant.slots[slot].covered_by
    return frozenset(covers).union(*(above(variant, cover) for cover in covers))


def can_clear(position, slots):
    """With every pile card at hand, and the rest of the layout ignored."""
    variant, cards = position.deal.variant, position.deal.cards

    @cache
    def search(left, pile):
        free = [slot for slot in left if not above(variant, slot) & left]
        for slot in free:
            wanted = variant.partners[cards[slot].rank]
            for other in free:
                if (
                    other > slot
                    and cards[other].rank == wanted
                    and search(left - {slot, other}, pile)
                ):
                    return True
            if chr(wanted) in pile and search(left - {slot}, pile.replace(chr(wanted), "", 1)):
                return True
        return not left

    pile = "".join(sorted(chr(card.rank) for card in position.deck + position.waste))
    return search(frozenset(slots), pile)


def families_in(position):
    partners = position.deal.variant.partners
    families = {}
    for slot, card in enumerate(position.layout):
        if card and card.rank in partners:
            families.setdefault(min(card.rank, partners[card.rank]), set()).add(slot)
    return list(families.values())


def slot_named(position, name):
    """The one card of the layout that a reader could take for it."""
    which, rank, suit, row = re.fullmatch(
        rf"(?:(left|right|first|second|third|fourth) )?({RANK}) (?:of (\w+)|in row (\d))", name
    ).groups()
    fits = [
        slot
        for slot, card in enumerate(position.layout)
        if card and card.rank_name == rank
        if (
            card.name.endswith(suit)
            if suit
            else position.deal.variant.slots[slot].row == int(row) - 1
        )
    ]
    assert (len(fits) == 1) == (which is None), name
    return fits[{"right": 1, "second": 1, "third": 2, "fourth": 3}.get(which, 0)]


def check_counting_words(before, after, why):
    """Gives the kind of sentence, once all that it says is found true."""
    variant, cards = after.deal.variant, after.deal.cards
    names = re.findall(CARD, re.sub("needed the .* that your step used", "", why.text))
    named = [slot_named(after, name) for name in names]
    assert named == [slot_named(before, name) for name in names]
    assert set(named) <= set(why.slots)
    in_piles = Counter(card.rank for card in after.deck + after.waste)

    def partners_of(slot):
        """Those in the layout by how they lie, and those in the piles."""
        wanted = variant.partners[cards[slot].rank]
        lying = {
            other: "on"
            if other in above(variant, slot)
            else "under"
            if slot in above(variant, other)
            else "apart"
            for other, card in enumerate(after.layout)
            if card and card.rank == wanted and other != slot
        }
        return lying | {f"pile {index}": "apart" for index in range(in_piles[wanted])}

    if said := re.match(rf"Your step leaves just two ({RANK})s", why.text):
        first, second = why.slots
        assert cards[first].rank_name == said[1]
        assert partners_of(first) in ({second: "on"}, {second: "under"})
        return "stranded"
    if said := re.search(r"needed the (.*) that your step used\. (.*)", why.text):
        partners = partners_of(named[0])
        claimed = {
            slot_named(after, name): "on" if "not free until" in clause else "under"
            for clause in said[2].split(" blocks ")[-1].split(", and is ")
            for name in re.findall(CARD, clause)
        }
        assert claimed == partners
        [used] = [card for card in after.cleared[len(before.cleared) :] if card.name == said[1]]
        assert {cards[slot].rank for slot in partners} == {used.rank}
        return "stranded"
    if "only one that they can use" in why.text:
        first, second = (
            {k for k, v in partners_of(slot).items() if v == "apart"} for slot in named
        )
        assert (first, len(first)) == (second, 1)
        sides = {"under": "stuck behind", "on": "must be cleared"}
        lying = {side for slot in named for side in partners_of(slot).values()} - {"apart"}
        assert lying == {side for side, words in sides.items() if words in why.text}
        return "shared"
    assert set(re.findall(RANK, why.text)) == {cards[slot].rank_name for slot in why.slots}
    if "must pair with each other" in why.text:
        pairs = {frozenset([slot, *partners_of(slot)]) for slot in why.slots}
        assert sorted(map(len, pairs)) == [2, 2]
        for one, other in (tuple(pairs), tuple(pairs)[::-1]):
            assert any(above(variant, slot) & other for slot in one)
        return "deadlock"
    return "tangle"


def check(before, why):
    step, instead = parse_step(why.step), parse_step(why.instead)
    after = apply(before, step)
    assert solve(after) is None
    assert replay_wins(apply(before, instead))
    assert len(re.findall(r"\.( |$)", why.text)) <= 2
    families = families_in(after)
    if why.kind == "counting":
        blamed = [family for family in families if family & set(why.slots)]
        assert set().union(*blamed) == set(why.slots)
        assert not can_clear(after, why.slots)
        for fewer in combinations(families, len(blamed) - 1):
            assert can_clear(after, set().union(*fewer))
        return check_counting_words(before, after, why)
    assert can_clear(after, set().union(*families))
    assert why.slots == []
    unseen = 0 if before.recycles else len(before.deck[1:])
    assert why.kind == ("unseen" if unseen else "order")
    if unseen:
        assert (why.missed, why.buried, why.reserved) == ([], None, [])
        assert re.findall(CARD, why.text) == []
        return "unseen"
    return check_order_words(before, step, instead, why)


def check_order_words(before, step, instead, why):
    """Gives the kind of reason, once a win is replayed that takes the cards which it names."""
    missed = [CARDS_BY_TEXT[text] for text in why.missed]
    card, left = missed[0], missed[-1]
    chance, cost = why.text.split(". ")
    names = re.findall(CARD, chance)
    assert ("recycled" in chance) == (why.step == "recycle")
    assert names == [each.name for each in (missed[:1] if "recycled" in chance else missed)]
    names = [each.name for each in missed]
    win = (instead, *solve(apply(before, instead)))
    positions = list(accumulate(win, apply, initial=before))
    taken = list(map(names_taken, positions, win))
    assert set(names) in taken
    if "by saving" in chance:
        assert set(names) & names_taken(before, step) == {card.name}
        hidden = {"deck": before.deck[1:], "waste": before.waste[1:]}
        assert re.findall("deck|waste", chance) == [pile for pile in hidden if left in hidden[pile]]
    else:
        assert card in before.deck[:1] + before.waste[:1]
        assert all(taken[: taken.index(set(names))]), "the win turns no card before it takes these"
        is_open = set(names) in [names_taken(before, each) for each in legal_steps(before)]
        assert "recycled" in chance or is_open == ("uncovered" not in chance)
    after = apply(before, step)
    ahead = [*dict(after.free_cards()).values(), *after.deck]
    twins = [each for each in ahead if each.rank == card.rank]
    if why.reserved:
        twin, other = (CARDS_BY_TEXT[text] for text in why.reserved)
        assert re.findall(CARD, cost) == [twin.name, left.name, other.name]
        assert twin == twins[0]
        assert other not in (left, *after.cleared)
        assert {twin.name, other.name} in taken
        return "reserved"
    if cost.startswith("The deck has no other"):
        assert cost.startswith(f"The deck has no other {card.rank_name} for the {left.name}")
        assert twins == []
        assert left in after.layout
        assert ("last pass" in cost) != after.has_pass_left
        assert "last pass" in cost or card.rank in {each.rank for each in after.waste}
        return "too late"
    if why.buried is None:
        assert re.findall(CARD, cost) == []
        return "general"
    buried = CARDS_BY_TEXT[why.buried]
    assert re.findall(CARD, cost) == [left.name, buried.name]
    [needed] = [at for at, cards in enumerate(taken) if buried.name in cards]
    assert needed > taken.index(set(names))
    assert positions[needed].waste[0] == buried
    piles = before.waste[::-1] + before.deck
    next_up = [*map(piles.index, positions[needed].deck), len(piles)][0]
    assert piles.index(buried) < piles.index(left) < next_up
    return "buried"


def names_taken(position, step):
    return {card.name for card in apply(position, step).cleared[len(position.cleared) :]}


def replay_wins(position):
    for step in solve(position):
        position = apply(position, step)
    return position.is_won


def losses(variant, passes):
    """Of plain play and of random play, by turns."""
    for seed in count():
        deal = deal_with(variant, {}, passes, seed)
        for attempt in range(4) if solve(start(deal)) else ():
            rng = Random(attempt)
            line = random_line(deal, rng, 60) if attempt % 2 else plain_game(deal, rng)[0]
            if loss := find_loss(start(deal), tuple(line)):
                assert loss.before == replay(deal, line[: loss.at])
                yield loss


@pytest.mark.parametrize(
    ("variant", "passes", "games", "met"),
    [
        (PYRAMID, 3, 280, {"stranded", "shared", "tangle", "too late", "buried", "unseen"}),
        (PYRAMID, 1, 20, {"unseen"}),
        (HEART, None, 200, {"stranded", "deadlock"}),
    ],
    ids=["three passes", "one pass", "heart"],
)
def test_every_reason_is_true_in_500_lost_games(variant, passes, games, met):
    found = [check(loss.before, why_of(loss)) for loss in islice(losses(variant, passes), games)]
    assert set(found) >= met


def test_every_reason_is_true_when_every_card_is_shown():
    found = {
        check_order_words(loss.before, loss.step, loss.instead, why_of(loss, shows_every_card=True))
        for loss in islice(losses(PYRAMID, 1), 40)
        if loss.kind != "counting"
    }
    assert found == {"too late", "reserved", "buried", "general"}


def test_the_review_and_the_rewind_say_the_same_and_a_win_has_no_why(site, player):
    """Scenario: any lost game's review."""
    line = line_into_stuck(HEART_DEAL)
    game = player.start_deal(HEART_DEAL, *line)
    [(at, fatal)] = [each for each in enumerate(player.review(game)["steps"]) if each[1]["why"]]
    rewound = player.rewind(game)
    assert (fatal["fatal"], rewound["why"], rewound["line"]) == (True, fatal["why"], line[:at])
    assert (fatal["why"]["kind"], fatal["why"]["at"]) == ("counting", at)
    assert player.rewind(rewound)["why"] is None


def test_a_hints_reason_names_its_cards_in_full(player):
    """Scenario: a reason about one Jack while another is lit."""
    line = (
        "21+d 22+23 16+25 15+d turn d turn turn turn turn turn 24+d 17 27+d turn d+w "
        "turn turn turn turn 18+d"
    )
    reason = player.hint(player.start_deal(DEAL_P, *line.split()))["reason"]
    position = replay(DEAL_P, parse_line(line))
    kept, needy = (slot_named(position, name) for name in re.findall(CARD, reason))
    assert any(kept in getattr(step, "places", ()) for step in legal_steps(position))
    assert position.layout[kept].rank + position.layout[needy].rank == 13


def test_the_guard_is_help_and_only_for_practice(site, player):
    line = line_into_stuck(HEART_DEAL)
    game = player.start_deal(HEART_DEAL, "turn")
    assert ok(player.act(game, "guard")) == {"status": "winnable", "why": None}
    assert player.reload(game)["assisted"]
    lost = player.start_deal(HEART_DEAL, *line)
    verdict = ok(player.act(lost, "guard"))
    assert player.reload(lost)["line"] == line
    assert verdict == {"status": "lost", "why": player.rewind(lost)["why"]}

    daily = player.daily()
    sealed_practice = player.replay(site.win_quickly(player, daily))
    for refused in (player.daily("heart"), sealed_practice, player.start(mode="puzzle")):
        refusal(player.act(refused, "guard"), 409, "help_refused")
        assert not player.reload(refused)["assisted"]
