"""Every page."""

from fastapi import APIRouter

from app.pages import (
    account,
    api_docs,
    calendar,
    friends,
    home,
    leaderboard,
    leagues,
    play,
    reference,
    review,
    statistics,
)

PAGES = (
    home,
    play,
    review,
    leaderboard,
    friends,
    leagues,
    calendar,
    statistics,
    account,
    reference,
    api_docs,
)

router = APIRouter(include_in_schema=False)
for page in PAGES:
    router.include_router(page.router)
