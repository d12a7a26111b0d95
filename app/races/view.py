"""A room at one moment: read once, and then shown to each visitor as they may see it."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Self

from sqlalchemy import Connection

from app.daily.leaderboard import rank_among
from app.engine.variants import VARIANTS, Variant
from app.languages import say
from app.players.names import ANONYMOUS
from app.races.bots import Bot
from app.races.schemas import (
    MatchEntry,
    MatchView,
    MemberView,
    RacerProgress,
    RacerView,
    RoomView,
)
from app.races.standings import Entrant, Total, entrant_of, standings, totals
from app.races.state import (
    AWAY_AFTER,
    MOST_MEMBERS,
    WAIT_FOR_ABSENT,
    WAIT_FOR_HOST,
    Person,
    Phase,
    Race,
    Racer,
    RacerState,
    Room,
    banned_from,
    is_racing,
    latest_race,
    no_shows,
    people_in,
    phase_of,
)


@dataclass(frozen=True)
class Snapshot:
    room: Room
    people: list[Person]
    banned: list[int]
    race: Race | None
    totals: dict[Entrant, Total]
    now: datetime

    @classmethod
    def of(cls, conn: Connection, room: Room, now: datetime) -> Self:
        race = latest_race(conn, room.id)
        added = totals(conn, room.id, race, now) if race else {}
        return cls(room, people_in(conn, room.id), banned_from(conn, room.id), race, added, now)

    @property
    def phase(self) -> Phase:
        return phase_of(self.room, self.race, self.now)

    @property
    def bots(self) -> list[Bot]:
        """A public room's is a stand-in, which comes only if nobody else has."""
        is_gathering = self.room.is_public and self.phase is Phase.LOBBY
        return [] if is_gathering else [Bot.from_id(bot) for bot in self.room.bots]

    @property
    def is_full(self) -> bool:
        return len(self.people) + len(self.bots) >= MOST_MEMBERS

    @property
    def has_rivals(self) -> bool:
        """Whether a race would have two racers, at least one of them a person."""
        racing = sum(not person.sits_out for person in self.people)
        return self.room.is_public or (racing > 0 and racing + len(self.bots) > 1)

    @property
    def has_no_shows(self) -> bool:
        return bool(no_shows(self.room, self.race, self.people, self.now))

    @property
    def is_mid_match(self) -> bool:
        return self.race is not None and self.race.match_round < self.race.match_rounds

    @property
    def is_undecided(self) -> bool:
        """Whether a race or a match is still to be finished."""
        return self.is_mid_match or is_racing(self.phase)

    def has(self, player_id: int | None) -> bool:
        return any(person.player_id == player_id for person in self.people)

    def has_others_here(self, player_id: int | None) -> bool:
        return bool({person.player_id for person in self.people} - self._away() - {player_id})

    def host_for(self, player_id: int | None) -> Person | None:
        """The host: of those who are here, the first to have joined. Whoever asks is here."""
        if self.room.is_public:
            return None
        away = self._away() - {player_id}
        return next((each for each in self.people if each.player_id not in away), self.people[0])

    def is_hosted_by(self, player_id: int | None) -> bool:
        host = self.host_for(player_id)
        return host is not None and host.player_id == player_id

    def can_start(self, player_id: int | None) -> bool:
        """Anyone starts a single race's rematch. All else is the host's, unless they are idle."""
        if not (self.has(player_id) and self.has_rivals):
            return False
        if self.room.is_public:
            # Strangers are not pulled into a rematch: each asks for their next race.
            is_alone = len(self.people) == 1 and bool(self.room.bots)
            return self.phase is Phase.FINISHED and is_alone
        is_single = self.room.rounds == 1
        if is_racing(self.phase):
            return is_single and self._is_deserted(player_id)
        quiet_since = max([self.room.changed_at, *([self.race.ends_at] if self.race else [])])
        may_lead = self.is_hosted_by(player_id) or self.now >= quiet_since + WAIT_FOR_HOST
        return may_lead or (is_single and self.phase is Phase.FINISHED)

    def can_end(self, player_id: int | None) -> bool:
        """The host can. So can any member, once all who are still playing have long been away."""
        if not (is_racing(self.phase) and self.has(player_id)):
            return False
        return self.is_hosted_by(player_id) or self._is_deserted(player_id)

    def can_remove(self, host_id: int, person: Person) -> bool:
        """A stand-in host removes someone who joined earlier only once they have long been away."""
        host = self.host_for(host_id)
        is_senior = host is not None and person.id < host.id
        return not is_senior or person.is_away(self.now, WAIT_FOR_HOST)

    def was_in_use_within(self, span: timedelta) -> bool:
        signs = [self.room.changed_at, *(each.seen_at for each in self.people if each.seen_at)]
        return is_racing(self.phase) or self.now < max(signs) + span

    def view(self, player_id: int | None) -> RoomView:
        view = RoomView(
            **self.room._asdict(),
            now=self.now,
            phase=self.phase,
            members=self._members(player_id),
            can_start=self.can_start(player_id),
            can_end=self.can_end(player_id),
            was_removed=player_id in self.banned,
            round=0,
            starts_at=self.race.starts_at if self.race else None,
        )
        if (race := self.race) and self.phase is not Phase.LOBBY:
            own = race.racer(player_id)
            view.round = race.round
            view.ends_at = race.ends_at
            view.par = race.par
            view.game = own.game if own else None
            away = self._away()
            view.racers = [self._racer(race, each, player_id, away) for each in self._standings]
            view.match = self._match(race, player_id) if race.is_match else None
        return view

    def _away(self, at_least: timedelta = AWAY_AFTER) -> set[int]:
        return {each.player_id for each in self.people if each.is_away(self.now, at_least)}

    def _is_deserted(self, player_id: int | None) -> bool:
        """Whether all who are still playing have long been away. Whoever asks is here."""
        playing = {each.player_id for each in self.race.playing} if self.race else set()
        return bool(playing) and playing <= self._away(WAIT_FOR_ABSENT) - {player_id}

    @cached_property
    def _standings(self) -> list[Racer]:
        return standings(self.race, self.now) if self.race else []

    def _members(self, player_id: int | None) -> list[MemberView]:
        wins = Counter({entrant: total.wins for entrant, total in self.totals.items()})
        host = self.host_for(player_id)
        people = [
            MemberView(
                id=str(person.id),
                name=self._shown(person, player_id),
                is_you=person.player_id == player_id,
                is_host=person is host,
                is_bot=False,
                is_away=person.is_away(self.now),
                sits_out=person.sits_out,
                wins=wins[person.player_id],
            )
            for person in self.people
        ]
        flags = dict.fromkeys(("is_you", "is_host", "is_away", "sits_out"), False)
        bots = [
            MemberView(id=bot.id, name=bot.name, is_bot=True, wins=wins[bot.id], **flags)
            for bot in self.bots
        ]
        return people + bots

    def _racer(self, race: Race, racer: Racer, player_id: int | None, away: set[int]) -> RacerView:
        variant = VARIANTS[self.room.variant]
        progress = progress_of(variant, racer.seat, racer.version, racer.shape, racer.moves)
        time = racer.won_at - race.starts_at if racer.won_at else None
        return RacerView(
            **vars(progress),
            name=self._name_of(racer, player_id) or None,
            is_you=player_id is not None and racer.player_id == player_id,
            is_bot=racer.bot is not None,
            is_away=racer.player_id in away,
            state=RacerState(racer.state),
            place=racer.place,
            time_ms=None if time is None else time // timedelta(milliseconds=1),
        )

    def _match(self, race: Race, player_id: int | None) -> MatchView:
        """Most points first; then, once it has ended, the better place in the last race."""
        has_ended = self.phase is Phase.FINISHED
        places = {entrant_of(each): each.place for each in self._standings if not each.is_removed}
        scores = {
            entrant: (-total.points, (has_ended and places.get(entrant)) or MOST_MEMBERS + 1)
            for entrant, total in self.totals.items()
            if total.points or entrant in places
        }
        ranking = Counter(scores.values())
        entries = [
            MatchEntry(
                rank=rank_among(score, ranking),
                name=self._name_of(self.totals[entrant], player_id),
                is_you=entrant == player_id,
                is_bot=isinstance(entrant, str),
                points=self.totals[entrant].points,
            )
            for entrant, score in sorted(scores.items(), key=lambda each: (each[1], str(each[0])))
        ]
        is_over = not self.is_undecided
        return MatchView(
            round=race.match_round, rounds=race.match_rounds, is_over=is_over, entries=entries
        )

    def _name_of(self, who: Racer | Total, player_id: int | None) -> str:
        return Bot.from_id(who.bot).name if who.bot else self._shown(who, player_id)

    def _shown(self, who: Person | Racer | Total, player_id: int | None) -> str:
        """Empty for an erased player."""
        if self.room.is_public and who.is_unlisted and who.player_id != player_id:
            return say(ANONYMOUS)
        return who.name or ""


def view_of_room(conn: Connection, room: Room, player_id: int | None, now: datetime) -> RoomView:
    return Snapshot.of(conn, room, now).view(player_id)


def progress_of(variant: Variant, seat: int, version: int, shape: int, moves: int) -> RacerProgress:
    return RacerProgress(
        seat=seat,
        version=version,
        layout=[bool(shape >> slot & 1) for slot in range(len(variant.slots))],
        cards_left=shape.bit_count(),
        moves=moves,
    )
