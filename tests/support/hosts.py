"""A host, and the command line that makes one."""

from click.testing import CliRunner

from app.cli import main


def id_of(player):
    return int(player.read("/me")["identity"].partition(":")[2])


def players_command(site, *words):
    url = site.settings.database_url.render_as_string(hide_password=False)
    arguments = ["players", *map(str, words)]
    return CliRunner().invoke(main, arguments, env={"SOLITAIRE_DATABASE_URL": url})


def make_host(site, player, name="Hal Host"):
    player.sign_up(name)
    assert players_command(site, "promote", id_of(player)).exit_code == 0
    return player
