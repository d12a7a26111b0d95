"""The sockets that `solitaire serve` listens on, and the addresses that it prints for them."""

import errno
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import click

from app.errors import StartupError

_EVERY_IPV4 = "0.0.0.0"
_EVERY_ADDRESS = "::"


@contextmanager
def listening(host: str, port: int) -> Iterator[list[socket.socket]]:
    """Binds the sockets before uvicorn starts, so a failure is one sentence and not a log."""
    with ExitStack() as stack:
        sockets = [stack.enter_context(_listen(host, port))]
        if host == _EVERY_ADDRESS:
            # On one socket for both, a proxy would be ::ffff:127.0.0.1, which is not trusted.
            sockets.append(stack.enter_context(_listen(_EVERY_IPV4, sockets[0].getsockname()[1])))
        yield sockets


def announce(host: str, port: int) -> None:
    """Prints the addresses at which the site can be opened."""
    is_open = host in (_EVERY_IPV4, _EVERY_ADDRESS)
    name = "localhost" if is_open else f"[{host}]" if ":" in host else host
    click.echo(f"Heart & Pyramid is at http://{name}:{port}")
    if is_open:
        click.echo(f"Other devices on this network: http://{_network_address()}:{port}")


def _listen(host: str, port: int) -> socket.socket:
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


def _network_address() -> str:
    """This machine's address on the local network."""
    # Connecting a UDP socket only picks a route; no packet goes to this documentation address.
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(("192.0.2.1", 9))
        except OSError:
            return socket.gethostname()
        return str(probe.getsockname()[0])
