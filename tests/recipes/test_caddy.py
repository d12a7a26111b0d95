"""The manual's Caddyfile, on loopback, with a certificate from Caddy's own authority."""

import socket
import ssl
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from unittest import mock
from urllib.parse import urlsplit

from app.settings import Settings
from app.web.server import server_config
from benchmarks.postgres import free_port
from tests.recipes.manual import adapted, blocks
from tests.support.client import Client
from tests.support.races import Room, hear, hear_room
from tests.support.tools import program

CADDYS_KEEP_ALIVE_SECONDS = 120
# On loopback too, but told apart from Caddy's and the site's address in a log.
PLAYER = "127.0.0.2"
KEPT_TO_ITSELF = """\
	admin off
	auto_https disable_redirects
	default_bind 127.0.0.1
	local_certs
	ocsp_stapling off
	skip_install_trust
"""


@contextmanager
def caddy(folder, port, site_url):
    """Yields a TLS context that trusts its authority alone. Its log is left in `caddy.log`."""
    [recipe] = blocks("tls.md", "Caddy")
    replacements = {
        "\tservers {": f"{KEPT_TO_ITSELF}\tservers {{",
        "cards.example.org": f"localhost:{port}",
        "127.0.0.1:8000": urlsplit(site_url).netloc,
        "10s": "1s",
        "30s": "1s",
    }
    (folder / "Caddyfile").write_text(adapted(recipe, replacements))
    homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    command = [program("caddy"), "run"]
    with subprocess.Popen(command, cwd=folder, env=homes, stderr=subprocess.PIPE) as process:
        try:
            assert any(b"certificate obtained" in line for line in process.stderr)
            tls = ssl.create_default_context(cafile=next(folder.rglob("root.crt")))
            # It loads the certificate a moment after it has said so.
            assert any(shakes_hands(port, tls) for _ in range(5000))
            yield tls
        finally:
            process.kill()
            (folder / "caddy.log").write_bytes(process.stderr.read())


def connect(port, tls):
    plain = socket.create_connection(("127.0.0.1", port), timeout=20, source_address=(PLAYER, 0))
    return tls.wrap_socket(plain, server_hostname="localhost")


def shakes_hands(port, tls):
    with suppress(ssl.SSLError, ConnectionError), connect(port, tls):
        return True
    return False


def test_a_race_is_played_through_caddy_and_its_socket_outlasts_half_requests(tmp_path, open_site):
    port = free_port()
    origin = f"https://localhost:{port}"
    site = open_site(public_url=origin)
    with ExitStack() as stack:
        tls = stack.enter_context(caddy(tmp_path, port, site.url))
        ann, bob = (stack.enter_context(Client(origin)) for _ in range(2))
        bob.headers["Origin"] = origin
        room = Room(ann, bob)
        _, game = room.begin(site)
        assert list(bob.cookies) == ["__Host-player"]
        live = stack.enter_context(room.socket(ann, ssl=tls, origin=origin))
        hear_room(live)

        head = b"POST /api/v1/games HTTP/1.1\r\nHost: localhost\r\n"
        halves = [head, head + b"Content-Type: application/json\r\nContent-Length: 20\r\n\r\n{"]
        slow = [stack.enter_context(connect(port, tls)) for _ in halves]
        for connection, half in zip(slow, halves, strict=True):
            connection.sendall(half)
        for connection in slow:
            # Until it is closed. A connection that stays open raises `TimeoutError`.
            while connection.recv(4096):
                pass

        assert site.win_quickly(bob, game)["status"] == "won"
        assert hear(live, lambda news: news["type"] == "progress")["seat"] == 1


def test_caddy_logs_no_address_or_link_while_the_site_is_down(tmp_path):
    port = free_port()
    with (
        caddy(tmp_path, port, f"http://127.0.0.1:{free_port()}") as tls,
        connect(port, tls) as player,
    ):
        player.sendall(b"GET /leagues/a-secret-link HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert player.recv(4096).startswith(b"HTTP/1.1 502")
    log = (tmp_path / "caddy.log").read_text()
    assert PLAYER not in log
    assert "a-secret-link" not in log


def test_the_site_keeps_an_idle_connection_for_longer_than_caddy_reuses_it():
    with mock.patch("uvicorn.Config.configure_logging"):
        config = server_config("app.main:production_app", Settings(_env_file=None))
    assert config.timeout_keep_alive > CADDYS_KEEP_ALIVE_SECONDS
