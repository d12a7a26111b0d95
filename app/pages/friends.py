"""Pages for playing with friends: the overview, race rooms, challenges and leagues.

A race is a live game on one deal, a challenge is a score to beat, and a league is a private
leaderboard of the daily deals.
"""

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from app.api.variants import describe
from app.calendar import ONE_DAY
from app.challenges.service import challenges_of
from app.daily.service import find_daily
from app.engine.variants import VARIANTS
from app.leagues.service import view_of_league
from app.leagues.standings import day_table, week_table, won_weeks
from app.pages.rendering import Page, ThePage
from app.races.room import MOST_MEMBERS
from app.races.schemas import RoomView
from app.races.view import view_of_room
from app.web.services import TheServices

router = APIRouter()

_CHALLENGES_LISTED = 20


@router.get("/friends")
def friends(page: ThePage, services: TheServices) -> Response:
    player_id = page.visitor.player_id
    with services.database.read() as conn:
        challenges = challenges_of(conn, player_id, _CHALLENGES_LISTED)
    return page.render(
        "friends.html",
        usual=page.load_profile().usual,
        rooms=[
            room for room in services.rooms.of(player_id) if room.is_racing or not room.is_public
        ],
        leagues=services.leagues.list_for_player(player_id),
        challenges=challenges,
    )


@router.get("/race")
async def races() -> Response:
    return RedirectResponse("/friends")


@router.get("/race/{room_code}")
def room(room_code: str, page: ThePage, services: TheServices) -> Response:
    code = services.rooms.check_code(room_code, page.visitor.client)
    return _room_page(page, "race/room.html", services.rooms.view(code, page.visitor.player_id))


@router.get("/race/{room_code}/watch")
def watch(room_code: str, page: ThePage, services: TheServices) -> Response:
    code = services.rooms.check_code(room_code, page.visitor.client)
    return _room_page(page, "race/watch.html", services.rooms.view(code, page.visitor.player_id))


def _room_page(page: Page, template: str, view: RoomView) -> Response:
    variant = VARIANTS[view.variant]
    room_data = {
        "room": view.model_dump(mode="json"),
        "variant": describe(variant).model_dump(mode="json"),
        "most_members": MOST_MEMBERS,
    }
    return page.render(template, room=view, variant=variant, room_data=room_data)


@router.get("/challenge/{challenge_code}")
def challenge(challenge_code: str, page: ThePage, services: TheServices) -> Response:
    view = services.challenges.view(challenge_code, page.visitor.player_id)
    is_participant = view.sender.is_you or any(taker.is_you for taker in view.takers)
    # A sender in a time zone that is ahead can share a daily that is still tomorrow's here.
    if view.date and view.date > page.visitor.calendar.today() and not is_participant:
        opens_at = page.visitor.calendar.end_of(view.date - ONE_DAY)
        variant = VARIANTS[view.variant]
        return page.render("not_yet.html", variant=variant, day=view.date, opens_at=opens_at)
    return page.render(
        "challenge.html",
        challenge=view,
        usual=page.load_profile().usual,
        variant=VARIANTS[view.variant],
    )


@router.get("/league/join/{invite}")
def invitation(invite: str, page: ThePage, services: TheServices) -> Response:
    league = services.leagues.get_by_invite(invite)
    if league.has(page.visitor.player_id):
        return RedirectResponse(f"/league/{league.public_id}")
    return page.render("league/invitation.html", league=league)


@router.get("/league/{league_id}")
def league(league_id: str, page: ThePage, services: TheServices, date: str = "today") -> Response:
    calendar = page.visitor.calendar
    player_id = page.visitor.player_id
    day = calendar.read_day(date)
    today = calendar.today()
    league = services.leagues.get(player_id, league_id)
    room = services.leagues.room_in_use(league)
    with services.database.read() as conn:
        weeks = won_weeks(conn, league, calendar, player_id)
        week = week_table(conn, league, day, today, player_id)
        dailies = {variant: find_daily(conn, variant, day) for variant in VARIANTS.values()}
        tables = {
            variant: day_table(conn, league, daily, player_id) if daily else None
            for variant, daily in dailies.items()
        }
    return page.render(
        "league/league.html",
        league=view_of_league(league, player_id),
        day=day,
        is_today=day == today,
        tables=tables,
        week=week,
        weeks=weeks,
        usual=page.load_profile().usual,
        room=view_of_room(room, player_id) if room else None,
        can_open_room=not (room and room.has_others_here(player_id)),
        earlier=day - ONE_DAY if any(dailies.values()) else None,
        later=day + ONE_DAY if day < today else None,
    )
