"""`solitaire serve`"""

import errno
import os
import signal
import socket
from contextlib import suppress
from tempfile import TemporaryDirectory

import click
import uvicorn
from uvicorn.supervisors import Multiprocess

from app.db.migrate import describe, migrate
from app.errors import StartupError
from app.settings import load_settings
from app.web.metrics import FOLDER_VARIABLE
from app.web.server import server_config

_EVERY_INTERFACE = ("0.0.0.0", "::")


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
    with _listen(host, port) as listener:
        migrate(settings.database_url)
        config = server_config("app.main:production_app", settings, workers)
        _announce(host, listener.getsockname()[1])
        if settings.public_url:
            click.echo(f"Players reach it at {settings.public_url}")
        click.echo(f"Games are kept in {describe(settings.database_url)}. Ctrl-C stops the server.")
        # uvicorn raises the signal again once it has shut down, which would be no clean exit.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            if workers > 1:
                with TemporaryDirectory(prefix="solitaire-metrics-") as folder:
                    os.environ[FOLDER_VARIABLE] = folder
                    Multiprocess(config, sockets=[listener]).run()
            else:
                uvicorn.Server(config).run(sockets=[listener])


def _listen(host: str, port: int) -> socket.socket:
    """Bound here, so that a failure is one sentence and the printed address works at once."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise StartupError(
                f"Port {port} is already in use; choose another with --port (or PORT= for make)."
            ) from None
        reason = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise StartupError(f"Cannot listen on {host} port {port}: {reason}.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _announce(host: str, port: int) -> None:
    is_open = host in _EVERY_INTERFACE
    name = "localhost" if is_open else f"[{host}]" if ":" in host else host
    click.echo(f"Heart & Pyramid is at http://{name}:{port}")
    if is_open:
        click.echo(f"Other devices on this network: http://{_network_address()}:{port}")


def _network_address() -> str:
    """This machine's address as its neighbours see it."""
    # Connecting a UDP socket only picks a route; no packet goes to this documentation address.
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(("192.0.2.1", 9))
        except OSError:
            return socket.gethostname()
        return str(probe.getsockname()[0])
