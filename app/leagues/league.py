"""A league, as read from the database and as its members see it."""

from typing import NamedTuple

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, Connection, select

from app.errors import Code, Problem
from app.leagues.tables import league_members, leagues
from app.players.rosters import Member
from app.web.codes import read_code


class League(NamedTuple):
    id: int
    public_id: str
    name: str
    invite: str
    members: list[Member]

    def has(self, player_id: int | None) -> bool:
        return any(member.player_id == player_id for member in self.members)

    def is_owned_by(self, player_id: int | None) -> bool:
        return self.members[0].player_id == player_id


class LeagueMember(BaseModel):
    id: int = Field(description="Of the membership")
    name: str
    is_you: bool
    is_owner: bool


class LeagueView(BaseModel):
    id: str
    name: str
    invite: str = Field(description="Whoever has this can join")
    members: list[LeagueMember]


def view_of_league(league: League, player_id: int | None) -> LeagueView:
    members = [
        LeagueMember(
            id=member.id,
            name=member.name,
            is_you=member.player_id == player_id,
            is_owner=league.is_owned_by(member.player_id),
        )
        for member in league.members
    ]
    return LeagueView(id=league.public_id, name=league.name, invite=league.invite, members=members)


def load_league(
    conn: Connection, player_id: int | None, public_id: str, *, lock: bool = False
) -> League:
    """The player's league. Another's is not told apart from one that does not exist."""
    for league in find_leagues(conn, leagues.c.public_id == read_code(public_id), lock=lock):
        if league.has(player_id):
            return league
    raise Problem(Code.NOT_FOUND, "There is no such league, or you are not in it.")


def load_invited(conn: Connection, invite: str, *, lock: bool = False) -> League:
    for league in find_leagues(conn, leagues.c.invite == read_code(invite), lock=lock):
        if league.members:
            return league
    detail = "This invitation does not work. It may have been renewed: ask for the new link."
    raise Problem(Code.NOT_FOUND, detail)


def leagues_of(conn: Connection, player_id: int | None) -> list[League]:
    return find_leagues(conn, leagues.c.id.in_(league_members.groups_of(player_id)))


def find_leagues(
    conn: Connection, which: ColumnElement[bool], *, lock: bool = False
) -> list[League]:
    query = (
        select(*leagues.c["id", "public_id", "name", "invite"]).where(which).order_by(leagues.c.id)
    )
    rows = conn.execute(query.with_for_update(key_share=True) if lock else query).all()
    return [League(**row._mapping, members=league_members.members(conn, row.id)) for row in rows]
