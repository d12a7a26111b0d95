"""The route that load balancers and container engines ask."""

from fastapi import APIRouter
from sqlalchemy import select

from app.players.tables import players
from app.web.services import TheDatabase

router = APIRouter(tags=["health"])


@router.get("/healthz")
def health(database: TheDatabase) -> dict[str, str]:
    """200 once the database answers, else 503."""
    with database.read() as conn:
        conn.execute(select(players.c.id).limit(1))
    return {"status": "ok"}
