"""What a room's routes are sent, and what they show of a rival: an outline and counts, no card."""

from collections import Counter
from datetime import datetime, timedelta

from pydantic import BaseModel, Field
from sqlalchemy import Connection, select

from app.daily.leaderboard import rank_among
from app.engine.variant import Level, Variant
from app.engine.variants import VARIANTS, VariantName
from app.races.state import Phase, Race, Racer, RacerState, Room, latest_race, phase_of
from app.races.tables import racers, races, room_members
from app.web.fields import Body, Passes


class NewRoomRequest(Body):
    variant: VariantName
    passes: Passes | None = Field(default=None, description="For Pyramid; 3 by default")
    level: Level | None = Field(
        default=None, description="By default, easy for Heart and none for Pyramid"
    )


class RacerProgress(BaseModel):
    seat: int
    version: int = Field(description="Of the racer's game: keep the progress with the highest")
    layout: list[bool] = Field(description="Whether each slot still holds a card")
    cards_left: int
    moves: int


class RacerView(RacerProgress):
    name: str | None = Field(description="Null for a deleted player")
    is_you: bool
    state: RacerState
    place: int | None = Field(description="A winner's at once, and the others' at the end")
    time_ms: int | None = Field(description="From the start to the win")


class MemberView(BaseModel):
    name: str
    is_you: bool
    is_host: bool
    wins: int = Field(description="First places in this room")


class RoomView(BaseModel):
    code: str
    variant: str
    passes: int | None
    level: Level | None
    version: int
    now: datetime = Field(description="The server's clock")
    phase: Phase
    members: list[MemberView]
    can_start: bool = Field(default=False, description="Whether you can start a race now")
    round: int = Field(description="How many races have started here; the rest is of the last")
    starts_at: datetime | None = None
    ends_at: datetime | None = Field(default=None, description="If nothing more happens")
    par: int | None = None
    racers: list[RacerView] = Field(default=[], description="By seat")
    game: str | None = Field(default=None, description="The id of your game in it")

    @property
    def you(self) -> MemberView | None:
        return next((member for member in self.members if member.is_you), None)

    @property
    def is_racing(self) -> bool:
        return self.phase in (Phase.COUNTDOWN, Phase.RUNNING)


def view_of_room(conn: Connection, room: Room, player_id: int | None, now: datetime) -> RoomView:
    race = latest_race(conn, room.id)
    phase = phase_of(race, now)
    winners = select(racers.c.player_id).join(races).filter_by(room_id=room.id)
    wins = Counter(conn.scalars(winners.where(racers.c.place == 1)) if race else ())
    view = RoomView(
        **room._asdict(),
        now=now,
        phase=phase,
        members=[
            MemberView(
                name=member.name,
                is_you=member.player_id == player_id,
                is_host=index == 0,
                wins=wins[member.player_id],
            )
            for index, member in enumerate(room_members.members(conn, room.id))
        ],
        round=race.round if race else 0,
    )
    if (you := view.you) and len(view.members) > 1:
        may_lead = you.is_host or room.has_waited_for_host(now)
        view.can_start = phase is Phase.FINISHED or (phase is Phase.LOBBY and may_lead)
    if race:
        own = race.racer(player_id)
        view.starts_at = race.starts_at
        view.ends_at = race.ends_at
        view.par = race.par
        view.game = own.game if own else None
        view.racers = [
            RacerView(
                **dict(
                    progress_of(
                        VARIANTS[room.variant], racer.seat, racer.version, racer.shape, racer.moves
                    )
                ),
                name=racer.name,
                is_you=racer is own,
                state=RacerState(racer.state),
                place=racer.place
                or (_final_place(race, racer) if phase is Phase.FINISHED else None),
                time_ms=_ms_between(race.starts_at, racer.won_at) if racer.won_at else None,
            )
            for racer in race.racers
        ]
    return view


def progress_of(variant: Variant, seat: int, version: int, shape: int, moves: int) -> RacerProgress:
    return RacerProgress(
        seat=seat,
        version=version,
        layout=[bool(shape >> slot & 1) for slot in range(len(variant.slots))],
        cards_left=shape.bit_count(),
        moves=moves,
    )


def _final_place(race: Race, racer: Racer) -> int | None:
    """Behind the winners, fewer cards left ranks higher, and equal numbers share a place."""
    if racer.state == RacerState.ABSENT:
        return None
    cards_left = Counter(each.shape.bit_count() for each in race.racers)
    return rank_among(racer.shape.bit_count(), cards_left)


def _ms_between(start: datetime, end: datetime) -> int:
    return (end - start) // timedelta(milliseconds=1)
