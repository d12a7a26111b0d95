"""The daily on the player's own day. The site's zone is UTC, where it begins as Saturday noon."""

from datetime import UTC, datetime, timedelta
from random import Random
from zoneinfo import ZoneInfo

import pytest

from app.clock import known_zones
from tests.support.client import ok, refusal
from tests.support.engines import both_databases

FRIDAY, SATURDAY, SUNDAY, MONDAY = (f"2026-03-{day}" for day in range(13, 17))
EAST, WEST = "Pacific/Kiritimati", "Pacific/Pago_Pago"
LOS_ANGELES, SYDNEY = "America/Los_Angeles", "Australia/Sydney"


def move(player, zone):
    ok(player.patch("/me/settings", json={"timezone": zone}))
    return player


def day(player, date="today"):
    return player.read(f"/daily/pyramid/{date}")


def win(site, player, **fields):
    return site.win_quickly(player, player.daily(**fields))


@pytest.mark.parametrize(
    ("zone", "date", "begins", "ends"),
    [
        (EAST, SUNDAY, "2026-03-14T10:00:00Z", "2026-03-15T10:00:00Z"),
        (WEST, SATURDAY, "2026-03-14T11:00:00Z", "2026-03-15T11:00:00Z"),
        ("Asia/Kathmandu", SUNDAY, "2026-03-14T18:15:00Z", "2026-03-15T18:15:00Z"),
        ("America/New_York", "2026-03-08", "2026-03-08T05:00:00Z", "2026-03-09T04:00:00Z"),
        ("America/New_York", "2026-11-01", "2026-11-01T04:00:00Z", "2026-11-02T05:00:00Z"),
    ],
    ids=["Kiritimati", "Pago Pago", "Kathmandu", "23 hours", "25 hours"],
)
def test_the_day_turns_at_the_players_midnight(site, player, zone, date, begins, ends):
    site.clock.set(begins)
    site.clock.advance(seconds=-1)
    move(player, zone)
    refusal(player.get(f"/daily/pyramid/{date}"), 404, "not_found")
    site.clock.set(begins)
    assert (day(player)["date"], day(player)["ends_at"]) == (date, ends)


@both_databases
def test_wherever_players_move_today_is_ranked_and_no_ranked_date_is_reviewed(site):
    rng = Random(1)
    zones = [EAST, "Etc/GMT+12", None, *rng.sample(sorted(known_zones()), 5)]
    players = [site.visitor() for _ in range(5)]
    attempts, reviewed = {}, set()
    for _ in range(40):
        site.clock.advance(minutes=rng.randrange(240))
        player, zone = rng.choice(players), rng.choice(zones)
        today = day(move(player, zone))
        assert today["date"] == str(site.clock().astimezone(ZoneInfo(zone or "UTC")).date())
        assert today["date"] not in reviewed
        if today["result"] is None:
            win(site, player)
            assert player.read("/daily/pyramid/today/leaderboard")["you"]
            attempts.setdefault(today["date"], (player, player.replay(player.daily())))
        for date, (owner, game) in attempts.items():
            is_ranked = site.clock() < datetime.fromisoformat(date).replace(tzinfo=UTC) + timedelta(
                hours=38
            )
            if date not in reviewed:
                answer = move(owner, rng.choice(zones)).ask_for_review(game)
                assert answer.status_code == (409 if is_ranked else 200)
                reviewed |= set() if is_ranked else {date}
    assert len(reviewed) >= 2


def test_sydney_misses_no_day(site, player):
    """Scenario: Saturday morning and Sunday noon in Sydney."""
    dates = []
    for moment in (f"{SATURDAY}T08:00+11:00", f"{SUNDAY}T12:00+11:00"):
        site.clock.set(moment)
        dates.append(win(site, move(player, "Australia/Sydney"))["date"])
    assert (dates, player.streak()) == ([SATURDAY, SUNDAY], (2, 2))


@both_databases
def test_a_date_has_one_deal_one_board_and_one_league_table_and_nobody_moves_a_deadline(site):
    east, west, script = move(site.visitor(), EAST), move(site.visitor(), WEST), site.visitor()
    league = ok(east.post("/leagues", json={"name": "Far apart"}))
    ok(west.post("/leagues/join", json={"invite": league["invite"]}))
    table = f"/leagues/{league['id']}/daily/pyramid/{SUNDAY}"
    first = win(site, east)
    for early in (west.get(table), script.get(f"/daily/pyramid/{SUNDAY}")):
        refusal(early, 404, "not_found")
    stored = site.query("SELECT * FROM deals")

    site.clock.set(f"{SUNDAY}T23:00-11:00")
    assert site.deal_of(win(site, west)["id"]) == site.deal_of(first["id"])
    assert len(east.read(table)["entries"]) == 2
    board = script.read(f"/daily/pyramid/{SUNDAY}/leaderboard")
    assert (board["tried"], board["total"]) == (2, 2)
    closes = [day(each, SUNDAY)["closes_at"] for each in (east, script, west)]
    assert closes == [f"{MONDAY}T14:00:00Z"] * 3
    late = {day(each, SUNDAY)["late_until"] for each in (east, script, west)}
    assert late == {"2026-03-17T12:00:00Z"}
    assert site.query("SELECT * FROM deals") == stored


@both_databases
@pytest.mark.parametrize("zone", [None, "Europe/London", EAST])
def test_a_daily_is_sealed_for_everyone_until_its_date_closes(site, player, zone):
    game = win(site, move(player, zone), date=SATURDAY)
    paste = {"variant": "pyramid", "deal": str(site.deal_of(game["id"]))}
    assert game["sealed_until"] == f"{SUNDAY}T14:00:00Z"
    for moment in (f"{SATURDAY}T19:01-07:00", f"{SUNDAY}T13:59:59Z"):
        site.clock.set(moment)
        refusal(player.ask_for_review(game), 409, "sealed")
        refusal(player.post("/games", json=paste), 409, "sealed")
        assert "/review/" not in player.page("/").text
    site.clock.advance(seconds=1)
    assert f"/review/{game['id']}" in player.page("/").text
    assert player.review(game)["par_line"]


@both_databases
def test_a_traveller_is_ranked_on_a_date_that_had_ended_where_they_came_from(site, player):
    site.clock.set("2026-12-31T20:00+11:00")
    win(site, move(player, SYDNEY))
    site.clock.set("2027-01-01T08:00-08:00")
    assert win(site, move(player, LOS_ANGELES))["date"] == "2027-01-01"
    assert player.read("/daily/pyramid/today/leaderboard")["you"]["rank"] == 1
    assert player.streak() == (2, 2)


@both_databases
def test_a_traveller_who_skips_a_day_gets_the_rescue_that_anyone_there_gets(site, player):
    site.clock.set("2026-12-31T20:00+11:00")
    win(site, move(player, SYDNEY))
    site.clock.set("2027-01-02T20:00-08:00")
    assert "Win either deal of 1 January" in move(player, LOS_ANGELES).page("/").text
    win(site, player, date="2027-01-01")
    assert player.streak() == (2, 2)


@both_databases
def test_a_look_from_another_device_changes_nothing_on_this_one(site, player):
    site.clock.set(f"{SATURDAY}T19:30-07:00")
    player.cookies["timezone"] = LOS_ANGELES
    game, before = player.daily(), day(player)
    laptop = site.visitor()
    laptop.cookies = {"player": player.cookies["player"], "timezone": "UTC"}
    assert day(move(laptop, "UTC"))["date"] == SUNDAY
    assert day(player) == before
    site.win_quickly(player, game)
    assert player.read("/daily/pyramid/today/leaderboard")["you"]["rank"] == 1


def test_a_flight_west_gives_no_second_result(site, player):
    site.clock.set(f"{SUNDAY}T09:00+14:00")
    win(site, move(player, EAST))
    result = day(player)["result"]
    move(player, WEST)
    assert (day(player)["date"], player.streak()) == (SATURDAY, (1, 1))
    site.clock.advance(days=1)
    site.win_quickly(player, player.replay(player.daily()))
    assert day(player)["result"] == result


@pytest.mark.parametrize(
    ("won", "now", "offered"),
    [
        ([13], "16T09:00", [14, 15]),
        ([13, 15], "16T09:00", [14]),
        ([13, 14], "16T09:00", [15]),
        ([13], "16T23:00", []),
        ([15], "16T09:00", []),
        ([], "16T09:00", []),
    ],
)
def test_home_offers_every_date_that_can_still_mend_the_streak(site, player, won, now, offered):
    move(player, SYDNEY)
    for date in won:
        site.clock.set(f"2026-03-{date}T12:00+11:00")
        win(site, player)
    site.clock.set(f"2026-03-{now}+11:00")
    page = player.page("/").text
    assert [date for date in range(10, 17) if f"Win either deal of {date} March" in page] == offered
    for date in offered:
        win(site, player, date=f"2026-03-{date}")
    if offered:
        assert player.streak()[0] == 3


def test_where_the_operator_has_set_a_zone_everyone_lives_in_it(open_site):
    site = open_site(timezone="UTC")
    player = move(site.visitor(), EAST)
    game = player.daily()
    assert (game["date"], game["sealed_until"]) == (SATURDAY, f"{SUNDAY}T02:00:00Z")


@pytest.mark.parametrize("zone", ["Mars/Olympus", "", "europe/london", "../etc", "localtime"])
def test_an_unknown_zone_is_refused_by_name(site, player, zone):
    answer = player.patch("/me/settings", json={"timezone": zone})
    assert f'"{zone}"' in refusal(answer, 422, "bad_request")
    assert site.count("players") == 0


def test_an_unknown_zone_leaves_the_player_on_the_one_that_they_had(player):
    move(player, EAST).patch("/me/settings", json={"timezone": "Mars/Olympus"})
    player.cookies["timezone"] = "Mars/Olympus"
    assert day(player)["date"] == SUNDAY
    assert day(move(player, None))["date"] == SATURDAY


def test_a_link_to_the_readers_tomorrow_says_when_it_opens_and_starts_nothing(site, player):
    sender = move(site.visitor(), EAST)
    code = ok(sender.post(f"/games/{win(site, sender)['id']}/challenge"))["code"]
    move(player, "Europe/Berlin")
    for path in (f"/leaderboard/pyramid/{SUNDAY}", f"/challenge/{code}"):
        page = player.page(path).text
        assert f'datetime="{SATURDAY}T23:00:00+00:00"' in page
        assert '"og:title" content="Daily Pyramid, Sunday 15 March"' in page
    refusal(player.post(f"/challenges/{code}/game"), 404, "not_found")
    assert player.read("/games") == []


def test_one_win_has_one_date_on_the_statistics_page(site, player):
    """Scenario: one win, seen from Auckland."""
    move(player, "Pacific/Auckland")
    for _ in range(2):
        site.win_quickly(player, player.start())
    page = player.page("/statistics").text
    assert (page.count("15\xa0Mar"), "14\xa0Mar" in page) == (2, False)


def test_a_streak_that_can_be_saved_has_one_message(site, player):
    """Scenario: a streak that can still be saved."""
    win(site, player)
    site.clock.advance(days=2)
    page = player.page("/").text
    assert "Your streak can still be saved" in page
    assert "Start a new streak" not in page


def test_a_tie_is_called_a_tie(site):
    """Scenario: players tie for first."""
    players = [site.visitor() for _ in range(3)]
    site.visitor().daily()
    for player in players:
        win(site, player)
    page = player.page("/leaderboard/pyramid/today").text
    assert "You share rank 1 of 3" in page


@both_databases
@pytest.mark.parametrize(("account_zone", "zone"), [(None, LOS_ANGELES), (EAST, EAST)])
def test_signing_in_closes_no_day_and_brings_a_zone_if_there_is_none(
    site, player, account_zone, zone
):
    player.sign_up()
    move(player, account_zone)
    site.clock.set(f"{SUNDAY}T03:00Z")
    guest = move(site.visitor(), LOS_ANGELES)
    game = guest.daily()
    assert ok(guest.sign_in())["settings"]["timezone"] == zone
    site.win_quickly(guest, game)
    assert not day(player, SATURDAY)["result"]["late"]
