"""The names under which sign-ins are listed."""

import pytest

from app.players.sessions import device_of
from app.players.tables import sessions


@pytest.mark.parametrize(
    ("user_agent", "name"),
    [
        ("Mozilla/5.0 (X11; Linux) Gecko/20100101 Firefox/140.0", "Firefox on Linux"),
        ("Mozilla/5.0 (Windows NT 10.0) Chrome/150.0.0.0 Edg/150.0.0.0", "Edge on Windows"),
        ("curl/8.1.0", "curl"),
        ("", "A program"),
    ],
)
def test_a_device_is_named_by_its_browser_and_system(user_agent, name):
    assert device_of(user_agent) == name


def test_a_name_that_is_copied_from_the_header_fits_its_column():
    name = device_of(f"{'long' * 12}bot/1.0 (Windows NT 6.1; Windows Phone OS 7.5) {'x' * 9000}")
    assert name.startswith("longlong")
    assert len(name) <= sessions.c.device.type.length


def test_a_name_that_an_earlier_release_stored_is_still_translated(site, player):
    player.sign_up()
    site.query("UPDATE sessions SET device = 'Safari on iPhone'")
    assert [each["device"] for each in player.read("/sessions")] == ["Safari on iPhone"]
    player.headers["Accept-Language"] = "fr"
    assert [each["device"] for each in player.read("/sessions")] == ["Safari sur iPhone"]
