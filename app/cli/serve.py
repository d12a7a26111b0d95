"""`solitaire serve`: migrates the database, and runs the site under uvicorn."""

import os
import signal
from contextlib import suppress
from tempfile import TemporaryDirectory

import click
import uvicorn
from uvicorn.supervisors import Multiprocess

from app.cli.listening import announce, listening
from app.db.migrate import describe, migrate
from app.errors import StartupError
from app.settings import DEFAULT_POOL_SIZE, PREFIX, Settings, load_settings
from app.web.metrics import FOLDER_VARIABLE
from app.web.server import server_config

# Postgres allows 100 connections by default. Ten are left for backups and administration.
_POSTGRES_CONNECTIONS = 90


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets others in.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="[default: 8000]")
@click.option(
    "--workers", type=click.IntRange(min=1), default=1, help="More than one needs Postgres."
)
def serve(host: str, port: int, workers: int) -> None:
    """Bring the database up to date, then serve the site."""
    settings = load_settings()
    if workers > 1 and settings.database_url.get_backend_name() == "sqlite":
        raise StartupError("More than one worker needs Postgres: set SOLITAIRE_DATABASE_URL.")
    with listening(host, port) as sockets:
        migrate(settings.database_url)
        config = server_config("app.main:production_app", settings, workers)
        announce(host, sockets[0].getsockname()[1])
        if settings.public_url:
            click.echo(f"Players reach it at {settings.public_url}")
        click.echo(f"Games are kept in {describe(settings.database_url)}. Ctrl-C stops the server.")
        # uvicorn re-raises SIGTERM after shutting down. As a KeyboardInterrupt, it exits with 0.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            if workers > 1:
                _size_worker_pools(settings, workers)
                with TemporaryDirectory(prefix="solitaire-metrics-") as folder:
                    if settings.metrics_token:
                        os.environ[FOLDER_VARIABLE] = folder
                    Multiprocess(config, sockets=sockets).run()
            else:
                uvicorn.Server(config).run(sockets=sockets)


def _size_worker_pools(settings: Settings, workers: int) -> None:
    """Divides the connections among the workers' pools, unless a pool size is configured.

    Each worker also needs one connection outside its pool, for LISTEN.
    """
    size = settings.database_pool_size
    if "database_pool_size" not in settings.model_fields_set:
        size = max(2, min(DEFAULT_POOL_SIZE, _POSTGRES_CONNECTIONS // workers - 1))
        os.environ[f"{PREFIX}DATABASE_POOL_SIZE"] = str(size)
    click.echo(f"The {workers} workers open up to {workers * (size + 1)} connections to Postgres.")
