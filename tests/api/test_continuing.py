"""Which game Home, the daily and "Your game" lead to."""

import re

import pytest

from tests.support.client import ok
from tests.support.engines import both_databases


def offered_on_home(player):
    return [each["game"] for each in player.page_data("/")["games"]]


def continued(player, path="/"):
    if path == "/":
        return [game["id"] for game in offered_on_home(player) if game["mode"] == "practice"]
    return re.findall(r'href="/play/(\w+)"', player.page(path).text)


@pytest.mark.parametrize("opened", ["by a guest who then signs in", "and replayed", "and undone"])
def test_a_game_that_was_only_opened_hides_none_with_progress(site, player, opened):
    player.sign_up()
    daily, practice = (player.play(game, "turn") for game in (player.daily(), player.start()))
    site.clock.advance(minutes=5)
    other = site.visitor()
    for game in (other.daily(), other.start()):
        if opened == "and replayed":
            other.replay(game)
        elif opened == "and undone":
            other.undo(other.play(game, "turn"))
    ok(other.sign_in())

    for device in (player, other):
        assert device.daily()["id"] == daily["id"]
        assert [game["id"] for game in offered_on_home(device) if game["date"]] == [daily["id"]]
        assert continued(device) == continued(device, "/settings") == [practice["id"]]


@both_databases
@pytest.mark.parametrize("mode", ["practice", "daily"])
def test_a_replay_supersedes_its_game_until_that_is_played_again(site, player, mode):
    def offered():
        return [player.daily()["id"]] if mode == "daily" else continued(player)

    game = player.play(player.start(mode=mode), "turn")
    replay = player.replay(player.replay(game))
    assert offered() == continued(player, "/settings") == [replay["id"]]

    player.play(game, "turn")
    assert offered() == continued(player, "/settings") == [game["id"]]


def test_a_replay_hides_no_other_game(site, player):
    older = player.play(player.start(), "turn")
    site.clock.advance(minutes=1)
    newer = player.play(player.start(), "turn")
    site.clock.advance(minutes=1)
    player.replay(older)
    assert continued(player) == [newer["id"]]


def test_your_game_is_the_one_just_left_if_it_is_the_players(site, player):
    left = player.start("heart")
    moved_in = player.play(player.start(), "turn")
    anothers = site.visitor().start()
    for page in ("/settings", "/how-to-play/pyramid"):
        assert continued(player, f"{page}?game={left['id']}") == [left["id"]]
        assert continued(player, f"{page}?game={anothers['id']}") == [moved_in["id"]]


def test_a_replay_on_another_device_hides_no_attempt_but_its_own(site, player):
    player.sign_up()
    game = player.play(player.daily(), "turn", "turn")
    site.clock.advance(minutes=5)
    other = site.visitor()
    other.replay(other.play(other.daily(), "turn"))
    ok(other.sign_in())
    assert other.daily()["id"] == game["id"]


@both_databases
def test_a_won_daily_hides_no_practice_game(site, player):
    game = player.play(player.start(), "turn")
    site.clock.advance(minutes=5)
    site.win_quickly(player, player.daily())
    assert continued(player) == continued(player, "/settings") == [game["id"]]
