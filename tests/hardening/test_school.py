"""A school behind one address, on the default limits."""

import pytest

from app.accounts.throttle import GUESSES_BEFORE_IP_THROTTLE
from app.web.rate_limits import NEW_GUESTS, PASSWORD_CHECKS, SIGN_UPS, WRONG_CODES
from tests.support.client import PASSWORD, ok, refusal
from tests.support.races import Room

PUPILS = 2000


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


def guest(site):
    pupil = site.visitor()
    ok(pupil.patch("/me", json={}))
    return pupil


def test_the_last_pupil_of_the_school_plays_signs_up_and_joins_like_the_first(site):
    def be_a_pupil(name):
        pupil = site.visitor()
        pupil.play(pupil.daily(), "turn")
        pupil.get(f"/races/TYPO{name}")
        pupil.sign_up(name)
        at_home = site.visitor()
        ok(at_home.sign_in(name))
        return at_home

    first = be_a_pupil("First")
    # The others do all that the first did, which would take minutes.
    for_all = "UPDATE rate_counters SET uses = uses * :others WHERE key LIKE '%127.0.0.1'"
    site.query(for_all, others=PUPILS - 1)
    Room(first, be_a_pupil("Last"))

    counts = dict(site.query("SELECT key, uses FROM rate_counters"))
    for rate in (NEW_GUESTS, SIGN_UPS, PASSWORD_CHECKS, WRONG_CODES):
        assert counts[f"{rate.name}:127.0.0.1"] == PUPILS


@pytest.mark.parametrize("has_cookie", [True, False])
def test_a_wrong_code_that_is_repeated_holds_up_nobody(site, player, has_cookie):
    room = Room(player)
    pupil = guest(site) if has_cookie else site.visitor()
    for _ in range(WRONG_CODES.by_player + 1):
        refusal(pupil.post("/races/MISTYPED/join"), 404, "not_found")
    for classmate in (site.visitor(), pupil):
        ok(room.post(classmate, "join"))


def test_a_pupil_who_guesses_codes_is_stopped_alone(site, player):
    room = Room(player)
    guesser = guest(site)
    statuses = [guesser.get(f"/races/{number:08}").status_code for number in range(150)]
    assert statuses == [404] * 100 + [429] * 50
    refusal(room.post(guesser, "join"), 429, "rate_limited")
    for classmate in (site.visitor(), guest(site)):
        ok(room.post(classmate, "join"))
    assert site.query("SELECT uses FROM rate_counters WHERE key = 'codes:127.0.0.1'") == [(100,)]


def test_new_cookies_do_not_get_a_guesser_past_the_limit_of_the_address(site, player):
    room = Room(player)
    guest(site).get("/races/MISTYPED")
    spend = "UPDATE rate_counters SET uses = :most WHERE key = 'codes:127.0.0.1'"
    site.query(spend, most=WRONG_CODES.by_address)
    refusal(room.post(guest(site), "join"), 429, "rate_limited")


@pytest.mark.parametrize("has_cookie", [True, False])
def test_a_pupil_who_guesses_a_classmates_password_does_not_lock_them_out(site, player, has_cookie):
    player.sign_up()
    guesser = guest(site) if has_cookie else site.visitor()
    answers = [guesser.sign_in(password="wrong") for _ in range(PASSWORD_CHECKS.by_player + 10)]
    assert [answer.status_code for answer in answers].count(401) == 5

    assert answers[-1].json()["guest_helps"] != has_cookie
    ok((site.visitor() if has_cookie else guest(site)).sign_in())
    ok(player.post("/account/recovery-code", json={"password": PASSWORD}))


def test_new_cookies_do_not_give_a_guesser_tries_without_end(site, player):
    player.sign_up()
    guessers = [guest(site) for _ in range(12)]
    statuses = [each.sign_in(password="wrong").status_code for each in guessers for _ in range(5)]
    assert statuses.count(401) == 51
    ok(player.post("/account/recovery-code", json={"password": PASSWORD}))


@pytest.mark.parametrize("scale", [0.5, 3])
def test_the_scale_multiplies_the_limits_of_an_address_and_no_players(open_site, scale):
    site = open_site(rate_scale=scale)
    pupil, stranger = guest(site), site.visitor()
    typos = (f"/races/{number:08}" for number in range(100))
    for visitor in (pupil, stranger):
        visitor.get(next(typos))

    def ask_with_one_left(key, most, ask):
        spend = "UPDATE rate_counters SET uses = :uses WHERE key = :key"
        site.query(spend, key=key, uses=int(most) - 1)
        statuses = [ask().status_code for _ in range(2)]
        site.query(spend, key=key, uses=0)
        return statuses

    for key, most, visitor in [
        ("codes:player 1", WRONG_CODES.by_player, pupil),
        ("codes:unknown at 127.0.0.1", WRONG_CODES.without_cookie * scale, stranger),
        ("codes:127.0.0.1", WRONG_CODES.by_address * scale, pupil),
    ]:
        assert ask_with_one_left(key, most, lambda at=visitor: at.get(next(typos))) == [404, 429]
    assert ask_with_one_left(
        "guests:127.0.0.1", NEW_GUESTS.most * scale, lambda: site.visitor().patch("/me", json={})
    ) == [200, 429]


@pytest.mark.parametrize(("scale", "tries"), [(0.1, 1), (3, 3)])
def test_the_scale_multiplies_an_addresss_tries_at_a_much_guessed_password(open_site, scale, tries):
    site = open_site(rate_scale=scale)
    site.visitor().sign_up()
    guesser = guest(site)
    guesser.sign_in(password="wrong")
    site.query("UPDATE wrong_guesses SET guesses = :alarm", alarm=GUESSES_BEFORE_IP_THROTTLE)
    statuses = [guesser.sign_in(password="wrong").status_code for _ in range(tries + 1)]
    assert statuses == [401] * tries + [429]
