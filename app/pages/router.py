"""Every page."""

from fastapi import APIRouter

from app.pages import home, leaderboard, play, reference

router = APIRouter(include_in_schema=False)
for page in (home, play, leaderboard, reference):
    router.include_router(page.router)
