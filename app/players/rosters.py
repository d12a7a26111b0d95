"""A reusable membership table and its queries, for race rooms, leagues and challenges."""

from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import (
    BindParameter,
    Column,
    ColumnElement,
    Connection,
    ForeignKey,
    Index,
    Select,
    Table,
    UniqueConstraint,
    delete,
    exists,
    false,
    select,
    update,
)

from app.db.database import upsert
from app.db.schema import Id, UtcDateTime, metadata
from app.players.sessions import hash_token
from app.players.tables import players


class Member(NamedTuple):
    id: int
    player_id: int
    name: str


def hashed_request_key(player_id: int, request_key: str | None) -> str | None:
    """Hashes an idempotency key with the player's id, so that players' keys cannot collide."""
    return hash_token(f"{player_id} {request_key}") if request_key else None


class Roster:
    """Declares and queries the membership table for `groups`.

    Members are ordered by when they joined, and the earliest is the group's leader.
    """

    def __init__(self, name: str, groups: Table, *columns: Column[Any]) -> None:
        self._groups = groups
        self.table = Table(
            name,
            metadata,
            Column("id", Id, primary_key=True),
            Column("group_id", ForeignKey(groups.c.id, ondelete="CASCADE"), nullable=False),
            Column("player_id", ForeignKey(players.c.id, ondelete="CASCADE"), nullable=False),
            Column("joined_at", UtcDateTime, nullable=False),
            *columns,
            UniqueConstraint("group_id", "player_id"),
            Index(None, "player_id"),
            sqlite_autoincrement=True,
        )

    def members(self, conn: Connection, group_id: int) -> list[Member]:
        query = (
            select(self.table.c.id, self.table.c.player_id, players.c.name)
            .join_from(self.table, players)
            .where(self.table.c.group_id == group_id)
            .order_by(self.table.c.id)
        )
        return [Member(*row) for row in conn.execute(query)]

    def has(self, conn: Connection, group_id: int, player_id: int | None) -> bool:
        query = select(self.table.c.id).filter_by(group_id=group_id, player_id=player_id)
        return conn.scalar(query) is not None

    def add(self, conn: Connection, group_id: int, player_id: int, now: datetime) -> None:
        row = upsert(conn, self.table).values(group_id=group_id, player_id=player_id, joined_at=now)
        conn.execute(row.on_conflict_do_nothing())

    def remove(self, conn: Connection, group_id: int, player_id: int) -> None:
        conn.execute(delete(self.table).filter_by(group_id=group_id, player_id=player_id))

    def groups_of(self, player_id: int | BindParameter[int] | None) -> Select[int]:
        return select(self.table.c.group_id).where(self.table.c.player_id == player_id)

    def created_with_key(self, player_id: int, request_key: str | None) -> ColumnElement[bool]:
        """Returns a SQL condition for the group that the player made with this idempotency key."""
        has_key = (
            self._groups.c.request_key == hashed_request_key(player_id, request_key)
            if request_key
            else false()
        )
        return has_key & self._groups.c.id.in_(self.groups_of(player_id))

    def merge(self, conn: Connection, guest_id: int, account_id: int) -> None:
        """Moves the guest's memberships to the account. If both are members, the earlier stays."""
        earlier = self.table.alias()
        both = (guest_id, account_id)
        has_earlier = exists().where(
            earlier.c.group_id == self.table.c.group_id,
            earlier.c.player_id.in_(both),
            earlier.c.id < self.table.c.id,
        )
        conn.execute(delete(self.table).where(self.table.c.player_id.in_(both), has_earlier))
        conn.execute(update(self.table).filter_by(player_id=guest_id).values(player_id=account_id))
