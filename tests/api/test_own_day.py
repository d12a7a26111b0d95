"""The daily on the player's own day. The site's zone is UTC, where it begins as Saturday noon."""

import pytest

from tests.support.client import ok, refusal
from tests.support.engines import both_databases

FRIDAY, SATURDAY, SUNDAY, MONDAY = (f"2026-03-{day}" for day in range(13, 17))
EAST, WEST = "Pacific/Kiritimati", "Pacific/Pago_Pago"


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
def test_the_day_turns_at_the_players_midnight_with_two_hours_of_grace(
    site, player, zone, date, begins, ends
):
    site.clock.set(begins)
    site.clock.advance(seconds=-1)
    move(player, zone)
    refusal(player.get(f"/daily/pyramid/{date}"), 404, "not_found")
    site.clock.set(begins)
    assert (day(player)["date"], day(player)["ends_at"]) == (date, ends)
    slow = move(site.visitor(), zone)
    games = player.daily(), slow.daily()
    site.clock.set(ends)
    site.clock.advance(hours=2, seconds=-1)
    site.win_quickly(player, games[0])
    site.clock.advance(seconds=1)
    site.win_quickly(slow, games[1])
    assert [day(each, date)["result"]["late"] for each in (player, slow)] == [False, True]
    assert player.streak() == slow.streak() == (1, 1)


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
    assert closes == [f"{SUNDAY}T12:00:00Z", f"{MONDAY}T02:00:00Z", f"{MONDAY}T13:00:00Z"]
    assert site.query("SELECT * FROM deals") == stored


@both_databases
def test_for_a_player_with_a_zone_the_seal_lasts_until_the_date_has_closed_everywhere(site):
    zoned, script = move(site.visitor(), "Europe/London"), site.visitor()
    games = {player: win(site, player) for player in (zoned, script)}
    paste = {"variant": "pyramid", "deal": str(site.deal_of(games[zoned]["id"]))}
    site.clock.set(f"{SUNDAY}T13:59:59Z")
    refusal(zoned.ask_for_review(games[zoned]), 409, "sealed")
    refusal(zoned.post("/games", json=paste), 409, "sealed")
    assert script.review(games[script])["par_line"]
    assert "/review/" not in zoned.page("/").text
    site.clock.advance(seconds=1)
    assert f"/review/{games[zoned]['id']}" in zoned.page("/").text
    assert zoned.review(games[zoned])["par_line"]


def test_a_flight_west_reopens_nothing_and_gives_no_second_result(site, player):
    site.clock.set(f"{SUNDAY}T09:00+14:00")
    win(site, move(player, EAST))
    result = day(player)["result"]
    move(player, WEST)
    assert (day(player)["date"], player.streak()) == (SATURDAY, (1, 1))
    assert win(site, player)["mode"] == "daily"
    assert day(player)["result"]["late"], "Saturday had closed in the east"
    assert win(site, player, date=FRIDAY)["mode"] == "practice"
    site.clock.advance(days=1)
    site.win_quickly(player, player.replay(player.daily()))
    assert (day(player)["result"], player.streak()) == (result, (2, 2))


@pytest.mark.parametrize(("hours", "streak"), [(23.9, 3), (24, 1)])
def test_a_flight_east_skips_a_date_which_can_be_won_late_for_a_day(site, player, hours, streak):
    site.clock.set(f"{FRIDAY}T23:30-11:00")
    win(site, move(player, WEST))
    move(player, EAST)
    assert win(site, player)["date"] == SUNDAY
    assert player.streak() == (1, 1), "no day is forgiven"
    game = player.daily(date=SATURDAY)
    assert day(player, SATURDAY)["closes_at"] == f"{SATURDAY}T10:30:00Z"
    site.clock.advance(hours=hours)
    site.win_quickly(player, game)
    assert player.streak()[0] == streak
    assert player.read(f"/daily/pyramid/{SATURDAY}/leaderboard")["total"] == 0


def test_a_first_zone_reopens_no_deadline_that_a_player_had_lived_by(site, player):
    game, newcomer = player.daily(), site.visitor()
    site.clock.set(f"{SUNDAY}T03:00Z")
    for each in (player, newcomer):
        move(each, "America/Los_Angeles")
    site.win_quickly(player, game)
    win(site, newcomer)
    assert [day(each)["result"]["late"] for each in (player, newcomer)] == [True, False]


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


def test_a_zone_cannot_be_unset_nor_changed_without_end(site, player):
    move(move(player, None), EAST)
    assert "not unset" in refusal(
        player.patch("/me/settings", json={"timezone": None}), 422, "bad_request"
    )
    answers = [player.patch("/me/settings", json={"timezone": zone}) for zone in (WEST, EAST) * 50]
    assert [answer.status_code for answer in answers] == [200] * 99 + [429]
    site.clock.advance(days=6)
    move(player, EAST)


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
    assert (page.count("15\xa0Mar") > 3, "14\xa0Mar" in page) == (True, False)


def test_a_streak_that_can_be_saved_has_one_message(site, player):
    """Scenario: a streak that can still be saved."""
    win(site, player)
    site.clock.advance(days=2)
    page = player.page("/").text
    assert "Your streak can still be saved" in page
    assert '<p class="streak" data-for-today hidden>' in page


def test_a_tie_is_called_a_tie(site):
    """Scenario: players tie for first."""
    players = [site.visitor() for _ in range(3)]
    site.visitor().daily()
    for player in players:
        win(site, player)
    page = player.page("/leaderboard/pyramid/today").text
    assert "You share rank 1 of 3" in page
    assert "2 other players have the same result." in page
    assert "better than" not in page


@both_databases
@pytest.mark.parametrize(
    ("account_zone", "guest_zone", "is_late"),
    [(None, "America/Los_Angeles", False), (WEST, EAST, True)],
)
def test_signing_in_neither_closes_a_guests_day_nor_reopens_it(
    site, player, account_zone, guest_zone, is_late
):
    player.sign_up()
    move(player, account_zone).start()
    site.clock.set(f"{SUNDAY}T03:00Z")
    guest = move(site.visitor(), guest_zone)
    game = guest.daily(date=SATURDAY)
    ok(guest.sign_in())
    site.win_quickly(guest, game)
    assert day(player, SATURDAY)["result"]["late"] == is_late
