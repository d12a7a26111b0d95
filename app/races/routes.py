"""The HTTP routes of race rooms, and the WebSocket that streams a room's changes."""

from typing import Annotated

from fastapi import APIRouter, Depends, Response, WebSocket
from fastapi.concurrency import run_in_threadpool

from app.engine.messages import Message
from app.engine.variants import VARIANTS
from app.errors import Code, Problem
from app.games.schemas import GameView, view_of
from app.players.visitor import CurrentVisitor
from app.races.room import Room
from app.races.schemas import (
    MemberChange,
    NewBotRequest,
    NewRoomRequest,
    RaceNowRequest,
    RoomChange,
    RoomView,
)
from app.races.view import view_of_room
from app.web.fields import RequestKey
from app.web.live import EXPECTED_FAILURES, feed
from app.web.services import TheServices

router = APIRouter(prefix="/races", tags=["races"])


def _room_code(room_code: str, visitor: CurrentVisitor, services: TheServices) -> str:
    return services.rooms.check_code(room_code, visitor.client)


RoomCode = Annotated[str, Depends(_room_code)]


@router.post("", status_code=201)
def open_room(
    body: NewRoomRequest, visitor: CurrentVisitor, services: TheServices, key: RequestKey = None
) -> RoomView:
    recipe = body.recipe()
    player_id = visitor.ensure_player().id
    return services.rooms.view(services.rooms.open(player_id, recipe, body.rounds, key), player_id)


@router.post("/quick")
def race_now(body: RaceNowRequest, visitor: CurrentVisitor, services: TheServices) -> RoomView:
    """Joins a public room that is gathering players, or opens one. It starts automatically."""
    player_id = visitor.ensure_player().id
    code = services.starter.race_now(player_id, VARIANTS[body.variant])
    return services.rooms.view(code, player_id)


@router.get("/{room_code}")
def get_room(code: RoomCode, visitor: CurrentVisitor, services: TheServices) -> RoomView:
    """Shows the room to anyone who has its code."""
    return services.rooms.view(code, visitor.player_id)


@router.patch("/{room_code}")
def change_room(
    code: RoomCode, body: RoomChange, visitor: CurrentVisitor, services: TheServices
) -> RoomView:
    """Sets the number of races. Only the host can, between matches."""
    services.rooms.set_rounds(code, _member_id(visitor), body.rounds)
    return services.rooms.view(code, visitor.player_id)


@router.patch("/{room_code}/me")
def change_member(
    code: RoomCode, body: MemberChange, visitor: CurrentVisitor, services: TheServices
) -> RoomView:
    """Sets whether you sit out. If so, races start without you, but you can still be the host."""
    services.rooms.set_sits_out(code, _member_id(visitor), body.sits_out)
    return services.rooms.view(code, visitor.player_id)


@router.post("/{room_code}/here")
def check_in(code: RoomCode, visitor: CurrentVisitor, services: TheServices) -> RoomView:
    """Records your presence. After your first check-in, 10 seconds without one mark you as away."""
    return services.rooms.check_in(code, visitor.player_id)


@router.post("/{room_code}/still-here", status_code=204)
def check_in_only(room_code: str, visitor: CurrentVisitor, services: TheServices) -> Response:
    """Checks in without reading the room, for a member who follows it by WebSocket."""
    if not services.rooms.mark_seen(room_code, _member_id(visitor)):
        services.rooms.check_code(room_code, visitor.client)
        raise Problem(Code.NOT_ALLOWED, Message("You are not in this room."))
    return Response(status_code=204)


@router.post("/{room_code}/bots")
def add_bot(
    code: RoomCode, body: NewBotRequest, visitor: CurrentVisitor, services: TheServices
) -> RoomView:
    """Adds a computer rival. Only the host can, between races."""
    services.rooms.add_bot(code, _member_id(visitor), body.strength)
    return services.rooms.view(code, visitor.player_id)


@router.delete("/{room_code}/members/{member_id}", status_code=204)
def remove_from_room(
    code: RoomCode, member_id: str, visitor: CurrentVisitor, services: TheServices
) -> None:
    """Lets the host remove a member, who loses their points and is banned unless they are away."""
    services.rooms.remove(code, _member_id(visitor), member_id)


@router.post("/{room_code}/join")
def join_room(code: RoomCode, visitor: CurrentVisitor, services: TheServices) -> RoomView:
    """Joins the room. Someone who joins during a race is in the next one."""
    services.rooms.join(code, visitor.ensure_player().id)
    return services.rooms.view(code, visitor.player_id)


@router.post("/{room_code}/start")
def start_race(code: RoomCode, visitor: CurrentVisitor, services: TheServices) -> RoomView:
    """Begins the countdown, if `can_start`. This also ends a race whose players are all away."""
    services.starter.start(code, _member_id(visitor))
    return services.rooms.view(code, visitor.player_id)


@router.post(
    "/{room_code}/game",
    status_code=201,
    responses={200: {"model": GameView, "description": "The game that you have already"}},
)
def take_seat(
    code: RoomCode, response: Response, visitor: CurrentVisitor, services: TheServices
) -> GameView:
    """Returns your game in the race, once the countdown is over. Play it through `/games`."""
    game, is_new = services.referee.start_game(code, _member_id(visitor))
    response.status_code = 201 if is_new else 200
    return view_of(game, services.clock())


@router.post("/{room_code}/give-up")
def give_up(code: RoomCode, visitor: CurrentVisitor, services: TheServices) -> RoomView:
    """Ends your race, so that the others need not wait. You stay in the room."""
    services.referee.give_up(code, _member_id(visitor))
    return services.rooms.view(code, visitor.player_id)


@router.post("/{room_code}/end")
def end_race(code: RoomCode, visitor: CurrentVisitor, services: TheServices) -> RoomView:
    """Ends the race as it stands, if `can_end`. In the countdown, it cancels the race."""
    services.referee.end_race(code, _member_id(visitor))
    return services.rooms.view(code, visitor.player_id)


@router.post("/{room_code}/end-match")
def end_match(code: RoomCode, visitor: CurrentVisitor, services: TheServices) -> RoomView:
    """Lets the host end the match, with the latest race as its last."""
    services.referee.end_match(code, _member_id(visitor))
    return services.rooms.view(code, visitor.player_id)


@router.post("/{room_code}/leave", status_code=204)
def leave_room(code: RoomCode, visitor: CurrentVisitor, services: TheServices) -> None:
    services.rooms.leave(code, _member_id(visitor))


@router.websocket("/{room_code}/live")
async def live(
    socket: WebSocket, room_code: str, visitor: CurrentVisitor, services: TheServices
) -> None:
    """Streams the room's state and the racers' progress to anyone who has the room's code."""

    try:
        code = await run_in_threadpool(_room_code, room_code, visitor, services)
        player_id = visitor.player_id  # already loaded, so it does not block the event loop
    except EXPECTED_FAILURES:
        await socket.close()
        return

    def show(room: Room) -> str:
        return f'{{"type":"room","room":{view_of_room(room, player_id).model_dump_json()}}}'

    await feed(socket, services.pubsub, code, services.rooms.read, show)


def _member_id(visitor: CurrentVisitor) -> int:
    """Returns the visitor's player id, or raises if they have none. Does not check membership."""
    if visitor.player_id is None:
        raise Problem(Code.NOT_ALLOWED, Message("Join the room first."))
    return visitor.player_id
