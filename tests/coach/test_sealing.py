import json
from random import Random

import pytest

from app.deals import copies
from app.engine.deal import Deal
from app.engine.steps import count_moves, parse_line
from app.engine.variants import HEART, PYRAMID
from tests.support.client import refusal
from tests.support.deals import with_two_exchanged
from tests.support.engines import both_databases
from tests.support.races import Room

OTHER_SUIT = str.maketrans("cdhs", "dhsc")
OTHER_RANKS = str.maketrans("67AQ58", "7658AQ")


@pytest.mark.parametrize("variant", ["pyramid", "heart"])
def test_nothing_gives_away_a_sealed_deals_shortest_line(site, player, variant):
    unwon = player.daily(variant)
    won = site.win_quickly(player, player.replay(unwon))
    practice = player.replay(won)
    deal = site.deal_of(won["id"])
    [(par_line, winning_line)] = site.query("SELECT par_line, winning_line FROM deals")
    assert practice["mode"] == "practice"
    assert count_moves(parse_line(winning_line)) > won["par"]

    for game in (unwon, won, practice):
        refusal(player.ask_for_review(game), 409, "sealed")
        refusal(player.branch(game, 0), 409, "sealed")
        page = player.page(f"/review/{game['id']}", follow_redirects=True).text
        assert ("Better moves appear" if game is won else "The review opens") in page

    # The solve page sends its deal here too.
    same_ranks = str(deal).translate(OTHER_SUIT) if variant == "pyramid" else str(deal)
    one_pass = {"passes": 1} if variant == "pyramid" else {}
    for fields in (
        {"deal": str(deal)},
        {"deal": same_ranks, **one_pass},
        {"deal": str(deal).translate(OTHER_RANKS)},
    ):
        refusal(player.post("/games", json={"variant": variant, **fields}), 409, "sealed")

    while practice["status"] != "won":
        hint = player.hint(practice)
        assert not hint["shortest"]
        practice = player.play(practice, hint["step"])
    assert practice["line"] == winning_line.split()

    pages = ["/", "/statistics", f"/play/{unwon['id']}", f"/leaderboard/{variant}/today"]
    for text in [json.dumps(player.read("/me/export")), *(player.page(at).text for at in pages)]:
        words = " ".join(text.translate(str.maketrans('",', "  ")).split())
        assert par_line not in words
        # The table holds the deal, so that it can be played with no signal.
        assert (str(deal) in words) == ('"details"' in text)

    site.clock.set("2026-03-15T14:00Z")
    assert player.review(won)["par_line"] == par_line.split()


@pytest.mark.parametrize("variant", ["pyramid", "heart"])
def test_a_sealed_deal_with_two_cards_exchanged_is_refused_until_its_day_closes(
    site, player, variant
):
    cards = str(site.deal_of(player.daily(variant)["id"])).split()
    other = next(at for at in range(1, 25) if cards[at][0] != cards[0][0])
    cards[0], cards[other] = cards[other], cards[0]
    body = {"variant": variant, "deal": " ".join(cards).translate(OTHER_RANKS)}

    refusal(player.post("/games", json=body), 409, "sealed")
    site.clock.set("2026-03-15T14:00Z")
    assert player.post("/games", json=body).json().get("code") in (None, "unwinnable")


def is_near_copy(deal, original):
    return copies.Original(deal).is_near([card.rank for card in original.cards])


def disguised(deal, agreeing, rng):
    """Mirrored, with its ranks exchanged, and with all but so many places changed."""
    cards = list(deal.cards)
    # With no more moved, no other exchange of ranks can win a place back.
    two_a_rank = sorted(range(52), key=lambda at: cards[at])[::2]
    # In order of rank and moved on by four, no card meets its own rank.
    moving = sorted(rng.sample(two_a_rank, 52 - agreeing), key=lambda at: cards[at])
    for at, source in zip(moving, moving[4:] + moving[:4], strict=True):
        cards[at] = deal.cards[source]
    ranks = rng.sample(range(1, 14), 13)
    rest = iter(card._replace(rank=ranks[card.rank - 1]) for card in cards)
    *rows, deck = ([next(rest) for _ in range(size)] for size in deal.variant.part_sizes)
    return Deal(deal.variant, (*(card for row in rows for card in row[::-1]), *deck), deal.passes)


@pytest.mark.parametrize("variant", [PYRAMID, HEART], ids=["pyramid", "heart"])
def test_a_near_copy_agrees_in_34_places_and_no_shuffle_does(variant):
    rng = Random(1)
    deal = Deal.shuffled(variant, None, rng)
    assert all(is_near_copy(disguised(deal, 34, rng), deal) for _ in range(30))
    assert not any(is_near_copy(disguised(deal, 33, rng), deal) for _ in range(30))
    assert not any(is_near_copy(Deal.shuffled(variant, None, rng), deal) for _ in range(300))


def test_a_near_copy_is_not_disguised_by_moving_a_card_of_its_deck(player):
    cards = player.read(f"/games/{player.daily()['id']}/cards")["cards"]
    other = next(at for at in range(22, 28) if cards[at][0] != cards[21][0])
    cards[21], cards[other] = cards[other], cards[21]
    for at in (28, 40):
        moved = [*cards[:at], cards[-1], *cards[at:-1]]
        body = {"variant": "pyramid", "deal": " ".join(moved)}
        refusal(player.post("/games", json=body), 409, "sealed")


@both_databases
def test_only_a_racer_has_a_paste_compared_closely_with_the_race(site, player):
    game, _ = Room(player, site.visitor()).begin(site)
    deal = site.deal_of(game["id"])
    near = {"variant": "pyramid", "deal": str(with_two_exchanged(deal))}
    stranger = site.visitor()
    refusal(player.post("/games", json=near), 409, "sealed")
    assert stranger.post("/games", json=near).json().get("code") in (None, "unwinnable")
    resuited = {"variant": "pyramid", "deal": str(deal).translate(OTHER_SUIT)}
    refusal(stranger.post("/games", json=resuited), 409, "sealed")
