"""Batches of steps and undos."""

from functools import partial
from random import Random

import pytest

from app.engine.rules import legal_steps, replay
from app.engine.steps import parse_line
from tests.support.client import at_once, ok, refusal
from tests.support.engines import both_databases
from tests.support.races import Room


def random_changes(deal, rng):
    """Steps, undos and, in half of the lists, one change that is refused."""
    changes, line = [], []
    for _ in range(rng.randint(1, 30)):
        legal = legal_steps(replay(deal, parse_line(" ".join(line))))
        if line and rng.random() < 0.25:
            del line[rng.randrange(len(line)) :]
            changes.append({"undo_to": len(line)})
        else:
            line.append(str(rng.choice(legal)))
            changes.append({"step": line[-1]})
    if rng.random() < 0.5:
        bad = rng.choice([{"step": "0+0"}, {"undo_to": 99}, {"step": "99"}])
        changes.insert(rng.randrange(len(changes) + 1), bad)
    return [change | {"ms": rng.choice([0, 900, 70_000])} for change in changes]


@pytest.mark.parametrize("variant", ["pyramid", "heart"])
def test_any_changes_end_the_same_in_one_batch_as_one_by_one(site, variant):
    rng = Random(variant)
    for _ in range(12):
        batcher, plodder = site.visitor(), site.visitor()
        before, game = batcher.daily(variant), plodder.daily(variant)
        changes = random_changes(site.deal_of(game["id"]), rng)
        batch = batcher.act(before, "changes", changes=changes)

        for index, change in enumerate(changes):
            site.clock.advance(milliseconds=change["ms"])
            if "step" in change:
                single = plodder.act(game, "steps", step=change["step"])
            else:
                single = plodder.act(game, "undo", to=change["undo_to"])
            if not single.is_success:
                assert batch.json() == single.json() | {"index": index}
                assert batcher.reload(before) == before
                break
            game = single.json()
        else:
            assert ok(batch) == batcher.reload(before) == game | {"id": before["id"]}


@both_databases
def test_a_batch_that_is_sent_many_times_is_applied_once(player):
    game = player.start()
    answers = at_once(*[partial(player.change, game, "turn", "turn", 1)] * 10)
    [applied] = [answer.json() for answer in answers if answer.is_success]
    assert (applied["line"], applied["version"]) == (["turn"], 3)
    assert [each.json()["game"] for each in answers if not each.is_success] == [applied] * 9


def test_a_batch_that_cannot_be_read_names_its_change(player):
    game = player.start()
    for bad, cause in [
        ({"step": "hop"}, "is not a step"),
        ({}, "either"),
        ({"step": "turn", "undo_to": 0}, "either"),
        ({"step": "turn", "ms": -1}, '"ms"'),
        ({"stap": "turn"}, 'no field "stap"'),
    ]:
        answer = player.act(game, "changes", changes=[{"step": "turn"}, bad])
        assert cause in refusal(answer, 422, "bad_request")
        assert answer.json()["index"] == 1
    for count in (0, 201):
        refusal(player.change(game, *["turn"] * count), 422, "bad_request")
    assert player.reload(game) == game


@both_databases
def test_a_batch_may_win_but_not_go_on_after_the_win(site, player):
    game = player.daily()
    line = site.winning_line(game["id"])
    answer = player.change(game, *line, 0)
    refusal(answer, 409, "finished")
    assert (answer.json()["index"], player.streak()) == (len(line), (0, 0))
    assert player.play_at_once(game, *line)["status"] == "won"
    assert player.streak() == (1, 1)


@both_databases
def test_a_batch_in_a_race_gives_its_progress_and_its_place(site, player):
    room = Room(player, site.visitor())
    game, _ = room.begin(site)
    line = site.winning_line(game["id"])
    game = player.play_at_once(game, *line[:5])
    assert room.racers("version", "moves")[0] == (5, 5)
    player.play_at_once(game, *line[5:])
    assert room.racers("place")[0] == (1,)


def test_each_action_is_allowed_exactly_where_its_route_takes_it(site, player):
    def accepted(game):
        asks = {
            "review": lambda: player.ask_for_review(game),
            "challenge": lambda: player.post(f"/games/{game['id']}/challenge"),
            "hint": lambda: player.act(game, "hint"),
            "rewind": lambda: player.act(game, "rewind"),
            "replay": lambda: player.post(f"/games/{game['id']}/replay"),
        }
        return {action for action, ask in asks.items() if ask().is_success}

    def check(game, *allowed):
        game = player.reload(game)
        assert set(game["allowed"]) == accepted(game) == set(allowed)

    check(player.start("heart"), "hint", "rewind", "review", "replay")
    check(site.win_quickly(player, player.start("heart")), "review", "replay", "challenge")
    check(daily := player.daily("heart"), "hint", "rewind", "replay")
    check(site.win_quickly(player, daily), "replay", "challenge")
    race, _ = Room(player, site.visitor(), variant="heart").begin(site)
    check(race, "replay")
    check(site.win_quickly(player, race))
    site.clock.advance(minutes=15)
    check(race, "review", "replay", "challenge")
