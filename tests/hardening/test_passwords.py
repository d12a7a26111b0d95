import threading
from functools import partial
from unittest import mock

import pytest
from argon2 import PasswordHasher

from tests.support.client import PASSWORD, at_once, ok, refusal


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


def watching(method, watch):
    """Runs argon2's real method, after a look at the moment in which it is called."""
    real = getattr(PasswordHasher, method)

    def watched(*arguments):
        watch()
        return real(*arguments)

    return mock.patch.object(PasswordHasher, method, watched)


def test_any_8_to_128_characters_will_do_and_are_stored_with_argon2id(site):
    for number, password in enumerate(["zqxjkvwm", "🂡\0 é" * 32]):
        site.visitor().sign_up(f"Player {number}", password)
        ok(site.visitor().sign_in(f"Player {number}", password))
        refusal(site.visitor().sign_in(f"Player {number}", password[:-1]), 401, "bad_credentials")
    for (stored,) in site.query("SELECT password_hash FROM accounts"):
        assert stored.startswith("$argon2id$v=19$m=19456,t=2,p=1$")


def test_hashing_holds_no_connection_and_an_unknown_name_costs_a_hash_too(site, player):
    pool = site.services.database.engine.pool
    held = []
    with watching("hash", lambda: held.append(pool.checkedout())):
        player.sign_up()
    with watching("verify", lambda: held.append(pool.checkedout())):
        for name in ("Ann Lee", "Nobody at all"):
            site.visitor().sign_in(name)
    assert held == [0, 0, 0]


def test_two_passwords_are_hashed_at_a_time(site):
    real = PasswordHasher.hash
    inside = threading.BoundedSemaphore(2)
    pairs = threading.Barrier(2)

    def hash_beside_one_other(*arguments):
        assert inside.acquire(blocking=False), "a third hash has begun"
        pairs.wait(timeout=30)
        try:
            return real(*arguments)
        finally:
            inside.release()

    with mock.patch.object(PasswordHasher, "hash", hash_beside_one_other):
        at_once(*(partial(site.visitor().sign_up, f"Player {number}") for number in range(8)))
    assert site.count("accounts") == 8


def test_a_refusal_never_repeats_a_password(player):
    for body in (
        {"password": PASSWORD},
        {"name": 1, "password": PASSWORD},
        {"name": "Ann", "password": [PASSWORD]},
    ):
        answer = player.post("/account", json=body)
        refusal(answer, 422, "bad_request")
        assert PASSWORD not in answer.text
