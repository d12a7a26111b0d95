"""Gives a route the application's `Services`."""

from typing import TYPE_CHECKING, Annotated

from fastapi import Depends
from fastapi.requests import HTTPConnection

if TYPE_CHECKING:
    # The only import from a higher layer. It is a type only, so there is no cycle at run time.
    from app.services import Services


def services_of(request: HTTPConnection) -> "Services":
    services: Services = request.app.state.services
    return services


async def _services(request: HTTPConnection) -> "Services":
    """Async, as FastAPI would run a plain function on another thread."""
    return services_of(request)


TheServices = Annotated["Services", Depends(_services)]
