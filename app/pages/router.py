"""Combines the routers of all the HTML pages."""

from fastapi import APIRouter

from app.pages import (
    account,
    calendar,
    friends,
    home,
    host,
    leaderboard,
    offline,
    reference,
    review,
    statistics,
    table,
    train,
)

PAGES = (
    home,
    table,
    review,
    leaderboard,
    calendar,
    train,
    friends,
    statistics,
    account,
    host,
    reference,
    offline,
)

router = APIRouter(include_in_schema=False)
for page in PAGES:
    router.include_router(page.router)
