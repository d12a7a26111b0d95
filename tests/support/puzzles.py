"""Scripted players of puzzles."""

from app.engine.cards import CARDS_BY_TEXT
from app.engine.rules import apply, legal_steps, pile_step, replay
from app.engine.steps import parse_line
from app.solver.plain_player import greedy_choices
from app.solver.solve import solve


def position_of(site, game):
    position = replay(site.deal_of(game["id"]), parse_line(" ".join(game["line"])))
    assert position.deck == tuple(CARDS_BY_TEXT[card] for card in game["deck"]["cards"])
    return position


def solution(site, game):
    return [str(step) for step in solve(position_of(site, game))]


def blunder(site, game):
    position = position_of(site, game)
    return str(next(step for step in greedy_choices(position) if not solve(apply(position, step))))


def losing_step(site, game):
    position = position_of(site, game)
    losing = (step for step in legal_steps(position) if not solve(apply(position, step)))
    return str(next(losing, ""))


def play_carefully(site, player, game):
    steps = iter(solution(site, game))
    while game["puzzle"]["state"] == "open":
        game = player.play(game, next(steps))
    return game


def play_plainly(site, player, game, rng):
    while game["puzzle"]["state"] == "open":
        position = position_of(site, game)
        game = player.play(game, str(rng.choice(greedy_choices(position) or [pile_step(position)])))
    return game
