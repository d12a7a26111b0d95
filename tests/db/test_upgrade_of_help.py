"""What migration 0006 makes of games that were stored without the one rule for help."""

from contextlib import closing

from sqlalchemy import text

from app.db.database import Database
from app.db.migrate import migrate
from app.engine.variants import HEART
from app.players.sessions import hash_token
from app.settings import read_database_url
from tests.support.client import ok
from tests.support.deals import seeded_deal
from tests.support.site import Site, winning_line

DEAL = seeded_deal(HEART)
WIN = " ".join(winning_line(DEAL))
STEPS = len(WIN.split())


def at(hour):
    return f"'2026-03-14 {hour:02}:00:00.000000'"


def game(number, player, line, version, won_at=None):
    status, won = ("'won'", at(won_at)) if won_at else ("'playing'", "NULL")
    return f"""INSERT INTO games (id, public_id, player_id, deal_id, mode, line, moves, version,
        status, assisted, played_ms, created_at, updated_at, won_at) VALUES (100 + {number},
        '{number:020}', {player}, 1, 'practice', '{line}', {number}, {version}, {status}, false, 0,
        {at(0)}, {at(0)}, {won})"""


STORED = [
    *(
        f"INSERT INTO players (id, name, settings, created_at) VALUES ({n}, 'P', '{{}}', {at(0)})"
        for n in (1, 2)
    ),
    *(
        f"INSERT INTO sessions VALUES ('{hash_token(str(n))}', {n}, '', {at(0)}, {at(0)})"
        for n in (1, 2)
    ),
    f"""INSERT INTO deals (id, variant, passes, cards, layout_key, winning_line, created_at)
        VALUES (1, 'heart', 0, '{DEAL}', '', '{WIN}', {at(0)})""",
    game(1, 1, "", 0),
    game(2, 1, WIN, STEPS, won_at=1),
    f"INSERT INTO reviews VALUES (102, '{WIN}', '[]', {at(2)})",
    game(3, 1, WIN, STEPS, won_at=3),
    game(4, 2, WIN, STEPS + 2, won_at=1),
    # A review that was given up before it showed anything.
    game(5, 2, "", 2),
    f"INSERT INTO reviews VALUES (105, '', '[]', {at(0)})",
    f"INSERT INTO challenges VALUES (1, 'C0DE', 103, {at(4)})",
    f"INSERT INTO challenge_takers VALUES (1, 1, 2, {at(5)})",
]


def test_marks_are_derived_and_a_challenge_keeps_its_results(empty_database_url, solver_pool):
    url = read_database_url(empty_database_url)
    migrate(url, "0004")
    with closing(Database(url)) as database, database.write() as conn:
        for sql in STORED:
            conn.execute(text(sql.replace(":", "\\:")))
    migrate(url)

    with closing(Site(url, solver_pool)) as site:
        sender, taker = site.visitor(), site.visitor()
        sender.cookies["player"], taker.cookies["player"] = "1", "2"
        games = sorted(sender.read("/games") + taker.read("/games"), key=lambda each: each["id"])
        marks = [(each["assisted"], each["first_try"]) for each in games]
        assert marks == [(True, False), (False, True), (True, False), *[(False, False)] * 2]

        view = taker.read("/challenges/C0DE")
        scores = [(each["moves"], each["assisted"]) for each in [view["sender"], *view["takers"]]]
        assert scores == [(3, True), (4, False)]
        assert ok(taker.post("/challenges/C0DE/game"))["id"] == games[3]["id"]
