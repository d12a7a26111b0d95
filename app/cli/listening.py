"""Opens the sockets that `solitaire serve` listens on, and prints their addresses."""

import errno
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import click

from app.errors import StartupError

_ALL_IPV4 = "0.0.0.0"
_ALL_ADDRESSES = "::"


@contextmanager
def listening(host: str, port: int) -> Iterator[list[socket.socket]]:
    """Binds the sockets before uvicorn starts, so that a failure gives a one-line error."""
    with ExitStack() as stack:
        sockets = [stack.enter_context(_listen(host, port))]
        if host == _ALL_ADDRESSES:
            # IPv4 gets its own socket. On a dual-stack socket a local proxy would appear as
            # ::ffff:127.0.0.1, which is not in the trusted proxies.
            sockets.append(stack.enter_context(_listen(_ALL_IPV4, sockets[0].getsockname()[1])))
        yield sockets


def announce(host: str, port: int) -> None:
    """Prints the addresses at which the site can be opened."""
    is_wildcard = host in (_ALL_IPV4, _ALL_ADDRESSES)
    url_host = f"[{host}]" if ":" in host else host
    name = "localhost" if is_wildcard else url_host
    click.echo(f"Heart & Pyramid is at http://{name}:{port}")
    if is_wildcard:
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
    """Returns this machine's address on the local network, or else its host name."""
    # Connecting a UDP socket only picks a route; no packet goes to this documentation address.
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(("192.0.2.1", 9))
        except OSError:
            return socket.gethostname()
        return str(probe.getsockname()[0])
