"""Builds the API's view of a race room for one visitor."""

from collections import Counter
from datetime import timedelta

from app.daily.leaderboard import rank_among
from app.engine.variants import VARIANTS, Variant
from app.languages import say
from app.players.names import ANONYMOUS
from app.races.bots import Bot
from app.races.room import MOST_MEMBERS, Person, Room
from app.races.schemas import MatchEntry, MatchView, MemberView, RacerProgress, RacerView, RoomView
from app.races.standings import Total, entrant_of
from app.races.state import Phase, Race, Racer, RacerState


def view_of_room(room: Room, player_id: int | None) -> RoomView:
    view = RoomView(
        **vars(room),
        phase=room.phase,
        members=_members(room, player_id),
        can_start=room.can_start(player_id),
        can_end=room.can_end(player_id),
        was_removed=player_id in room.banned,
        round=0,
        starts_at=room.race.starts_at if room.race else None,
    )
    if (race := room.race) and room.phase is not Phase.LOBBY:
        own = race.racer(player_id)
        view.round = race.round
        view.ends_at = race.ends_at
        view.par = race.par
        view.game = own.game if own else None
        view.racers = _racers(room, race, player_id)
        view.match = _match(room, race, player_id) if race.is_match else None
    return view


def progress_of(variant: Variant, seat: int, version: int, shape: int, moves: int) -> RacerProgress:
    """Returns a racer's progress. `shape` has a bit set for each slot that still holds a card."""
    return RacerProgress(
        seat=seat,
        version=version,
        layout=[bool(shape >> slot & 1) for slot in range(len(variant.slots))],
        cards_left=shape.bit_count(),
        moves=moves,
    )


def _members(room: Room, player_id: int | None) -> list[MemberView]:
    wins = Counter({entrant: total.wins for entrant, total in room.totals.items()})
    host = room.host_for(player_id)
    people = [
        MemberView(
            id=str(person.id),
            name=_name(room, person, player_id),
            is_you=person.player_id == player_id,
            is_host=person is host,
            is_bot=False,
            is_away=person.is_away(room.now),
            sits_out=person.sits_out,
            wins=wins[person.player_id],
        )
        for person in room.people
    ]
    flags = dict.fromkeys(("is_you", "is_host", "is_away", "sits_out"), False)
    bots = [
        MemberView(id=bot, name=Bot.from_id(bot).name, is_bot=True, wins=wins[bot], **flags)
        for bot in room.shown_bots
    ]
    return people + bots


def _racers(room: Room, race: Race, player_id: int | None) -> list[RacerView]:
    variant = VARIANTS[room.variant]
    away = room.away()
    millisecond = timedelta(milliseconds=1)
    return [
        RacerView(
            **vars(progress_of(variant, racer.seat, racer.version, racer.shape, racer.moves)),
            name=_name(room, racer, player_id) or None,
            is_you=player_id is not None and racer.player_id == player_id,
            is_bot=racer.bot is not None,
            is_away=racer.player_id in away,
            state=RacerState(racer.state),
            place=racer.place,
            time_ms=(racer.won_at - race.starts_at) // millisecond if racer.won_at else None,
        )
        for racer in room.standings
    ]


def _match(room: Room, race: Race, player_id: int | None) -> MatchView:
    """Ranks a match by points. Ties are broken by place in the latest race, once it has ended."""
    has_ended = room.phase is Phase.FINISHED
    places = {entrant_of(each): each.place for each in room.standings if not each.is_removed}
    # Sort keys, lowest first. An entrant with no place sorts after every real place.
    scores = {
        entrant: (-total.points, (has_ended and places.get(entrant)) or MOST_MEMBERS + 1)
        for entrant, total in room.totals.items()
        if total.points or entrant in places
    }
    ranking = Counter(scores.values())
    entries = [
        MatchEntry(
            rank=rank_among(score, ranking),
            name=_name(room, room.totals[entrant], player_id),
            is_you=entrant == player_id,
            is_bot=isinstance(entrant, str),
            points=room.totals[entrant].points,
        )
        for entrant, score in sorted(scores.items(), key=lambda each: (each[1], str(each[0])))
    ]
    is_over = not room.is_undecided
    return MatchView(
        round=race.match_round, rounds=race.match_rounds, is_over=is_over, entries=entries
    )


def _name(room: Room, who: Person | Racer | Total, player_id: int | None) -> str:
    """Returns the name to show to `player_id`, or "" for a deleted player."""
    if not isinstance(who, Person) and who.bot:
        return Bot.from_id(who.bot).name
    if room.is_public and who.is_unlisted and who.player_id != player_id:
        return say(ANONYMOUS)
    return who.name or ""
