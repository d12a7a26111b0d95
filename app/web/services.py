"""How a route gets the long-lived objects that `main` builds."""

from typing import Annotated, Any, TypeVar

from fastapi import Depends, FastAPI
from fastapi.requests import HTTPConnection

from app.clock import Clock
from app.db.database import Database
from app.settings import Settings

Service = TypeVar("Service")


def register(app: FastAPI, *services: object) -> None:
    app.state.services = {type(service): service for service in services}


def service_of(request: HTTPConnection, kind: type[Service]) -> Service:
    service: Service = request.app.state.services[kind]
    return service


def provided(kind: type) -> Any:  # noqa: ANN401 - as `Depends` itself
    """Use as `Annotated[Games, provided(Games)]`."""

    async def look_up(request: HTTPConnection) -> object:
        return service_of(request, kind)

    return Depends(look_up)


TheDatabase = Annotated[Database, provided(Database)]
TheSettings = Annotated[Settings, provided(Settings)]


async def _clock(request: HTTPConnection) -> Clock:
    clock: Clock = request.app.state.clock
    return clock


TheClock = Annotated[Clock, Depends(_clock)]
