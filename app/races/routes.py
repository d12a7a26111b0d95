"""The routes of a room, and its socket."""

from typing import Annotated

from fastapi import APIRouter, Depends, Response, WebSocket
from fastapi.concurrency import run_in_threadpool

from app.deals.recipes import Recipe
from app.engine.variants import VARIANTS
from app.errors import Code, Problem
from app.games.schemas import GameView, view_of
from app.players.visitor import CurrentVisitor
from app.races.referee import Referee
from app.races.schemas import NewRoomRequest, RoomView
from app.races.service import Rooms, Starter
from app.web.fields import RequestKey
from app.web.live import EXPECTED_FAILURES, feed
from app.web.pubsub import PubSub
from app.web.services import TheClock, provided

router = APIRouter(prefix="/races", tags=["races"])

ThePubSub = Annotated[PubSub, provided(PubSub)]
TheReferee = Annotated[Referee, provided(Referee)]
TheRooms = Annotated[Rooms, provided(Rooms)]
TheStarter = Annotated[Starter, provided(Starter)]


def _room_code(room_code: str, visitor: CurrentVisitor, rooms: TheRooms) -> str:
    return rooms.admit(room_code, visitor.client)


RoomCode = Annotated[str, Depends(_room_code)]


@router.post("", status_code=201)
def open_room(
    body: NewRoomRequest, visitor: CurrentVisitor, rooms: TheRooms, key: RequestKey = None
) -> RoomView:
    recipe = Recipe.race(VARIANTS[body.variant], body.passes, body.level)
    player_id = visitor.ensure_player().id
    return rooms.view(rooms.open(player_id, recipe, key), player_id)


@router.get("/{room_code}")
def get_room(code: RoomCode, visitor: CurrentVisitor, rooms: TheRooms) -> RoomView:
    """For anyone who has the code."""
    return rooms.view(code, visitor.player_id)


@router.post("/{room_code}/join")
def join_room(code: RoomCode, visitor: CurrentVisitor, rooms: TheRooms) -> RoomView:
    """Someone who joins during a race is in the next one."""
    rooms.join(code, visitor.ensure_player().id)
    return rooms.view(code, visitor.player_id)


@router.post("/{room_code}/start")
def start_race(
    code: RoomCode, visitor: CurrentVisitor, rooms: TheRooms, starter: TheStarter
) -> RoomView:
    """Begins the countdown. The host starts the first race, and any member a rematch."""
    starter.start(code, _member_id(visitor))
    return rooms.view(code, visitor.player_id)


@router.post(
    "/{room_code}/game",
    status_code=201,
    responses={200: {"model": GameView, "description": "The game that you have already"}},
)
def take_seat(
    code: RoomCode,
    response: Response,
    visitor: CurrentVisitor,
    referee: TheReferee,
    clock: TheClock,
) -> GameView:
    """Your game in the race, once the countdown is over. Play it through `/games`."""
    game, is_new = referee.seat(code, _member_id(visitor))
    if not is_new:
        response.status_code = 200
    return view_of(game, clock())


@router.post("/{room_code}/give-up")
def give_up(
    code: RoomCode, visitor: CurrentVisitor, rooms: TheRooms, referee: TheReferee
) -> RoomView:
    """Ends your race, so that the others need not wait. You stay in the room."""
    referee.give_up(code, _member_id(visitor))
    return rooms.view(code, visitor.player_id)


@router.post("/{room_code}/leave", status_code=204)
def leave_room(code: RoomCode, visitor: CurrentVisitor, referee: TheReferee) -> None:
    referee.leave(code, _member_id(visitor))


@router.websocket("/{room_code}/live")
async def live(
    socket: WebSocket, room_code: str, visitor: CurrentVisitor, rooms: TheRooms, pubsub: ThePubSub
) -> None:
    try:
        code = await run_in_threadpool(_room_code, room_code, visitor, rooms)
    except EXPECTED_FAILURES:
        await socket.close()
        return

    def read() -> str:
        return f'{{"type":"room","room":{rooms.view(code, visitor.player_id).model_dump_json()}}}'

    await feed(socket, pubsub, code, read)


def _member_id(visitor: CurrentVisitor) -> int:
    if visitor.player_id is None:
        raise Problem(Code.NOT_ALLOWED, "Join the room first.")
    return visitor.player_id
