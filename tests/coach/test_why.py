"""Why a game was lost.

Its facts are held against a search that shares nothing with the solver. Its sentences are checked
apart from them, by their patterns and parameters.
"""

import json
from collections import Counter
from functools import cache
from itertools import accumulate, combinations, count, islice
from random import Random

import pytest

from app.engine.position import start
from app.engine.rules import apply, legal_steps, replay
from app.engine.steps import RECYCLE, Removal, parse_line
from app.engine.variants import HEART, PYRAMID
from app.losses.schemas import facts_of, loss_from, why_of
from app.losses.wording import explanation_of, hindsight_on, name_at
from app.solver.plain_player import plain_game
from app.solver.solve import solve
from app.solver.why import find_loss
from tests.browser.deals import DEAL_P, HEART_DEAL
from tests.support.client import ok, refusal
from tests.support.deals import deal_with, line_into_stuck, random_line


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


def cards_taken(position, step):
    return set(apply(position, step).cleared[len(position.cleared) :])


def win_instead(loss):
    """The steps of the win, and the position before each."""
    win = (loss.instead, *solve(apply(loss.before, loss.instead)))
    return win, list(accumulate(win, apply, initial=loss.before))


def partners_of(position, slot):
    """Its partners in the layout, by how they lie, and how many are in the piles."""
    variant = position.deal.variant
    wanted = variant.partners[position.deal.cards[slot].rank]
    lying = {"on it": [], "under it": [], "apart": []}
    for other, card in enumerate(position.layout):
        if card and card.rank == wanted and other != slot:
            is_on, is_under = other in above(variant, slot), slot in above(variant, other)
            lying["on it" if is_on else "under it" if is_under else "apart"].append(other)
    return lying, sum(card.rank == wanted for card in position.deck + position.waste)


def check_facts(loss):
    after = apply(loss.before, loss.step)
    assert solve(after) is None
    assert replay_wins(apply(loss.before, loss.instead))
    families = families_in(after)
    if loss.kind != "counting":
        assert can_clear(after, set().union(*families))
        assert loss.slots == ()
        has_unseen = not loss.before.recycles and loss.before.deck[1:]
        assert loss.kind == ("unseen" if has_unseen else "order")
        check_facts_of_order(loss, after)
        return
    blamed = [family for family in families if family & set(loss.slots)]
    assert set().union(*blamed) == set(loss.slots)
    assert not can_clear(after, loss.slots)
    for fewer in combinations(families, len(blamed) - 1):
        assert can_clear(after, set().union(*fewer))
    check_scenes(after, loss)
    if loss.card_to_save is None:
        lying, in_piles = partners_of(after, loss.blocked_slot)
        assert (lying["apart"], in_piles) == ([], 0)
        assert {loss.blocked_slot, *lying["on it"], *lying["under it"]} <= set(loss.slots)
    else:
        check_card_to_save(loss)


def check_card_to_save(loss):
    """The step used it, and the win pairs it with the blocked slot."""
    place, slot = loss.card_to_save, loss.blocked_slot
    assert place in loss.step.places
    assert slot not in loss.step.places
    win, positions = win_instead(loss)
    [at] = [at for at, step in enumerate(win) if slot in getattr(step, "places", ())]
    [other] = set(win[at].places) - {slot}
    if isinstance(place, int):
        assert other == place
    else:
        assert isinstance(other, str)
        assert dict(positions[at].free_cards())[other] == dict(loss.before.free_cards())[place]


def check_facts_of_order(loss, after):
    """The win takes the pairs that the loss names, and the step spoils the missed one."""
    before, missed, buried = loss.before, set(loss.missed_pair), loss.buried_card
    card, left = loss.missed_pair[0], loss.missed_pair[-1]
    win, positions = win_instead(loss)
    taken = list(map(cards_taken, positions, win))
    assert missed in taken
    assert loss.blocked_slot == (before.layout.index(left) if left in before.layout else None)
    if isinstance(loss.step, Removal):
        assert missed & cards_taken(before, loss.step) == {card}
    else:
        assert card in before.deck[:1] + before.waste[:1]
        assert all(taken[: taken.index(missed)]), "the win turns no card before it takes these"
    if loss.reserved_pair:
        assert loss.reserved_pair[0] == (buried or substitutes_for(card, after)[0])
        assert loss.reserved_pair[1] not in (left, *after.cleared)
        assert set(loss.reserved_pair) in taken
    if buried:
        [needed] = [at for at, cards in enumerate(taken) if buried in cards]
        then = positions[needed]
        assert needed > taken.index(missed)
        assert then.waste[0] == buried
        layout = tuple(at for at, each in enumerate(then.layout) if each and each in after.layout)
        slots = tuple(place for place in win[needed].places if isinstance(place, int))
        scenes = [(scene.layout, scene.next) for scene in loss.scenes]
        assert scenes == ([(layout, slots)] if slots and loss.reserved_pair else [])
        piles = before.waste[::-1] + before.deck
        next_up = [*map(piles.index, then.deck), len(piles)][0]
        assert piles.index(buried) < piles.index(left) < next_up


def substitutes_for(card, position):
    ahead = [*dict(position.free_cards()).values(), *position.deck]
    return [each for each in ahead if each.rank == card.rank]


def sentences_of(loss):
    """Each as its pattern and its parameters."""
    text = explanation_of(loss)
    parts = text.facts.values() if "first" in text.facts else [text]
    return [(part.patterns[-1], part.facts) for part in parts]


def check_words(loss):
    """Gives the kind of reason, once all that its sentences say is found true."""
    after = apply(loss.before, loss.step)
    if loss.kind != "counting":
        chance, cost = sentences_of(loss)
        check_words_of_chance(loss, *chance)
        return check_words_of_cost(loss, after, *cost)
    if loss.card_to_save is None:
        check_words_of_stranded(loss, after)
        return "stranded"
    (advice, cards), (_, blocking) = sentences_of(loss)
    assert cards["card"] == name_at(loss.before, loss.card_to_save)
    assert cards["other"] == name_at(loss.before, loss.blocked_slot)
    assert ("To win, pair" in advice) == (loss.blocked_slot in dict(loss.before.free_cards()))
    assert set(blocking["ranks"]) == {f"{after.layout[slot].rank_name}s" for slot in loss.slots}
    return "blocking ranks"


def check_words_of_stranded(loss, after):
    slot = loss.blocked_slot
    lying, _ = partners_of(after, slot)
    (first, named), *more = sentences_of(loss)
    if "just two" in first:
        [twin] = lying["on it"] + lying["under it"]
        assert set(loss.slots) == {slot, twin}
        assert named == {"ranks": f"{after.layout[slot].rank_name}s"}
        return
    [used] = [card for card in cards_taken(loss.before, loss.step) if card.name == named["used"]]
    assert used.rank == after.deal.variant.partners[after.layout[slot].rank]
    assert named["card"] == name_at(after, slot) == name_at(loss.before, slot)
    [(second, facts)] = more
    names = {how: [name_at(after, each) for each in slots] for how, slots in lying.items()}
    assert names == {how: [name_at(loss.before, each) for each in lying[how]] for how in lying}
    listed = facts.get("cards") or [facts["card"]]
    if "lies between" in second:
        assert all((names["on it"], names["under it"]))
        assert listed == names["on it"] + names["under it"]
    elif second.endswith(" on it."):
        assert (listed, []) == (names["on it"], names["under it"])
    else:
        assert ([], listed) == (names["on it"], names["under it"])


def check_words_of_chance(loss, pattern, facts):
    before, left = loss.before, loss.missed_pair[-1]
    is_recycle = "recycled" in pattern
    assert is_recycle == (loss.step is RECYCLE)
    named = loss.missed_pair[:1] if is_recycle else loss.missed_pair
    assert list(facts.values()) == [card.name for card in named]
    is_advice = "To win" in pattern
    assert (is_advice or "know to save" in pattern) == isinstance(loss.step, Removal)
    if is_advice:
        assert ("To win, pair" in pattern) == (left in dict(before.free_cards()).values())
        assert ("in the deck" in pattern) == (left in before.deck[1:])
        assert ("in the waste" in pattern) == (left in before.waste[1:])
    if pattern.startswith(("You turned", "You missed", "You could")):
        legal = [cards_taken(before, each) for each in legal_steps(before)]
        assert ("uncovered" in pattern) == (set(loss.missed_pair) not in legal)


def check_words_of_cost(loss, after, pattern, facts):
    card, left = loss.missed_pair[0], loss.missed_pair[-1]
    reserved = [each.name for each in loss.reserved_pair]
    if loss.buried_card:
        assert list(facts.values()) == [left.name, *(reserved or [loss.buried_card.name])]
        assert ("last pass" in pattern) == (bool(reserved) and not loss.before.has_pass_left)
        return "buried"
    if reserved:
        assert facts == {"twin": reserved[0], "card": left.name, "other": reserved[1]}
        return "reserved"
    if "has no other" in pattern:
        assert facts == {"rank": card.rank_name, "card": left.name}
        assert substitutes_for(card, after) == []
        assert left in after.layout
        assert ("last pass" in pattern) != after.has_pass_left
        assert "last pass" in pattern or card.rank in {each.rank for each in after.waste}
        return "too late"
    can_go = any(left in cards_taken(after, each) for each in legal_steps(after))
    assert facts == ({"card": left.name} if left in after.layout and not can_go else {})
    return "general"


def check_withheld(loss):
    """Until the deck has been seen, the reason names no card that is still face down."""
    why = why_of(loss)
    shown = tuple(card for card in loss.missed_pair if card not in loss.before.deck[1:])
    assert (why.buried, why.reserved, why.scenes) == (None, [], [])
    assert why.missed == [str(card) for card in shown]
    hindsight = hindsight_on(loss._replace(missed_pair=shown))
    assert why.text == hindsight
    assert list(hindsight.facts.values()) == [card.name for card in shown]
    assert why_of(loss, is_deck_seen=True).text == explanation_of(loss)


def replay_wins(position):
    for step in solve(position):
        position = apply(position, step)
    return position.is_won


def losses(variant, passes):
    """Of plain play and of random play, by turns. Each comes with its line."""
    for seed in count():
        deal = deal_with(variant, {}, passes, seed)
        for attempt in range(4) if solve(start(deal)) else ():
            rng = Random(attempt)
            line = random_line(deal, rng, 60) if attempt % 2 else plain_game(deal, rng)[0]
            if loss := find_loss(start(deal), tuple(line)):
                assert loss.before == replay(deal, line[: loss.at])
                yield loss, tuple(line)


@pytest.mark.parametrize(
    ("variant", "passes", "games", "met"),
    [
        (PYRAMID, 3, 280, {"stranded", "blocking ranks", "too late", "buried", "unseen"}),
        (PYRAMID, 1, 40, {"unseen", "too late", "reserved", "buried", "general"}),
        (HEART, None, 200, {"stranded", "blocking ranks"}),
    ],
    ids=["three passes", "one pass", "heart"],
)
def test_every_reason_is_true_in_500_lost_games(variant, passes, games, met):
    found = set()
    for loss, line in islice(losses(variant, passes), games):
        check_facts(loss)
        found |= {loss.kind, check_words(loss)}
        if loss.kind == "unseen":
            check_withheld(loss)
            # As in a puzzle, where every card is shown.
            check_words(loss._replace(kind="order"))
        stored = json.loads(json.dumps(facts_of(loss, line)))
        assert why_of(loss_from(stored, loss.before.deal)) == why_of(loss)
    assert found >= met


def test_a_card_of_the_one_suit_is_named_by_its_row_and_its_place_among_its_twins():
    ordinals = {1: [""], 2: ["left ", "right "], 3: ["first ", "second ", "third "]}
    met = set()
    for seed in range(30):
        position = start(deal_with(HEART, {}, None, seed))
        twins = {}
        for slot, card in enumerate(position.layout):
            twins.setdefault((card.rank_name, HEART.slots[slot].row + 1), []).append(slot)
        for (rank, row), slots in twins.items():
            expected = [f"{which}{rank} in row {row}" for which in ordinals[len(slots)]]
            assert [name_at(position, slot) for slot in slots] == expected
            met.add(len(slots))
    assert met == set(ordinals)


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
    named = [card for card in position.layout if card and card.name in reason]
    kept, needy = sorted(named, key=lambda card: reason.index(card.name))
    assert any(kept in cards_taken(position, step) for step in legal_steps(position))
    assert kept.rank + needy.rank == 13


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
