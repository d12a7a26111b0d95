import json
import os
import pty
import subprocess

import pytest
from click.testing import CliRunner

from app.cli import main
from app.engine.deal import Deal
from app.engine.position import start
from app.engine.rules import replay
from app.engine.steps import count_moves, parse_line
from app.engine.variants import HEART, PYRAMID
from app.solver.kindness import kindness
from app.solver.plain_player import plain_wins
from app.solver.solve import shortest_win, solve
from tests.support.deals import RULES, seeded_deal
from tests.support.server import SOLITAIRE

WINNABLE = seeded_deal(PYRAMID)


def run(command, stdin=None):
    return CliRunner().invoke(main, command, input=stdin)


@pytest.mark.parametrize(("variant", "passes"), RULES.values(), ids=RULES)
def test_solve_answers_each_deal_in_order(variant, passes):
    good = seeded_deal(variant, passes=passes)
    bad = seeded_deal(variant, passes=passes, winnable=False)
    options = f"--passes {passes}" if passes else "--variant heart"
    result = run(f"solve {options} --json -", f"{bad}\n{good}\n{good}\n")
    lost, won, again = map(json.loads, result.stdout.splitlines())
    heart_extra = {"kindness": 0} if variant is HEART else {}
    assert lost == {"winnable": False, "moves": None, "line": None, **heart_extra}
    assert replay(good, parse_line(" ".join(won["line"]))).is_won
    assert won["moves"] == len(won["line"]) - won["line"].count("recycle")
    assert won.get("kindness") == (kindness(good) if variant is HEART else None)
    assert again == won


def test_solve_takes_a_deck_that_is_typed_from_its_bottom():
    typed = " ".join(map(str, WINNABLE.layout + WINNABLE.deck[::-1]))
    assert (
        run("solve --deck-order bottom-first -", typed).stdout
        == run("solve -", str(WINNABLE)).stdout
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_solve_reads_a_file_as_windows_saves_it(tmp_path, encoding):
    file = tmp_path / "deal.txt"
    file.write_text(f"# café\r\n{WINNABLE}".replace(" ", "\u00a0"), encoding)
    assert run(["solve", "--json", str(file)]).stdout == run("solve --json -", str(WINNABLE)).stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("gap", [" ", "·", " – "])
def test_solve_reads_suit_signs_however_little_they_look_like_prose(encoding, gap):
    typed = str(WINNABLE).translate(str.maketrans("cdhs", "♣♦♥♠")).replace(" ", gap)
    answer = run("solve --json -", typed.encode(encoding)).stdout
    assert json.loads(answer) == json.loads(run("solve --json -", str(WINNABLE)).stdout)


@pytest.mark.parametrize(
    ("command", "stdin", "cause"),
    [
        ("solve -", "", "There is no deal here"),
        ("solve -", f"{WINNABLE}\n2c", "the deal has 53 cards"),
        ("solve no-such-file", "", "Cannot read no-such-file: No such file"),
        ("solve --variant heart --passes 1 -", "", "endless passes"),
        ("deal --level hard --passes 1", "", "Pyramid has no levels"),
    ],
)
def test_bad_input_exits_2_with_one_message(command, stdin, cause):
    result = run(command, stdin)
    assert (result.exit_code, result.stdout) == (2, "")
    [message] = result.stderr.splitlines()
    assert cause in message


@pytest.mark.parametrize("passes", [1, 3])
def test_deal_prints_fresh_winnable_deals(passes):
    lines = run(f"deal --passes {passes} --count 2").stdout.splitlines()
    assert len(set(lines)) == 2
    assert all(solve(start(Deal.from_notation(PYRAMID, line, passes))) for line in lines)


@pytest.mark.parametrize(
    ("level", "least", "most", "wins"),
    [
        ("easy", 0.9, 1, range(95, 101)),
        ("medium", 0.4, 0.65, range(51)),
        ("hard", 1e-12, 0.15, range(6)),
    ],
)
def test_deal_keeps_to_hearts_levels(level, least, most, wins):
    deal = Deal.from_notation(HEART, run(f"deal --variant heart --level {level}").stdout, None)
    assert least <= kindness(deal) <= most
    assert len(plain_wins(deal)) in wins


def test_deal_keeps_to_pyramids_level():
    deal = Deal.from_notation(PYRAMID, run("deal --level hard").stdout, 3)
    assert len(plain_wins(deal)) <= 3


@pytest.mark.parametrize(("variant", "passes"), RULES.values(), ids=RULES)
def test_with_par_the_line_is_a_shortest_one(variant, passes):
    deal = seeded_deal(variant, passes=passes)
    options = f"--passes {passes}" if passes else "--variant heart"
    answer = json.loads(run(f"solve {options} --par --json -", str(deal)).stdout)
    assert replay(deal, parse_line(" ".join(answer["line"]))).is_won
    assert answer["moves"] == answer["par"] == count_moves(shortest_win(start(deal)))


def test_solve_draws_the_layout_and_gives_every_move_in_words():
    deal = seeded_deal(PYRAMID, {0: "Th", 1: "As", 2: "2c"})
    heading, drawing, steps = run("solve --par -", str(deal)).stdout.strip().split("\n\n")
    par = count_moves(shortest_win(start(deal)))
    assert heading == f"Deal 1: won in {par} moves, which is par"
    assert drawing.splitlines()[:2] == ["row 1              10h", "row 2             As  2c"]
    assert steps.splitlines()[-1].startswith(
        f"   {par}  Pair the 10 of hearts (row 1, card 1) with the 3"
    )
    assert "which is par" not in run("solve -", str(deal)).stdout


def test_a_long_file_shows_progress_on_a_terminal_and_keeps_its_output_clean():
    screen, terminal = pty.openpty()
    answers = subprocess.run(
        [SOLITAIRE, "solve", "--json", "-"],
        input=f"{WINNABLE}\n" * 3,
        stdout=subprocess.PIPE,
        stderr=terminal,
        text=True,
        env={"TERM": "xterm"},
    ).stdout
    shown = os.read(screen, 65536).decode()
    os.close(terminal)
    os.close(screen)
    assert "3/3" in shown
    assert [json.loads(line)["winnable"] for line in answers.splitlines()] == [True] * 3
