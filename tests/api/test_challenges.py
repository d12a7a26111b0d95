import pytest

from app.engine.variants import HEART
from tests.support.client import PASSWORD, ok, refusal
from tests.support.deals import seeded_deal
from tests.support.engines import both_databases
from tests.support.races import Room


def send(player, game):
    challenge = ok(player.post(f"/games/{game['id']}/challenge"))
    return f"/challenges/{challenge['code']}"


def take(player, challenge):
    return ok(player.post(f"{challenge}/game"))


def scores(player, challenge):
    view = player.read(challenge)
    return [(each["moves"], each["assisted"]) for each in [view["sender"], *view["takers"]]]


@pytest.fixture
def won(site, player):
    return site.win_quickly(player, player.start_deal(seeded_deal(HEART)), detour=1)


def test_a_friend_sees_both_results_and_the_sender_sees_everyone(site, player, won):
    challenge = send(player, won)
    assert send(player, won) == challenge
    helped, quick, slow = (site.visitor() for _ in range(3))
    site.clock.advance(days=90)
    game = take(helped, challenge)
    assert site.deal_of(game["id"]) == site.deal_of(won["id"])
    helped.hint(game)
    site.win_quickly(helped, game)
    assert take(slow, challenge) == take(slow, challenge)
    first_win = site.win_quickly(quick, quick.replay(take(quick, challenge)), detour=2)
    site.clock.advance(minutes=1)
    site.win_quickly(quick, quick.replay(first_win))

    sender = (won["moves"], False)
    with_help, without = (won["moves"] - 27, True), (won["moves"] + 27, False)
    assert scores(site.visitor(), challenge) == [sender]
    assert scores(helped, challenge) == [sender, with_help]
    assert scores(quick, challenge) == [sender, without]
    assert scores(player, challenge) == [sender, without, with_help, (None, False)]


def test_a_win_after_a_review_of_the_deal_is_marked_as_assisted(site, player, won):
    site.clock.advance(minutes=1)
    par_line = player.review(won)["par_line"]
    at_par = player.play(player.replay(won), *par_line)
    assert scores(player, send(player, at_par)) == [(at_par["par"], True)]
    assert scores(player, send(player, won)) == [(won["moves"], False)]


@both_databases
def test_the_challenge_of_a_sealed_daily_opens_that_daily(site, player):
    challenge = send(player, site.win_quickly(player, player.daily()))
    friend = site.visitor()
    game = take(friend, challenge)
    assert game == friend.daily()
    assert game["mode"] == "daily"
    site.win_quickly(friend, game)
    assert friend.streak() == (1, 1)
    assert len(scores(player, challenge)) == 2


def test_an_unwon_game_and_a_wrong_link_are_refused(site, player):
    refusal(player.post(f"/games/{player.start()['id']}/challenge"), 403, "not_allowed")
    stranger = site.visitor()
    refusal(stranger.post("/challenges/NOSUCH/game"), 404, "not_found")
    assert not stranger.cookies
    assert "Races and leagues" in stranger.page("/challenge/NOSUCH").text


@both_databases
def test_a_challenge_follows_both_sides_into_accounts_and_goes_with_its_sender(site, player, won):
    challenge = send(player, won)
    friend = site.visitor()
    site.win_quickly(friend, take(friend, challenge))
    for guest, name in ((player, "Ann Lee"), (friend, "Bo Chen")):
        site.visitor().sign_up(name)
        ok(guest.sign_in(name))
    view = player.read(challenge)
    assert [each["name"] for each in [view["sender"], *view["takers"]]] == ["Ann Lee", "Bo Chen"]
    assert [each["sent"] for each in friend.read("/me/export")["challenges"]] == [False]
    ok(player.request("DELETE", "/account", json={"password": PASSWORD}))
    refusal(friend.get(challenge), 404, "not_found")


@both_databases
@pytest.mark.parametrize("won_before", ["in practice", "in a race"])
def test_a_challenge_has_a_game_of_its_own_whatever_was_won_before(site, player, won_before):
    friend = site.visitor()
    if won_before == "in a race":
        games = Room(player, friend, variant="heart").begin(site)
    else:
        games = [each.start_deal(seeded_deal(HEART)) for each in (player, friend)]
    won = site.win_quickly(player, games[0], detour=1)
    site.win_quickly(friend, games[1], detour=2)
    challenge = send(player, won)

    game = take(friend, challenge)
    assert (game["line"], scores(friend, challenge)[1]) == ([], (None, False))
    site.win_quickly(friend, friend.replay(games[1]))
    assert scores(friend, challenge)[1] == (None, False)

    own = site.win_quickly(friend, game)
    assert scores(friend, challenge)[1] == (own["moves"], False)
    assert friend.read(challenge)["takers"][0]["game"] == own["id"]
    assert player.read(challenge)["takers"][0]["game"] is None
