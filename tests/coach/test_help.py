"""What makes a win assisted, and what makes it a first try."""

import pytest

from app.engine.variants import HEART
from tests.support.client import ok, refusal
from tests.support.deals import seeded_deal, with_two_exchanged
from tests.support.engines import both_databases

HELPS = {
    "hint": lambda player, won: player.hint(player.replay(won)),
    "rewind": lambda player, won: player.rewind(player.replay(won)),
    "review": lambda player, won: player.review(won),
    "try from here": lambda player, won: ok(player.branch(won, 3)),
    "play this deal": lambda player, won: ok(player.branch(won, 0)),
}


@both_databases
@pytest.mark.parametrize("take_help", HELPS.values(), ids=HELPS)
def test_any_help_marks_later_wins_everywhere_and_no_earlier_one(site, player, take_help):
    first = site.win_quickly(player, player.start("heart"), detour=1)
    [(par_line,)] = site.query("SELECT par_line FROM deals")
    take_help(player, first)

    later = player.play_at_once(player.replay(first), *par_line.split())

    assert (later["moves"], later["assisted"], later["first_try"]) == (later["par"], True, False)
    assert (player.reload(first)["assisted"], player.reload(first)["first_try"]) == (False, True)
    [record] = player.read("/me/stats")
    assert (record["wins_at_par"], record["first_try_wins"]) == (0, 1)
    for game, assisted in ((first, False), (later, True)):
        assert ok(player.post(f"/games/{game['id']}/challenge"))["sender"]["assisted"] == assisted


@both_databases
def test_try_from_here_on_yesterdays_daily_keeps_the_streak_as_promised(site, player):
    game = player.daily("heart")
    line = site.winning_line(game["id"])
    game = player.play_at_once(game, *line[:5])
    site.clock.advance(days=1, hours=2)
    assert "counts for your streak" in player.page(f"/review/{game['id']}").text
    player.review(game)

    player.play_at_once(ok(player.branch(game, 3)), *line[3:])

    result = player.read(f"/daily/heart/{game['date']}")["result"]
    assert (result["late"], result["assisted"], player.streak()) == (True, True, (1, 1))


def test_try_from_here_is_refused_for_a_line_that_has_changed_since_its_review(player):
    game = player.start_deal(seeded_deal(HEART), "turn", "turn")
    version = player.review(game)["version"]
    player.undo(game)
    body = {"at": 1, "version": version}
    refusal(player.post(f"/games/{game['id']}/branch", json=body), 409, "stale")


@both_databases
def test_the_leaderboards_fewest_moves_are_those_of_rank_1(site, player):
    helped = site.visitor()
    helped.hint(helped.daily("heart"))
    site.win_quickly(helped, helped.daily("heart"))
    won = site.win_quickly(player, player.daily("heart"), detour=1)
    board = player.read("/daily/heart/today/leaderboard")
    assert board["fewest_moves"] == board["entries"][0]["moves"] == won["moves"]


def test_the_first_try_is_the_first_game_with_a_step_until_an_undo(player):
    def marks(*games):
        return [player.reload(game)["first_try"] for game in games]

    opened = player.start()
    replay = player.replay(opened)
    assert marks(opened, replay) == [True, True]
    replay = player.play(replay, "turn", "turn")
    assert marks(opened, replay) == [False, True]
    opened = player.play(opened, "turn")
    assert marks(opened, replay) == [False, True]
    player.play(player.undo(replay), "turn")
    assert marks(opened, replay) == [False, False]


@both_databases
def test_after_a_merge_only_the_older_game_on_a_deal_is_the_first_try(site, player):
    player.sign_up()
    guest = site.visitor()
    games = [side.play(side.daily(), "turn") for side in (player, guest)]
    ok(guest.sign_in())
    assert [player.reload(game)["first_try"] for game in games] == [True, False]


@both_databases
def test_help_on_a_copy_in_other_suits_marks_the_original(player):
    game = player.start()
    cards = " ".join(player.read(f"/games/{game['id']}/cards")["cards"])
    player.hint(player.start(deal=cards.translate(str.maketrans("cdhs", "dhsc"))))
    assert player.reload(game)["assisted"]
    assert not player.start()["assisted"]


def win_at_par(site, player, game):
    site.prove_pars()
    [(par_line,)] = site.query(
        "SELECT par_line FROM deals JOIN games ON deal_id = deals.id WHERE public_id = :id",
        id=game["id"],
    )
    return player.play_at_once(game, *par_line.split())


def honours(game):
    return game["at_par"], game["first_try"]


@both_databases
def test_a_typed_deal_earns_no_honours_nor_does_any_game_that_is_started_from_it(site, player):
    dealt = win_at_par(site, player, player.start())
    assert (honours(dealt), dealt["typed"]) == ((True, True), False)

    typist, friend = site.visitor(), site.visitor()
    typed = win_at_par(site, typist, typist.start_deal(site.deal_of(dealt["id"])))
    code = ok(typist.post(f"/games/{typed['id']}/challenge"))["code"]
    taken = win_at_par(site, friend, ok(friend.post(f"/challenges/{code}/game")))
    replayed = win_at_par(site, typist, typist.replay(typed))
    for game in (typed, taken, replayed):
        assert (honours(game), game["typed"], game["assisted"]) == ((False, False), True, False)
    for each in (typist, friend):
        [record] = each.read("/me/stats")
        assert (record["wins_at_par"], record["first_try_wins"]) == (0, 0)
    assert ok(typist.branch(typed, 2))["typed"]
    assert honours(player.reload(dealt)) == (True, True)


@both_databases
def test_help_on_a_typed_deal_marks_its_near_copies_among_that_players_games(site, player):
    sender, bystander = site.visitor(), site.visitor()
    won = site.win_quickly(sender, sender.start())
    code = ok(sender.post(f"/games/{won['id']}/challenge"))["code"]
    taken, untouched = (ok(each.post(f"/challenges/{code}/game")) for each in (player, bystander))
    unrelated = player.start()
    assert site.deal_of(unrelated["id"]) != site.deal_of(won["id"])

    player.review(player.start_deal(with_two_exchanged(site.deal_of(won["id"]))))

    site.win_quickly(player, taken)
    assert player.read(f"/challenges/{code}")["takers"][0]["assisted"]
    assert not player.reload(unrelated)["assisted"]
    assert not bystander.reload(untouched)["assisted"]


def test_later_help_on_a_typed_deal_marks_a_near_copy_that_was_begun_since(site, player):
    sender = site.visitor()
    won = site.win_quickly(sender, sender.start())
    copy = player.start_deal(with_two_exchanged(site.deal_of(won["id"])))
    player.hint(copy)
    site.clock.advance(minutes=1)
    code = ok(sender.post(f"/games/{won['id']}/challenge"))["code"]
    taken = ok(player.post(f"/challenges/{code}/game"))
    player.hint(copy)
    assert player.reload(taken)["assisted"]


def test_a_typed_win_from_before_the_flag_keeps_its_honours_and_passes_none_on(site, player):
    won = win_at_par(site, player, player.start_deal(seeded_deal(HEART)))
    site.query("UPDATE games SET typed = false, first_try = true")
    code = ok(player.post(f"/games/{won['id']}/challenge"))["code"]
    assert honours(player.reload(won)) == (True, True)
    assert player.replay(won)["typed"]
    assert ok(site.visitor().post(f"/challenges/{code}/game"))["typed"]
