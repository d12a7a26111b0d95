"""The standings of weeks and months, medals, the first-try board and playback."""

from collections import defaultdict
from datetime import date, timedelta
from random import Random

from sqlalchemy import event

from app.accounts.operator import Operator
from tests.support.client import PASSWORD, ok, refusal
from tests.support.engines import both_databases
from tests.support.hosts import id_of

WEEK = "/standings/week/today"
BOARD = "/daily/heart/today/leaderboard"
TOTALS = ("stars", "first_tries", "wins", "over_par")
EVERY_RESULT = """SELECT results.player_id, name, hidden, void, dailies.day, results.moves, par,
        late, games.assisted, games.first_try, dailies.variant
    FROM results JOIN dailies ON dailies.id = daily_id JOIN deals ON deals.id = dailies.deal_id
    JOIN players ON players.id = results.player_id JOIN games ON games.id = game_id"""


def named(site, name):
    player = site.visitor()
    ok(player.patch("/me", json={"name": name}))
    return player


def win(site, player, variant="heart", *, detour=0, helped=False, undone=False, **fields):
    game = player.daily(variant, **fields)
    if helped:
        player.hint(game)
    if undone:
        player.undo(player.play(game, "turn"))
    return site.win_quickly(player, game, detour=detour)


def set_hidden(site, player, is_hidden):
    player_id = id_of(player)
    with site.services.database.write() as conn:
        Operator(conn, site.clock()).set_hidden(player_id, is_hidden=is_hidden)


def rows(board, *fields):
    return [tuple(entry[field] for field in fields) for entry in board["entries"]]


def recount(site, first, last):
    """Each player's rank and totals, from the won games alone."""
    totals = defaultdict(lambda: [0, 0, 0, 0])
    for row in site.query(EVERY_RESULT):
        if first <= str(row.day) <= last and not (row.late or row.hidden or row.void):
            limits = (row.par + row.par // 4, row.par + row.par // 10)
            stars = 1 + sum(row.moves <= limit and not row.assisted for limit in limits)
            for at, part in enumerate((stars, row.first_try, 1, row.moves - row.par)):
                totals[row.name][at] += part
    order = {name: (-each[0], -each[1], each[3]) for name, each in totals.items()}
    return sorted(
        (1 + sum(other < order[name] for other in order.values()), name, *each)
        for name, each in totals.items()
    )


@both_databases
def test_the_standings_always_equal_a_plain_recount(open_site, database_url):
    rng = Random(database_url.partition(":")[0])
    site = open_site(now="2026-03-28T15:00Z", rate_limits=False)
    names = (f"Player {letter}{digit}" for digit in "2345" for letter in "ABCDEFGH")
    account = site.visitor()
    account.sign_up()
    players = [account, *(named(site, next(names)) for _ in range(3))]
    reader = site.visitor()

    def play(player, day="today"):
        variant = rng.choice(["heart", "heart", "pyramid"])
        if player.daily(variant, date=day)["status"] != "won":
            detour = variant == "heart" and rng.random() < 0.3
            luck = {"helped": rng.random() < 0.2, "undone": rng.random() < 0.3}
            win(site, player, variant, detour=detour, date=day, **luck)

    def leave(guest, request):
        ok(request)
        players[players.index(guest)] = named(site, next(names))

    def void_or_restore(_):
        found = site.query(
            "SELECT player_id, id, void FROM results WHERE player_id > 0 ORDER BY id"
        )
        with site.services.database.write() as conn:
            for player_id, result, was_void in rng.sample(found, min(len(found), 2)):
                Operator(conn, site.clock()).set_void(player_id, result, is_void=not was_void)

    actions = {
        "void": void_or_restore,
        "win": play,
        "late": lambda player: play(player, str(site.clock().date() - timedelta(days=1))),
        "begin": lambda _: account.change(account.daily("heart"), "turn"),
        "hide": lambda player: set_hidden(site, player, True),
        "show": lambda _: [set_hidden(site, player, False) for player in players],
        "merge": lambda guest: leave(guest, guest.sign_in(merge=True)),
        "delete": lambda guest: leave(guest, guest.request("DELETE", "/account", json={})),
    }
    for rare in ["hide", "void", "delete", "show", "void", "hide"]:  # over a weekend into April
        day = str(site.clock().date())
        for action in rng.sample([*["win"] * 5, "late", "begin", "merge", rare], 9):
            actions[action](rng.choice(players[action in ("merge", "delete") :]))
            for kind in ("week", "month"):
                board = reader.read(f"/standings/{kind}/{day}")
                expected = recount(site, board["first_day"], board["last_day"])
                assert sorted(rows(board, "rank", "name", *TOTALS)) == expected
                assert board["total"] == len(expected)
        listed = rows(reader.read(BOARD), "first_try")
        assert reader.read(BOARD, first_try=True)["total"] == listed.count((True,))
        site.clock.advance(days=1)
    for kind, day in [("week", "2026-03-28"), ("month", "2026-03-01"), ("month", "2026-04-01")]:
        board = reader.read(f"/standings/{kind}/{day}")
        expected = recount(site, board["first_day"], board["last_day"])
        assert sorted(rows(board, "rank", "name", *TOTALS)) == expected != []


@both_databases
def test_stars_rank_first_then_first_tries_then_moves_over_par(site):
    ann, bob, cyd, dee, eve, fay = (
        named(site, name) for name in ("Ann", "Bob", "Cyd", "Dee", "Eve", "Fay")
    )
    win(site, ann, helped=True)
    win(site, ann, "pyramid", helped=True)
    for player, options in [(bob, {}), (cyd, {}), (dee, {"detour": 2}), (eve, {"undone": True})]:
        win(site, player, **{"detour": 1} | options)
    board = eve.read(WEEK)
    assert (board["first_day"], board["last_day"], board["total"]) == (
        "2026-03-09",
        "2026-03-15",
        5,
    )
    ranks = [(1, "Ann"), (2, "Bob"), (2, "Cyd"), (4, "Dee"), (5, "Eve")]
    assert sorted(rows(board, "rank", "name")) == ranks
    assert [each["rank"] for each in board["around_you"]] == [2, 4, 5]
    assert (board["you"]["name"], board["climb"]) == ("Eve", {"stars": 1, "rank": 2})
    assert rows(eve.read(WEEK, offset=2, limit=2), "rank") == [(2,), (4,)]
    assert (ann.read(WEEK)["climb"], fay.read(WEEK)["you"]) == (None, None)
    assert "1 more star would take you to rank 2." in eve.page(WEEK).text

    ok(ann.patch("/me", json={"anonymous": True}))
    assert "Ann" not in eve.get(WEEK).text + eve.page(WEEK).text

    league = ok(eve.post("/leagues", json={"name": "Us"}))
    ok(dee.post("/leagues/join", json={"invite": league["invite"]}))
    table = eve.read(f"/leagues/{league['id']}/week/today")
    assert rows(table, "name", "stars", "days_won") == [("Dee", 1, 1), ("Eve", 1, 1)]


def test_a_period_still_to_come_is_not_found(player):
    for path in ("week/2026-03-16", "month/2026-04-01", "month/9999-12-31"):
        assert "still to come" in refusal(player.get(f"/standings/{path}"), 404, "not_found")
        assert player.page(f"/standings/{path}").status_code == 404
    assert player.read("/standings/week/2026-03-15")["total"] == 0
    assert player.page("/standings/week/0001-01-01").status_code == 200
    assert player.get("/standings/year/today").status_code == 422


@both_databases
def test_first_tries_are_ranked_among_themselves_and_a_merge_can_cost_one(site):
    account, guest, other = site.visitor(), site.visitor(), site.visitor()
    account.sign_up()
    account.play(account.daily("heart"), "turn")
    site.clock.advance(minutes=1)
    win(site, site.visitor(), undone=True)
    win(site, guest, detour=1)
    win(site, other, detour=2)
    assert rows(other.read(BOARD), "rank", "first_try") == [(1, False), (2, True), (3, True)]
    assert rows(other.read(BOARD, first_try=True), "rank", "is_you") == [(1, False), (2, True)]

    ok(guest.sign_in(merge=True))
    board = other.read(BOARD, first_try=True)
    assert (rows(board, "rank", "is_you"), board["total"]) == ([(1, True)], 1)
    assert account.read(WEEK)["you"]["first_tries"] == 0


@both_databases
def test_the_first_three_get_a_medal_when_the_months_last_date_closes(open_site):
    site = open_site(now="2026-03-31T12:00Z")
    players = [site.visitor() for _ in range(4)]
    for detour, player in enumerate(players):
        win(site, player, detour=detour)

    def medals():
        site.tidy()
        return [medal for (medal,) in rows(players[3].read("/standings/month/2026-03-01"), "medal")]

    site.clock.set("2026-04-01T13:59Z")
    assert medals() == [None] * 4
    site.clock.set("2026-04-01T14:00Z")
    assert medals() == [1, 2, 3, None]
    ok(players[0].request("DELETE", "/account", json={}))
    assert medals() == [2, 3, None]

    players[2].sign_up()
    ok(players[1].sign_in(merge=True))
    assert players[2].read("/me/export")["medals"] == [{"month": "2026-03-01", "rank": 2}]
    for page in ("/calendar?month=2026-03", "/statistics", "/standings/month/2026-03-01"):
        assert "Silver medal" in players[2].page(page).text


@both_databases
def test_a_line_is_given_once_the_day_has_closed_for_listed_wins_and_is_help(site, player):
    winner, hidden, leaver = site.visitor(), site.visitor(), site.visitor()
    leaver.sign_up()
    line = win(site, winner)["line"]
    win(site, hidden, detour=1)
    win(site, leaver, detour=2)
    listed, of_hidden, of_leaver = (
        f"/results/{id}/line" for (id,) in rows(player.read(BOARD), "id")
    )
    set_hidden(site, hidden, True)
    ok(leaver.request("DELETE", "/account", json={"password": PASSWORD}))
    assert rows(player.read(BOARD), "has_line") == [(True,), (False,)]

    site.clock.set("2026-03-15T13:59Z")
    refusal(player.post(listed), 409, "sealed")
    assert player.page(f"/watch/{listed.split('/')[2]}").status_code == 409
    site.clock.set("2026-03-15T14:00Z")
    for path in (of_hidden, of_leaver, "/results/999/line"):
        refusal(player.post(path), 404, "not_found")
    assert ok(player.post(listed)) == {"line": line}
    assert player.play_at_once(player.daily("heart", date="2026-03-14"), *line)["assisted"]
    late = player.read("/daily/heart/2026-03-14")["result"]
    assert (late["late"], late["stars"]) == (True, 1)
    [(late_id,)] = site.query("SELECT max(id) FROM results")
    refusal(winner.post(f"/results/{late_id}/line"), 404, "not_found")


def test_a_date_opens_with_both_games_and_where_each_stands(site, player):
    """Scenario: tap a won day in the calendar; a day with a game in progress."""
    won = win(site, player)
    player.play(player.daily(), "turn", "turn")
    site.clock.set("2027-01-02T12:00Z")
    page = player.page("/calendar/2026-03-14").text
    for words in (f"Won in {won['moves']} moves", "Rank 1 of 1", "2 moves so far", "Continue"):
        assert words in page
    assert "Leaderboard</h1>" not in page
    # Scenario: archive dates across New Year.
    for path in ("/calendar/2026-03-14", "/leaderboard/heart/2026-03-14", "/statistics"):
        assert "14 March 2026" in player.page(path).text

    before = site.count("dailies")
    assert player.page("/calendar/2026-12-25").text.count("Not played") == 2
    assert site.count("dailies") == before
    for day in (date(2027, 1, 3), date(2025, 1, 1), date.min, date.max):
        assert player.page(f"/calendar/{day}").status_code == 404


def test_few_winners_see_what_each_star_needs_and_ten_see_the_chart(site, player):
    par = win(site, player)["par"]
    page = player.page("/leaderboard/heart/today").text
    assert f"Up to {par + par // 10} moves" in page
    assert f"Up to {par + par // 4} moves" in page
    assert "Winners by moves" not in page
    for _ in range(9):
        win(site, site.visitor())
    page = player.page("/leaderboard/heart/today").text
    assert ("Winners by moves" in page, "Up to" in page) == (True, False)


def test_a_daily_win_takes_fourteen_statements(site, player):
    """That is three for its totals. A `BEGIN` counts as one."""
    game, last = site.almost_win(player, player.daily())
    statements = []
    engine = site.services.database.engine
    event.listen(engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
    player.play(game, last)
    assert sum("totals" in each or "over_par" in each for each in statements) == 3
    assert len(statements) <= 14, statements
