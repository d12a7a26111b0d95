"""Why a game was lost. The facts are held against `plain_rules`, and the words against them."""

import json
from collections import Counter
from itertools import combinations, count, islice, product
from random import Random

import pytest

from app.engine.cards import CARDS_BY_TEXT
from app.engine.position import Position, start
from app.engine.rules import apply, pile_step, positions_by_turning, removals, replay
from app.engine.steps import TURN, format_line, parse_line
from app.engine.variants import HEART, PYRAMID
from app.losses.schemas import loss_from_json, loss_to_json, why_of
from app.losses.wording import explain_loss, explain_unwinnable, name_at
from app.solver.causes import Mistake, find_mistake
from app.solver.ending import Ending, Partner
from app.solver.plain_player import plain_game
from app.solver.solve import solve
from app.solver.stopping import OutOfTime
from app.solver.why import Loss, explain, find_loss, with_best_play
from tests.browser.deals import DEAL_P, HEART_DEAL
from tests.coach.plain_rules import Rules
from tests.support.client import ok, refusal
from tests.support.deals import deal_with, line_into_stuck, random_line

# The fate that each phrase of a reason claims for some partner.
CLAIMS = {
    "You used": "used",
    "buried": "buried",
    "both need": "taken",
    "no partner in reach": "taken",
    "stays trapped": "covered",
    "same time": "above",
    "behind it": "below",
}


def cards(text):
    return tuple(CARDS_BY_TEXT[word] for word in text.split())


def named_in(why):
    return [part.card for part in why.text_parts if part.card]


def lost_games(variant, passes):
    """Of plain play, of random play, and of good play that only turns for its last few steps."""
    for seed in count():
        deal = deal_with(variant, {}, passes, seed)
        win = solve(start(deal))
        if win is None:
            continue
        lines = [plain_game(deal, Random(seed))[0], tuple(random_line(deal, Random(seed), 60))]
        if passes and seed % 4 == 0:
            turned = list(positions_by_turning(replay(deal, win[:-6])))
            lines.append((*win[:-6], *map(pile_step, turned[:-1])))
        for line in lines:
            if loss := find_loss(start(deal), line):
                yield deal, line, with_best_play(loss)


def cause_by_plain_search(rules, before, why):
    """The solver's line for `instead` has been replayed, so only a small win is searched for."""
    after = rules.after(before, why.step)
    assert not rules.can_win(after)
    assert len(before.layout) > 8 or rules.can_win(before)
    if why.step in ("turn", "recycle"):
        return "missed_pair" if why.instead[0].isdigit() else "no_digging"
    used = set(why.step.split("+"))
    twins = [step for step in rules.removals(before) if len(used & set(step.split("+"))) == 1]
    if why.instead in twins:
        return "wrong_twin"
    assert not any(rules.can_win(rules.after(before, twin)) for twin in twins)
    return "too_soon" if rules.counting_allows(after) else "last_partner"


def check_ending(rules, before, why):
    """Replays it, and finds the stuck card still there with each partner where it is said to be."""
    stuck = why.needy
    removed_with, end = {}, before
    for step in (why.step, *why.ending):
        taken = rules.cards_of(end, step)
        removed_with |= {card: set(taken) - {card} for card in taken}
        end = rules.after(end, step)
    assert stuck in end.layout
    assert not rules.can_remove_any(end)
    assert set(why.scenes[-1].layout) == end.layout

    def fate_of(card):
        if card in rules.cards_of(before, why.step) and card not in rules.above[stuck]:
            return "used"
        if card not in (*before.layout, *before.deck, *before.waste):
            return "gone"
        if card in end.waste:
            return "buried"
        if card in rules.above[stuck]:
            return "above"
        if card in removed_with:
            return "taken"
        return "below" if stuck in rules.above[card] else "covered"

    partners = [card for card in range(52) if rules.pair(card, stuck)]
    assert Counter((each.card, each.fate) for each in why.partners) == Counter(
        (rules.faces[card], fate_of(card)) for card in partners
    )
    for each in why.partners:
        if each.fate == "covered":
            assert each.other_slot in set(rules.free(end.layout)) & rules.above[each.slot] - {stuck}
        elif each.other_slot is not None:
            assert [rules.faces[card] for card in removed_with[each.other_slot]] == [each.card]


def check_words(rules, why):
    fates = {partner.fate for partner in why.partners}
    claimed = {fate for phrase, fate in CLAIMS.items() if phrase in why.text}
    assert claimed
    assert claimed <= fates
    if "never" in why.text or "can’t pair" in why.text:
        assert fates <= {"gone", "used", "above", "below"}
    assert rules.faces[why.needy] in named_in(why)
    assert len(why.text.split()) <= 25


@pytest.mark.parametrize(
    ("variant", "passes", "games", "sample"),
    [(PYRAMID, 3, 350, 40), (PYRAMID, 1, 30, 3), (HEART, None, 120, 15)],
    ids=["three passes", "one pass", "heart"],
)
def test_plain_search_confirms_each_cause_and_ending(request, variant, passes, games, sample):
    wanted = games if request.config.option.all_losses else sample
    for deal, line, loss in islice(lost_games(variant, passes), wanted):
        rules = Rules(deal)
        why = why_of(loss)
        steps = format_line(line).split()
        before = rules.replay(steps[: why.at])
        win = format_line(solve(apply(loss.before, loss.instead))).split()
        assert steps[why.at] == why.step
        assert not rules.replay([*steps[: why.at], why.instead, *win]).layout
        assert (why.kind == "counting") != rules.counting_allows(rules.after(before, why.step))
        check_ending(rules, before, why)
        check_words(rules, why)
        if why.kind == "unseen":
            assert len(before.deck) > 1
            assert before.passes_left == passes - 1
            assert find_mistake(deal, line) is None
        else:
            cause = cause_by_plain_search(rules, before, why)
            assert find_mistake(deal, line) == Mistake(why.at, cause)
        assert loss_from_json(json.loads(json.dumps(loss_to_json(loss, line))), deal) == loss


def test_a_search_that_is_stopped_gives_no_cause():
    deal, line, _ = next(lost_games(PYRAMID, 3))
    with pytest.raises(OutOfTime):
        find_mistake(deal, line, should_stop=lambda: True)


@pytest.mark.parametrize("variant", [PYRAMID, HEART], ids=["pyramid", "heart"])
def test_every_possible_reason_has_at_most_25_words(variant):
    """In Heart the stuck card has a twin in its row, which gives it the longest name."""
    twin = "7h" if variant is HEART else "7s"
    deal = deal_with(variant, {0: "7h", 1: twin}, variant.default_passes)
    card = deal.cards[2]
    partners = [Partner(card, fate) for fate in ("used", "above", "above", "below", "below")]
    partners.append(Partner(card, "covered", other_slot=3))
    if variant is PYRAMID:
        partners += [Partner(card, "buried"), Partner(card, "taken", other_slot=3)]
    kinds = ["counting", "order", "unseen"]
    for kind, chosen in product(kinds, combinations([*partners, Partner(card, "gone")], 2)):
        loss = Loss(0, start(deal), TURN, kind, (), TURN, ())
        reason = explain_loss(loss, Ending((), 0, chosen))
        assert len(reason.split()) <= 25, reason


@pytest.mark.parametrize(("below", "words"), [(1, "partner is"), (2, "partners are")])
def test_the_words_count_the_trapped_partners(below, words):
    deal = deal_with(PYRAMID, {}, 3)
    partners = (Partner(deal.cards[2], "below"),) * below
    loss = Loss(0, start(deal), TURN, "order", (), TURN, ())
    assert f"its last {words} trapped" in explain_loss(loss, Ending((), 0, partners))


@pytest.mark.parametrize("seed", [49, 1000])
def test_a_card_that_another_ending_clears_is_not_called_hopeless(seed):
    deal = deal_with(PYRAMID, {}, 3, seed)
    line, _ = plain_game(deal, Random(seed))
    why = why_of(with_best_play(find_loss(start(deal), line)))
    assert why.text.endswith("ends up stuck, with no partner in reach.")


def test_an_ace_needs_the_queen_at_the_bottom_of_the_waste():
    """Scenario: it blamed the 2 of spades, which never has to be cleared."""
    deal = deal_with(PYRAMID, {0: "Ah", 1: "5c"}, 3)
    before = Position(deal, 0b11, cards("4d 8c 2s"), cards("9h Jh Qs"), recycles=2)
    why = why_of(explain(0, before, TURN))
    assert "Now the Ace of hearts needs the Queen of spades, which ends up buried" in why.text
    assert (named_in(why), why.needy, why.buried, why.instead) == (["Ah", "Qs"], 0, "Qs", "d+w")


@pytest.mark.parametrize("passes", [3, 1])
def test_a_loss_by_order_says_which_card_is_stuck_and_where_its_partners_are(passes):
    """Scenario: "must wait for another chance, and the passes run out"."""
    by_order = (game for game in lost_games(PYRAMID, passes) if game[2].kind != "counting")
    for deal, _, loss in islice(by_order, 3):
        why = why_of(loss)
        stuck = deal.cards[why.needy]
        assert named_in(why)[0] == str(stuck)
        partners = {str(card) for card in deal.cards if card.rank + stuck.rank == 13}
        assert {partner.card for partner in why.partners} == partners


def test_a_tangle_is_told_without_a_circle():
    """Scenario: the partners of a card were said to lie under that very card, and another."""
    whys = (why_of(loss) for _, _, loss in lost_games(PYRAMID, 3))
    tangles = (why for why in whys if any(each.fate == "covered" for each in why.partners))
    why = next(why for why in tangles if why.kind == "counting" and why.spared)
    assert "stays trapped behind" in why.text
    assert len(set(named_in(why))) == len(named_in(why)) == 3


def test_a_typed_deal_with_a_queen_under_all_four_aces_is_told_the_cause(player):
    aces = {1: "Ah", 4: "Ad", 12: "Ac", 25: "As"}
    deal = deal_with(PYRAMID, {0: "Qs", **aces, 30: "Qh", 31: "Qd", 32: "Qc"}, 3)
    answer = player.post("/games", json={"variant": "pyramid", "deal": str(deal)})
    refusal(answer, 422, "unwinnable")
    assert "every partner of the Queen of spades lies on it" in answer.json()["detail"]


@pytest.mark.parametrize(("variant", "passes"), [(PYRAMID, 1), (HEART, None)])
def test_a_cause_is_given_for_just_the_deals_that_counting_shows_lost(variant, passes):
    deals = (deal_with(variant, {}, passes, seed) for seed in count())
    for deal in islice((deal for deal in deals if solve(start(deal)) is None), 8):
        rules = Rules(deal)
        has_no_cause = "however it is played" in explain_unwinnable(deal)
        assert has_no_cause == rules.counting_allows(rules.replay([]))


def test_a_card_of_the_one_suit_is_named_by_its_row_and_its_place_among_its_twins():
    ordinals = {1: [""], 2: ["first ", "second "], 3: ["first ", "second ", "third "]}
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
    assert any(kept in apply(position, step).cleared[-2:] for step in removals(position))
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
