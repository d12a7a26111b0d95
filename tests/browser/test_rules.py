"""The browser's rules and table, on their own."""

import json
from random import Random

from app.api.variants import describe
from app.engine.deal import Deal
from app.engine.position import start
from app.engine.rules import apply, legal_steps, status
from app.solver.solve import solve
from tests.browser.deals import PYRAMID_DEAL
from tests.support.deals import RULES

POSITIONS = 10_000
JUDGE = """async ([variant, passes, games]) => {
    const { replay } = await import("/static/js/game/rules.js");
    return JSON.stringify(JSON.parse(games).map(([cards, line]) => {
        let position = replay({ variant, cards, passes }, []);
        const verdict = () => [position.status, position.steps.join(" ")];
        const verdictAfter = (step) => { position = position.after(step); return verdict(); };
        return [verdict(), ...line.map(verdictAfter)];
    }));
}"""


def seeded_game(variant, passes, rng):
    """The deal, its line and the engine's verdicts. One game in four is played to a win, if any."""
    position = start(Deal.shuffled(variant, passes, rng))
    planned = list(solve(position) or ()) if rng.random() < 0.25 else []
    line, verdicts = [], []
    while True:
        legal = legal_steps(position)
        verdicts.append([status(position).value, " ".join(map(str, legal))])
        if not legal or (len(line) >= 110 and not planned):
            return [str(card) for card in position.deal.cards], line, verdicts
        step = planned.pop(0) if planned else rng.choice(legal)
        line.append(str(step))
        position = apply(position, step)


def test_the_browsers_rules_agree_with_the_engine(tab):
    tab.visit("/privacy")
    rng = Random(1)
    for variant, passes in RULES.values():
        games, verdicts, seen = [], [], set()
        while sum(map(len, verdicts)) < POSITIONS / len(RULES) or len(seen) < 3:
            cards, line, expected = seeded_game(variant, passes, rng)
            games.append([cards, line])
            verdicts.append(expected)
            seen |= {verdict[0] for verdict in expected}
        rules = [describe(variant).model_dump(), passes, json.dumps(games)]
        assert json.loads(tab.page.evaluate(JUDGE, rules)) == verdicts


def test_a_table_that_is_destroyed_leaves_its_root_free_for_another(tab):
    tab.visit(f"/play/{tab.api.start_deal(PYRAMID_DEAL, 'turn')['id']}")
    asked = tab.page.evaluate("""async () => {
        const { replay } = await import("/static/js/game/rules.js");
        const { createTable } = await import("/static/js/table/table.js");
        const data = document.querySelector("#table-data").textContent;
        const { variants, table, settings } = JSON.parse(data);
        const deal = { variant: variants.pyramid, cards: table.details.cards, passes: 3 };
        const root = document.body.appendChild(document.querySelector(".room").cloneNode(true));
        root.querySelectorAll(".slot, .card").forEach((each) => each.remove());
        const asked = [];
        const open = (name) => createTable(root, {
            position: replay(deal, []),
            settings,
            controls: { onSteps: (steps) => asked.push(`${name} ${steps}`), onUndo() {} },
        });
        open("first").destroy();
        open("second");
        root.querySelector('[data-place="22"]').click();
        return [asked, root.querySelectorAll(".card").length];
    }""")
    assert asked == [["second 22"], 52]
