from functools import partial
from operator import itemgetter

import pytest

from app.settings import Settings
from tests.support.client import at_once, ok, refusal
from tests.support.engines import both_databases

DAY = "2026-03-14"


def result(player, day=DAY, variant="pyramid"):
    return player.read(f"/daily/{variant}/{day}")["result"]


def board(player, day=DAY, **params):
    return player.read(f"/daily/pyramid/{day}/leaderboard", **params)


def test_dailies_follow_their_own_rules_whatever_the_settings(site, player):
    ok(player.patch("/me/settings", json={"passes": 1, "level": "medium"}))
    pyramid, heart = player.daily(), player.daily("heart")
    assert (pyramid["mode"], pyramid["date"], pyramid["passes"]) == ("daily", DAY, 3)
    assert (pyramid["level"], heart["level"]) == ("easy", "hard")


@both_databases
def test_twenty_first_visitors_at_once_get_one_daily(site, open_site):
    second_server = open_site(seed=2)
    visitors = [server.visitor() for server in (site, second_server) * 10]
    games = at_once(*(visitor.daily for visitor in visitors))
    assert len({tuple(game["layout"]) for game in games}) == 1
    assert (site.count("dailies"), site.count("deals"), site.count("games")) == (1, 1, 20)


@both_databases
def test_asking_again_returns_the_attempt_played_last(site, player):
    ask = partial(player.post, "/games", json={"variant": "pyramid", "mode": "daily"})
    player.start()
    answers = at_once(*[ask] * 5)
    assert sorted(answer.status_code for answer in answers) == [200] * 4 + [201]
    first = answers[0].json()
    second = player.replay(first)
    assert (second["mode"], ask().json()["id"]) == ("daily", second["id"])
    site.clock.advance(seconds=1)
    assert player.play(first, "turn") == ask().json()


def test_the_first_win_counts_in_whichever_attempt(site, player):
    abandoned = player.daily()
    won = site.win_quickly(player, player.replay(abandoned))
    first = result(player)
    assert (first["game"], first["moves"], first["assisted"]) == (won["id"], won["moves"], False)
    site.clock.advance(minutes=1)
    player.hint(abandoned)
    site.win_quickly(player, abandoned)
    assert result(player) == first
    assert player.replay(won)["mode"] == "practice"


def test_help_in_any_attempt_makes_the_result_assisted(site, player):
    peek = player.daily()
    player.hint(peek)
    site.win_quickly(player, player.replay(peek))
    assert result(player)["assisted"]


@both_databases
def test_a_winning_step_sent_twice_gives_one_result(site, player):
    """Scenario: the answer to the winning step is lost."""
    game = player.daily()
    *lead_up, last = site.winning_line(game["id"])
    game = player.play(game, *lead_up)
    player.play(game, last)
    retry = player.act(game, "steps", step=last)
    refusal(retry, 409, "stale")
    assert retry.json()["game"]["status"] == "won"
    assert board(player)["total"] == 1


def test_a_daily_begun_before_midnight_counts_for_its_own_day(site, player):
    """Scenario: begun at 23:58, won at 00:03."""
    site.clock.set(f"{DAY}T23:58Z")
    game = player.daily()
    site.clock.advance(minutes=5)
    site.win_quickly(player, game)
    assert board(player)["you"]["rank"] == 1
    assert result(player, "today") is None
    assert player.daily()["layout"] != game["layout"]


@pytest.mark.parametrize(
    ("won_at", "late", "ranked", "mode"),
    [
        ("2026-03-15T13:59:59Z", False, 1, "daily"),
        ("2026-03-15T14:00:00Z", True, 0, "daily"),
        ("2026-03-16T11:59:59Z", True, 0, "daily"),
        ("2026-03-16T12:00:00Z", None, 0, "practice"),
    ],
)
def test_a_win_is_ranked_then_late_then_practice(site, player, won_at, late, ranked, mode):
    game = player.daily()
    site.clock.set(won_at)
    assert player.replay(game)["mode"] == site.visitor().daily(date=DAY)["mode"] == mode
    site.win_quickly(player, game)
    assert (result(player) or {}).get("late") == late
    assert board(player)["total"] == ranked
    assert player.streak()[1] == (late is not None)


@both_databases
@pytest.mark.parametrize(
    ("day", "begins", "ends", "closes"),
    [
        ("2026-03-29", "2026-03-29T00:00:00Z", "2026-03-29T23:00:00Z", "2026-03-30T01:00:00Z"),
        ("2026-10-25", "2026-10-24T23:00:00Z", "2026-10-26T00:00:00Z", "2026-10-26T02:00:00Z"),
        ("2026-03-28", "2026-03-28T00:00:00Z", "2026-03-29T00:00:00Z", "2026-03-29T02:00:00Z"),
    ],
    ids=["23 hours", "25 hours", "the clocks change before it closes"],
)
def test_a_day_on_which_the_clocks_change(open_site, day, begins, ends, closes):
    """Scenario: the site's zone has a 23- or 25-hour day."""
    site = open_site(timezone="Europe/London")
    player = site.visitor()
    site.clock.set(begins)
    site.win_quickly(player, player.daily())
    site.clock.set(ends)
    site.clock.advance(seconds=-1)
    today = player.read("/daily/pyramid/today")
    assert (today["date"], today["ends_at"], today["closes_at"]) == (day, ends, closes)
    assert site.count("dailies") == 1
    site.clock.set(ends)
    site.win_quickly(player, player.daily())
    assert player.streak() == (2, 2)


@both_databases
def test_the_streak_counts_either_game_and_a_late_win_mends_it(site, player):
    site.win_quickly(player, player.daily("heart"))
    site.clock.advance(days=1)
    assert player.streak() == (1, 1)
    skipped = player.daily()
    site.clock.advance(days=1)
    assert player.streak() == (0, 1)
    assert "Your streak can still be saved" in player.page("/").text
    site.win_quickly(player, player.daily())
    assert player.streak() == (1, 1)
    site.win_quickly(player, skipped)
    assert player.streak() == (3, 3)
    site.clock.advance(days=2)
    assert player.streak() == (0, 3)


@both_databases
def test_equal_results_share_a_rank_and_help_ranks_last(site):
    """Scenario: two equal results and a longer one rank 1, 1, 3."""
    helped, slow, early, later = players = [site.visitor() for _ in range(4)]
    for player in players:
        site.clock.advance(minutes=1)
        game = player.daily("heart")
        if player is helped:
            player.hint(game)
        moves = site.win_quickly(player, game, detour=player is slow)["moves"]
    names = [player.read("/me")["name"] for player in (early, later, slow, helped)]
    ranking = slow.read("/daily/heart/today/leaderboard")
    fields = itemgetter("rank", "name", "moves", "assisted", "is_you")
    assert list(map(fields, ranking["entries"])) == [
        (1, names[0], moves, False, False),
        (1, names[1], moves, False, False),
        (3, names[2], moves + 27, False, True),
        (4, names[3], moves, True, False),
    ]
    page = helped.read("/daily/heart/today/leaderboard", limit=1, offset=1)
    assert (page["total"], page["entries"][0]["rank"], page["you"]["rank"]) == (4, 1, 4)


@both_databases
def test_start_up_sets_the_close_of_every_date_that_is_not_yet_over(site, player):
    def closes_after_start_up(**settings):
        site.stop()
        site.settings = Settings(
            _env_file=None, database_url=site.settings.database_url, **settings
        )
        site.start()
        return [player.reload(game)["sealed_until"] for game in games]

    games = [player.daily(date=day) for day in ("2026-03-12", "2026-03-13", DAY)]
    over = "2026-03-13T14:00:00Z"
    in_tokyo = [over, "2026-03-13T17:00:00Z", "2026-03-14T17:00:00Z"]
    assert closes_after_start_up(timezone="Asia/Tokyo") == in_tokyo
    assert closes_after_start_up() == [over, "2026-03-14T14:00:00Z", "2026-03-15T14:00:00Z"]


@both_databases
def test_the_table_is_told_until_when_a_win_gives_a_result(site, player):
    game = player.daily()
    table = f"/play/{game['id']}"
    assert player.page_data(table)["table"]["details"]["counts_until"] == "2026-03-16T12:00:00Z"
    site.win_quickly(player, game)
    assert player.page_data(table)["table"]["details"]["counts_until"] is None


def test_a_sealed_layout_is_refused_as_an_own_deal_until_its_day_closes(site, player):
    deal = site.deal_of(player.daily()["id"])
    resuited = str(deal).translate(str.maketrans("cdhs", "dhsc"))
    rows = [deal.layout[row * (row + 1) // 2 :][: row + 1] for row in range(7)]
    mirrored = " ".join(str(card) for cards in (*rows, deal.deck) for card in reversed(cards))
    site.clock.set("2026-03-15T13:59:59Z")
    for text in (str(deal), resuited, mirrored):
        body = {"variant": "pyramid", "passes": 1, "deal": text}
        refusal(site.visitor().post("/games", json=body), 409, "sealed")
    site.clock.advance(seconds=1)
    assert player.start(deal=str(deal))["mode"] == "practice"


def test_days_without_a_deal(site, player):
    for day in ("2026-03-15", "2025-03-13", "0001-01-01", "9999-12-31"):
        refusal(player.get(f"/daily/pyramid/{day}"), 404, "not_found")
        body = {"variant": "pyramid", "mode": "daily", "date": day}
        refusal(player.post("/games", json=body), 404, "not_found")
    for path in ("soon", "20260314", "today/leaderboard?limit=101", "today/leaderboard?offset=-1"):
        refusal(player.get(f"/daily/pyramid/{path}"), 422, "bad_request")
    assert site.count("dailies") == 0
