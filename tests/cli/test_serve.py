import json
import os
import socket
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner
from prometheus_client.parser import text_string_to_metric_families

from app.cli import main
from app.cli.listening import listening
from app.settings import load_settings
from benchmarks.postgres import free_port
from tests.support.client import PASSWORD, Client, refusal
from tests.support.files import mode_of
from tests.support.races import Room
from tests.support.server import serving


@pytest.fixture
def last_words(tmp_path, monkeypatch):
    """The one sentence with which `serve` gives up."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, **settings):
        settings = {"database_url": f"sqlite:///{tmp_path}/site.db", **settings}
        environment = {f"SOLITAIRE_{name.upper()}": value for name, value in settings.items()}
        result = CliRunner().invoke(main, ["serve", "--port", "0", *arguments], env=environment)
        assert (result.exit_code, result.stdout) == (1, "")
        [sentence] = result.stderr.splitlines()
        return sentence

    return run


def test_serves_with_no_set_up_and_is_quiet_and_private(tmp_path):
    with serving(tmp_path) as server, Client(server.url) as player:
        assert player.play(player.start(), "turn")["version"] == 1
        refusal(player.page("/metrics"), 404, "not_found")
        [folder] = tmp_path.rglob("heart-and-pyramid")
        assert {path.name: mode_of(path) for path in (folder, *folder.iterdir())} == {
            "heart-and-pyramid": "drwx------",
            "solitaire.db": "-rw-------",
            "solitaire.db-shm": "-rw-------",
            "solitaire.db-wal": "-rw-------",
        }
    assert (server.returncode, server.errors) == (0, "")


def test_several_workers_serve_an_empty_postgres_and_add_up_their_metrics(tmp_path, postgres):
    url = postgres.new_database(migrated=False).replace("postgresql:", "postgres:")
    token = "a-token-for-the-scraper"
    with (
        serving(tmp_path, "--workers", "2", database_url=url, metrics_token=token) as server,
        Client(server.url) as player,
    ):
        player.headers["Connection"] = "close"
        game = player.play(player.daily(), *["turn"] * 20)
        refusal(player.page("/metrics"), 401, "bad_credentials")
        metrics = player.page("/metrics", headers={"Authorization": f"Bearer {token}"}).text
    samples = [
        each for family in text_string_to_metric_families(metrics) for each in family.samples
    ]
    steps = {"method": "POST", "route": "/api/v1/games/{game_id}/steps", "status": "200"}
    counts = [each for each in samples if each.name.endswith("_count")]
    assert [each.value for each in counts if each.labels == steps] == [20]
    assert any(each.labels.get("job") == "first_fit" for each in counts)
    assert game["id"] not in metrics
    assert (server.returncode, server.errors) == (0, "")


def test_the_log_is_json_with_request_ids_and_no_secret(tmp_path):
    url = f"sqlite:///{tmp_path}/logged.db"
    with (
        serving(tmp_path, log_level="INFO", database_url=url) as server,
        Client(server.url) as player,
    ):
        code = player.sign_up()["recovery_code"]
        player.sign_in(password="a wrong guess")
        game = player.start()
        room = Room(player)
        with room.socket(player):
            proxied = player.get(room.path, headers={"X-Request-ID": "from-the-proxy"})
        with closing(sqlite3.connect(tmp_path / "logged.db", timeout=30)) as conn, conn:
            conn.execute("UPDATE accounts SET password_hash = 'spoilt'")
        crash = player.sign_in()
        cookie = player.cookies["player"]
    lines = [json.loads(line) for line in server.errors.splitlines()]
    [line] = [line for line in lines if line.get("request_id") == "from-the-proxy"]
    assert (line["route"], line["status"]) == ("/api/v1/races/{room_code}", 200)
    assert proxied.headers["x-request-id"] == "from-the-proxy"
    [report] = [line for line in lines if "exception" in line]
    assert (report["level"], report["request_id"]) == ("error", crash.headers["x-request-id"])
    for secret in (PASSWORD, "a wrong guess", code, cookie, game["id"], room.code, "127.0.0.1"):
        assert secret not in server.errors


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("timezone", "Mars/Olympus"),
        ("timezone", "Europe"),
        ("timezone", "../etc"),
        ("rate_limits", "sometimes"),
        ("public_url", "cards.example.org"),
        ("public_url", "https://example.org/cards"),
        ("database_url", "mysql://me:hunter2@127.0.0.1/cards"),
        ("database_url", "postgresql://me:hunter2@127.0.0.1:port/cards"),
        ("database_url", "postgresql://me:at@hunter2@127.0.0.1/cards"),
        ("database_url", "postgresql://me:at@127.0.0.1/hunter2@127.0.0.1/cards"),
        ("database_url", "postgresql://me:at@127.0.0.1?hunter2=@127.0.0.1/cards"),
        ("database_url", "sqlite://"),
        ("database_url", "sqlite:///~nobody-of-that-name/x.db"),
        ("direct_database_url", "postgresql://me:at@hunter2@127.0.0.1/cards"),
        ("direct_database_url", "sqlite:///x.db"),
        ("database_timeout", "0"),
        ("database_pool_size", "1"),
        ("rate_scale", "0"),
        ("rate_scale", "nan"),
        ("smtp_url", "smtp://me:hunter2@127.0.0.1"),
        ("mail_from", "nobody"),
        ("trusted_proxies", "*"),
        ("log_level", "loud"),
        ("metrics_token", "hunter2"),
    ],
)
def test_a_wrong_setting_is_named(last_words, name, value):
    sentence = last_words(**{name: value})
    assert f"SOLITAIRE_{name.upper()} must be" in sentence
    assert "hunter2" not in sentence


def test_settings_are_read_from_a_dot_env_file(tmp_path, last_words):
    (tmp_path / ".env").write_text("\ufeffSOLITAIRE_TIMEZONE=Nowhere\r\nOTHER=1\r\n")
    assert "SOLITAIRE_TIMEZONE must be" in last_words()


@pytest.mark.parametrize(
    ("name", "nearest"),
    [
        ("DATABSE_URL", "DATABASE_URL"),
        ("TIME_ZONE", "TIMEZONE"),
        ("SMTP_PORT", "SMTP_URL"),
        ("DATABASE_NAME", "DATABASE_"),
    ],
)
def test_an_unknown_setting_is_refused_with_the_nearest_name(tmp_path, last_words, name, nearest):
    # Two workers on SQLite end a start that gets past the settings.
    sentence = last_words("--workers", "2", **{name: "hunter2"})
    assert f"SOLITAIRE_{name} is not a setting. The nearest is SOLITAIRE_{nearest}" in sentence
    assert "hunter2" not in sentence
    (tmp_path / ".env").write_text(f"solitaire_{name.lower()}=hunter2\n")
    assert last_words("--workers", "2") == sentence


@pytest.mark.parametrize("service", ["SOLITAIRE", "SOLITAIRE_DB", "SOLITAIRE_DATABASE"])
def test_a_container_platforms_variables_are_not_taken_for_settings(tmp_path, monkeypatch, service):
    monkeypatch.chdir(tmp_path)
    for suffix, value in {
        "SERVICE_HOST": "127.0.0.1",
        "SERVICE_PORT": "8000",
        "SERVICE_PORT_HTTP": "8000",
        "PORT": "tcp://127.0.0.1:8000",
        "PORT_8000_TCP": "tcp://127.0.0.1:8000",
        "PORT_8000_TCP_ADDR": "127.0.0.1",
        "PORT_53_UDP_PROTO": "udp",
        "NAME": "/web/solitaire",
        "ENV_SOLITAIRE_LOG_LEVEL": "info",
        "LEFT_EMPTY": "",
    }.items():
        monkeypatch.setenv(f"{service}_{suffix}", value)
    assert load_settings().log_level == "warning"


def test_a_busy_port_is_named(last_words):
    with socket.create_server(("127.0.0.1", 0)) as squatter:
        port = squatter.getsockname()[1]
        assert f"Port {port} is already in use" in last_words("--port", str(port))


def test_an_unreachable_database_is_named_without_its_password(last_words):
    url = f"postgresql://me:hunter2@127.0.0.1:{free_port()}/cards"
    sentence = last_words(database_url=url)
    assert "Cannot use the database at postgresql://me:***@127.0.0.1" in sentence
    assert "hunter2" not in sentence


def test_a_file_that_is_no_database_is_left_alone(tmp_path, last_words):
    letter = tmp_path / "letter.txt"
    letter.write_text("Dear Sir, " * 100)
    assert "not a database" in last_words(database_url=f"sqlite:///{letter}")
    assert letter.read_text() == "Dear Sir, " * 100


def test_a_sqlite_that_is_too_old_is_named(last_words, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    assert "has SQLite 3.34.1, and the site needs 3.35" in last_words()


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_a_database_that_cannot_hold_every_name_is_refused(last_words, postgres, encoding):
    url = postgres.new_database(migrated=False, options=f"ENCODING '{encoding}' LOCALE 'C'")
    assert f"has the encoding {encoding}" in last_words(database_url=url)


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="This machine has no IPv6")
def test_every_address_includes_ipv4_under_the_name_that_proxies_are_trusted_by():
    with listening("::", 0) as sockets:
        port = sockets[0].getsockname()[1]
        for host, listener in zip(("::1", "127.0.0.1"), sockets, strict=True):
            with socket.create_connection((host, port)):
                accepted, (peer, *_) = listener.accept()
                accepted.close()
            assert peer == host


@pytest.mark.parametrize(
    ("workers", "chosen", "size"), [(5, "", 16), (6, "", 14), (30, "", 2), (6, "40", 40)]
)
def test_the_workers_pools_fit_in_postgres(postgres_url, monkeypatch, workers, chosen, size):
    """Thirty real workers would take a minute, so this reads the settings as each of them would."""
    sizes = []
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("uvicorn.Config.configure_logging", lambda _: None)
    monkeypatch.setattr(
        "uvicorn.supervisors.Multiprocess.run",
        lambda _: sizes.append(load_settings().database_pool_size),
    )
    environment = {"SOLITAIRE_DATABASE_URL": postgres_url, "SOLITAIRE_DATABASE_POOL_SIZE": chosen}
    arguments = ["serve", "--port", "0", "--workers", str(workers)]
    result = CliRunner().invoke(main, arguments, env=environment)
    assert sizes == [size]
    assert f"up to {workers * (size + 1)} connections" in result.stdout


def test_sqlite_takes_one_worker(last_words):
    assert "needs Postgres" in last_words("--workers", "2")
