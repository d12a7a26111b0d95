import socket
from functools import partial

import pytest

from benchmarks.postgres import free_port
from tests.support.client import Client, at_once
from tests.support.server import launch, run_command, serving


def last_words(process):
    output, errors = process.communicate(timeout=60)
    assert (process.returncode, output) == (1, "")
    [sentence] = errors.splitlines()
    return sentence


def test_serves_with_no_set_up_and_keeps_answered_steps_through_a_kill(tmp_path):
    with serving(tmp_path) as first, Client(first.url) as player:
        game = player.play(player.start(), "turn", "turn")
        first.kill()
    with serving(tmp_path) as second, Client(second.url) as returning:
        returning.cookies = player.cookies
        assert returning.reload(game)["line"] == ["turn", "turn"]
    assert second.errors == ""
    assert list(tmp_path.rglob("solitaire.db"))


def test_several_workers_serve_an_empty_postgres(tmp_path, postgres):
    url = postgres.new_database(migrated=False).replace("postgresql:", "postgres:")
    with (
        serving(tmp_path, "--workers", "2", database_url=url) as server,
        Client(server.url) as player,
    ):
        assert player.play(player.daily(), "turn")["version"] == 1
    assert server.errors == ""


@pytest.mark.parametrize("engine", ["sqlite", "postgres"])
def test_three_commands_migrate_an_empty_database_at_once(tmp_path, request, engine):
    url = f"sqlite:///{tmp_path}/new.db"
    if engine == "postgres":
        url = request.getfixturevalue("postgres").new_database(migrated=False)
    find = partial(run_command, "players", "find", "x", database_url=url)
    assert [done.stderr for done in at_once(find, find, find)] == [
        "Error: No player matches.\n"
    ] * 3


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
        ("database_url", "sqlite://"),
        ("smtp_url", "smtp://me:hunter2@127.0.0.1"),
        ("mail_from", "nobody"),
        ("trusted_proxies", "*"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, name, value):
    sentence = last_words(launch(tmp_path, **{name: value}))
    assert f"SOLITAIRE_{name.upper()} must be" in sentence
    assert "hunter2" not in sentence


def test_settings_are_read_from_a_dot_env_file(tmp_path):
    (tmp_path / ".env").write_text("\ufeffSOLITAIRE_TIMEZONE=Nowhere\r\nOTHER=1\r\n")
    assert "SOLITAIRE_TIMEZONE must be" in last_words(launch(tmp_path))


def test_a_busy_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as squatter:
        port = squatter.getsockname()[1]
        assert f"Port {port} is already in use" in last_words(launch(tmp_path, "--port", str(port)))


def test_an_unreachable_database_is_named_without_its_password(tmp_path):
    url = f"postgresql://me:hunter2@127.0.0.1:{free_port()}/cards"
    sentence = last_words(launch(tmp_path, database_url=url))
    assert "Cannot use the database at postgresql://me:***@127.0.0.1" in sentence
    assert "hunter2" not in sentence


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    letter = tmp_path / "letter.txt"
    letter.write_text("Dear Sir, " * 100)
    assert "not a database" in last_words(launch(tmp_path, database_url=f"sqlite:///{letter}"))
    assert letter.read_text() == "Dear Sir, " * 100


def test_sqlite_takes_one_worker(tmp_path):
    assert "needs Postgres" in last_words(launch(tmp_path, "--workers", "2"))
