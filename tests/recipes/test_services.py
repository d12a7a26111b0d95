"""The recipes that are read but not run: Compose, the Dockerfile, systemd and nginx."""

import re
from configparser import ConfigParser

import yaml

from app.settings import PREFIX, Settings
from tests.recipes.manual import DOCS, blocks

ROOT = DOCS.parent
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
SETTINGS = {PREFIX + name.upper() for name in Settings.model_fields}
# By default systemd gives up on a unit that starts more often than this.
START_LIMIT_BURST = 5
START_LIMIT_SECONDS = 10


def test_compose_pins_postgres_keeps_it_private_and_has_no_password_of_its_own():
    database = SERVICES["db"]
    assert (database["image"], database["volumes"]) == (
        "postgres:17",
        ["postgres-data:/var/lib/postgresql/data"],
    )
    assert "ports" not in database
    assert database["environment"]["POSTGRES_PASSWORD"].startswith("${POSTGRES_PASSWORD:?")


def test_compose_passes_all_of_dot_env_on_and_overrides_no_setting():
    app = SERVICES["app"]
    assert [file["path"] for file in app["env_file"]] == [".env"]
    for name in SETTINGS:
        assert app["environment"][name].startswith(f"${{{name}:-")


def test_the_recipes_name_no_setting_that_the_site_would_refuse():
    for file in (ROOT / "docker-compose.yml", ROOT / "Dockerfile", DOCS / "deployment.md"):
        assert set(re.findall(rf"{PREFIX}\w+", file.read_text())) <= SETTINGS


def test_the_systemd_unit_restarts_too_slowly_to_reach_the_start_limit():
    _, text = blocks("deployment.md", "Without Docker")
    unit = ConfigParser(strict=False)
    unit.read_string(text)
    assert unit["Service"]["Restart"] == "always"
    assert unit["Service"].getint("RestartSec") * START_LIMIT_BURST > START_LIMIT_SECONDS


def test_each_nginx_server_turns_off_both_logs_of_requests():
    [recipe] = blocks("tls.md", "nginx")
    _, https, http = recipe.split("server {")
    for server in (https, http):
        assert "access_log off;" in server
        assert "error_log stderr emerg;" in server
