"""Playing with friends: the way in, a race's room, and a challenge."""

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from app.api.variants import describe
from app.challenges.routes import TheChallenges
from app.challenges.rows import challenges_of
from app.daily.routes import TheCalendar
from app.engine.variants import VARIANTS
from app.leagues.routes import TheLeagues
from app.pages.rendering import ThePage
from app.races.rooms import MOST_MEMBERS
from app.races.routes import RoomCode, TheRooms
from app.web.services import TheDatabase

router = APIRouter()

_CHALLENGES_LISTED = 20


@router.get("/friends")
def friends(page: ThePage, rooms: TheRooms, leagues: TheLeagues, database: TheDatabase) -> Response:
    player_id = page.visitor.player_id
    with database.read() as conn:
        challenges = challenges_of(conn, player_id, _CHALLENGES_LISTED)
    return page.render(
        "friends.html",
        rooms=rooms.of(player_id),
        leagues=leagues.of(player_id),
        challenges=challenges,
    )


@router.get("/race")
async def races() -> Response:
    return RedirectResponse("/friends")


@router.get("/race/{room_code}")
def room(code: RoomCode, page: ThePage, rooms: TheRooms) -> Response:
    view = rooms.view(code, page.visitor.player_id)
    variant = VARIANTS[view.variant]
    room_data = {
        "room": view.model_dump(mode="json"),
        "variant": describe(variant).model_dump(mode="json"),
        "most_members": MOST_MEMBERS,
    }
    return page.render("race/room.html", room=view, variant=variant, room_data=room_data)


@router.get("/challenge/{challenge_code}")
def challenge(
    challenge_code: str, page: ThePage, challenges: TheChallenges, calendar: TheCalendar
) -> Response:
    view = challenges.view(challenge_code, page.visitor.player_id)
    return page.render(
        "challenge.html",
        challenge=view,
        variant=VARIANTS[view.variant],
        is_open_daily=view.date is not None and calendar.now() < calendar.close_of(view.date),
    )
