"""Every page."""

from fastapi import APIRouter

from app.pages import account, daily, friends, home, offline, reference, statistics, table, train

PAGES = (home, table, daily, train, friends, statistics, account, reference, offline)

router = APIRouter(include_in_schema=False)
for page in PAGES:
    router.include_router(page.router)
