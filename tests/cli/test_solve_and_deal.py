import json

import pytest
from click.testing import CliRunner

from app.cli import main
from app.engine.deal import Deal
from app.engine.heart import HEART
from app.engine.position import start
from app.engine.pyramid import PYRAMID
from app.engine.rules import replay
from app.engine.steps import parse_line
from app.solver.kindness import kindness
from app.solver.plain_player import plain_wins
from app.solver.solve import solve
from tests.support.deals import RULES, seeded_deal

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


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_solve_reads_a_file_as_windows_saves_it(tmp_path, encoding):
    file = tmp_path / "deal.txt"
    file.write_text(f"# café\r\n{WINNABLE}".replace(" ", "\u00a0"), encoding)
    assert run(["solve", "--json", str(file)]).stdout == run("solve --json -", str(WINNABLE)).stdout


@pytest.mark.parametrize(
    ("command", "stdin", "cause"),
    [
        ("solve -", "", "There is no deal here"),
        ("solve -", f"{WINNABLE}\nZz", 'Line 2: "Zz" is not a card'),
        ("solve no-such-file", "", "Cannot read no-such-file: No such file"),
        ("solve --variant heart --passes 1 -", "", "endless passes"),
        ("deal --level hard", "", "Pyramid has no levels"),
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
        ("medium", 0.4, 0.65, range(101)),
        ("hard", 1e-12, 0.15, range(6)),
    ],
)
def test_deal_keeps_to_hearts_levels(level, least, most, wins):
    deal = Deal.from_notation(HEART, run(f"deal --variant heart --level {level}").stdout, None)
    assert least <= kindness(deal) <= most
    assert len(plain_wins(deal)) in wins
