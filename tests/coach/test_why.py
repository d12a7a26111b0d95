"""Why a game was lost, held against a check that shares nothing with the solver."""

import re
from collections import Counter
from functools import cache
from itertools import accumulate, combinations, count, islice
from random import Random

import pytest

from app.engine.cards import CARDS_BY_TEXT
from app.engine.position import start
from app.engine.rules import apply, legal_steps, replay
from app.engine.steps import parse_line, parse_place, parse_step
from app.engine.variants import HEART, PYRAMID
from app.losses.schemas import why_of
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


def ends_of(position, slots):
    """What each way of play leaves, with every pile card at hand and the other slots ignored."""
    variant, cards = position.deal.variant, position.deal.cards

    @cache
    def search(left, pile):
        free = [slot for slot in left if not above(variant, slot) & left]
        ends = set()
        for slot in free:
            wanted = variant.partners[cards[slot].rank]
            for other in free:
                if other > slot and cards[other].rank == wanted:
                    ends |= search(left - {slot, other}, pile)
            if chr(wanted) in pile:
                ends |= search(left - {slot}, pile.replace(chr(wanted), "", 1))
            if frozenset() in ends:
                break
        return ends or {left}

    pile = "".join(sorted(chr(card.rank) for card in position.deck + position.waste))
    return search(frozenset(slots), pile)


def can_clear(position, slots):
    return frozenset() in ends_of(position, slots)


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


def check_scenes(after, why):
    """Plays them through, and finds no play that gets further."""
    variant, cards = after.deal.variant, after.deal.cards

    def with_all_under(slots):
        return [
            slot for slot in range(len(variant.slots)) if ({slot} | above(variant, slot)) & slots
        ]

    left = set(why.slots)
    in_piles = Counter(card.rank for card in after.deck + after.waste)
    wanted = {slot: variant.partners[cards[slot].rank] for slot in left}
    for scene in why.scenes:
        assert list(scene.layout) == with_all_under(left)
        free = [slot for slot in sorted(left) if not above(variant, slot) & left]
        choices = [pair for pair in combinations(free, 2) if wanted[pair[0]] == cards[pair[1]].rank]
        choices += [(slot,) for slot in free if in_piles[wanted[slot]]]
        assert scene.next in (choices or [()])
        assert scene.is_forced == (len(choices) == 1)
        if len(scene.next) == 1:
            in_piles[wanted[scene.next[0]]] -= 1
            assert scene.is_last_in_piles == (in_piles[wanted[scene.next[0]]] == 0)
        left -= set(scene.next)
    assert choices == []
    assert len(scene.layout) == min(len(with_all_under(end)) for end in ends_of(after, why.slots))
    assert {wanted[slot] for slot in free} <= {cards[slot].rank for slot in left - set(free)}


def check_spared(before, why):
    """Gives the card's place, once a win is replayed that pairs it with the needy one."""
    place = parse_place(why.spared)
    assert place in parse_step(why.step).places
    assert why.needy not in parse_step(why.step).places
    instead = parse_step(why.instead)
    win = (instead, *solve(apply(before, instead)))
    positions = accumulate(win, apply, initial=before)
    [(position, pair)] = [
        (position, step)
        for position, step in zip(positions, win, strict=False)
        if why.needy in getattr(step, "places", ())
    ]
    [other] = set(pair.places) - {why.needy}
    if isinstance(place, int):
        assert other == place
    else:
        assert isinstance(other, str)
        assert dict(position.free_cards())[other] == dict(before.free_cards())[place]
    return place


def check_counting_words(before, after, why):
    """Gives the kind of sentence, once all that it says is found true."""
    variant, cards = after.deal.variant, after.deal.cards
    check_scenes(after, why)
    if said := re.match(r"You could .* (\w+) the (.*) (?:for|with) the (.*)\. (.*)", why.text):
        place, free = check_spared(before, why), dict(before.free_cards())
        assert (said[1] == "pairing") == (why.needy in free)
        if isinstance(place, int):
            assert slot_named(before, said[2]) == place
        else:
            assert said[2] in (free[place].name, f"{free[place].rank_name} on the waste")
        assert slot_named(before, said[3]) == why.needy
        assert set(re.findall(RANK, said[4])) == {cards[each].rank_name for each in why.slots}
        return "tangle"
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
        assert why.needy in why.slots
        assert cards[first].rank_name == said[1]
        assert partners_of(first) in ({second: "on"}, {second: "under"})
        return "stranded"
    said = re.search(r"needed the (.*) that your step used\. (.*)", why.text)
    assert named[0] == why.needy
    partners = partners_of(why.needy)
    claimed = {
        slot_named(after, name): "on" if index or "not free until" in clause else "under"
        for index, clause in enumerate(said[2].split(" lies on ")[-1].split(" and under "))
        for name in re.findall(CARD, clause)
    }
    assert claimed == partners
    [used] = [card for card in after.cleared[len(before.cleared) :] if card.name == said[1]]
    assert {cards[slot].rank for slot in partners} == {used.rank}
    return "stranded"


def check(loss):
    before, why = loss.before, why_of(loss)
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
        assert (why.buried, why.reserved, why.scenes) == (None, [], [])
        later = why_of(loss, is_deck_seen=True)
        assert later.kind == "unseen"
        check_order_words(before, step, instead, later)
        missed = [CARDS_BY_TEXT[text] for text in later.missed]
        shown = [card for card in missed if card not in before.deck[1:]]
        assert [CARDS_BY_TEXT[text] for text in why.missed] == shown
        assert re.findall(CARD, why.text) == [card.name for card in shown]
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
    assert why.needy == (before.layout.index(left) if left in before.layout else None)
    if "You could have won" in chance:
        assert ("by pairing" in chance) == (left in dict(before.free_cards()).values())
        assert set(names) & names_taken(before, step) == {card.name}
        hidden = {"deck": before.deck[1:], "waste": before.waste[1:]}
        assert re.findall("deck|waste", chance) == [pile for pile in hidden if left in hidden[pile]]
    elif "know to save" in chance:
        assert set(names) & names_taken(before, step) == {card.name}
    else:
        assert card in before.deck[:1] + before.waste[:1]
        assert all(taken[: taken.index(set(names))]), "the win turns no card before it takes these"
        is_open = set(names) in [names_taken(before, each) for each in legal_steps(before)]
        assert "You turned" not in chance or is_open == ("uncovered" not in chance)
    after = apply(before, step)
    ahead = [*dict(after.free_cards()).values(), *after.deck]
    twins = [each for each in ahead if each.rank == card.rank]
    reserved = [CARDS_BY_TEXT[text] for text in why.reserved]
    if reserved:
        assert reserved[1] not in (left, *after.cleared)
        assert {each.name for each in reserved} in taken
    if reserved and not why.buried:
        twin, other = reserved
        assert re.findall(CARD, cost) == [twin.name, left.name, other.name]
        assert twin == twins[0]
        return "reserved"
    if cost.startswith("The deck has no other"):
        assert cost.startswith(f"The deck has no other {card.rank_name} for the {left.name}")
        assert twins == []
        assert left in after.layout
        assert ("last pass" in cost) != after.has_pass_left
        assert "last pass" in cost or card.rank in {each.rank for each in after.waste}
        return "too late"
    if why.buried is None:
        can_go = any(left.name in names_taken(after, each) for each in legal_steps(after))
        must_wait = left in after.layout and not can_go
        assert re.findall(CARD, cost) == ([left.name] if must_wait else [])
        return "general"
    buried = CARDS_BY_TEXT[why.buried]
    assert re.findall(CARD, cost) == [each.name for each in (left, *(reserved or [buried]))]
    assert reserved[:1] in ([], [buried])
    assert ("last pass" in cost) == (bool(reserved) and not before.has_pass_left)
    [needed] = [at for at, cards in enumerate(taken) if buried.name in cards]
    assert needed > taken.index(set(names))
    assert positions[needed].waste[0] == buried
    at_need = [
        slot for slot, card in enumerate(positions[needed].layout) if card and card in after.layout
    ]
    needing = tuple(place for place in win[needed].places if isinstance(place, int))
    scenes = [(list(scene.layout), scene.next) for scene in why.scenes]
    assert scenes == ([(at_need, needing)] if needing and reserved else [])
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
        (PYRAMID, 3, 280, {"stranded", "tangle", "too late", "buried", "unseen"}),
        (PYRAMID, 1, 20, {"unseen"}),
        (HEART, None, 200, {"stranded", "tangle"}),
    ],
    ids=["three passes", "one pass", "heart"],
)
def test_every_reason_is_true_in_500_lost_games(variant, passes, games, met):
    found = [check(loss) for loss in islice(losses(variant, passes), games)]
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
