"""Gives routes access to the app's `Services`. Declare `services: TheServices` to inject them."""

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
    """Wraps `services_of` as async, because FastAPI runs a sync dependency in its thread pool."""
    return services_of(request)


TheServices = Annotated["Services", Depends(_services)]
