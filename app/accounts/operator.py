"""Moderation actions on a player: rename, hide, void a result, promote, make a reset link.

They are run by the site's operator from the command line, or by a host (a moderator's account) from
the /host page. Each is written to the `actions` audit log.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, false, func, insert, select, update

from app.accounts.links import Link, link_url, revoke_links, store_link
from app.accounts.tables import accounts
from app.daily import tallies
from app.daily.medals import recheck_medals
from app.daily.tables import dailies, results
from app.deals.tables import deals
from app.engine.messages import Message
from app.errors import Code, Problem
from app.games.tables import games
from app.moderation.service import delete_reports
from app.moderation.tables import actions
from app.players.names import checked_name, give_name, name_key
from app.players.service import Player, try_lock_player
from app.players.sessions import new_token
from app.players.tables import players
from app.web.problems import NOTHING_HERE

MAX_MATCHES = 100
_RESET_LINK_HOURS = 24  # longer than for a mailed link, as the operator delivers it by hand
_RECENT_RESULTS = 70  # at two a day, enough to review a whole month when its medals are awarded


class Found(NamedTuple):
    id: int
    name: str
    signed_up_at: datetime | None
    hidden: bool
    email: str | None


def find(conn: Connection, text: str, *, by_email: bool) -> list[Found]:
    """Returns players whose name contains `text` or, with `by_email`, whose email equals it."""
    key = name_key(text)
    if key is None:
        return []
    name = func.coalesce(players.c.name_key, func.lower(players.c.name))
    has_address = accounts.c.email == key if by_email else false()
    query = (
        select(*players.c["id", "name", "signed_up_at", "hidden"], accounts.c.email)
        .outerjoin(accounts)
        .where(name.contains(key, autoescape=True) | has_address)
        .order_by(players.c.id)
        .limit(MAX_MATCHES)
    )
    return [Found._make(row) for row in conn.execute(query)]


def recent_results(conn: Connection, player_id: int) -> Sequence[Row[*tuple[Any, ...]]]:
    """Returns the player's latest daily results with their play times, but not their steps."""
    query = (
        select(results, *dailies.c["variant", "day"], *deals.c["par", "sealed_until"])
        .add_columns(games.c.played_ms)
        .select_from(results.join(dailies).join(deals).join(games, games.c.id == results.c.game_id))
        .where(results.c.player_id == player_id)
        .order_by(dailies.c.day.desc(), results.c.id.desc())
    )
    return conn.execute(query.limit(_RECENT_RESULTS)).all()


def is_host(conn: Connection, player_id: int) -> bool:
    return bool(conn.scalar(select(accounts.c.is_host).filter_by(player_id=player_id)))


def require_host(conn: Connection, player: Player | None) -> Player:
    """Returns the player if they are a host. Otherwise raises 404, to hide the host pages."""
    if player is None or not is_host(conn, player.id):
        raise Problem(Code.NOT_FOUND, NOTHING_HERE)
    return player


@dataclass(frozen=True)
class Operator:
    """Runs moderation actions within one transaction. `host` is None on the command line."""

    conn: Connection
    now: datetime
    host: Player | None = None

    def rename(self, player_id: int, typed: str) -> str:
        player = self._lock(player_id)
        name = checked_name(typed)
        give_name(self.conn, player_id, name, self.now, keep_old_name=not player.is_guest)
        delete_reports(self.conn, player_id)
        self._log(player_id, "rename", f"{player.name} → {name}")
        return name

    def set_hidden(self, player_id: int, *, is_hidden: bool) -> Player:
        """Hides the player from the leaderboards and clears reports of them, or unhides them."""
        player = self._lock(player_id)
        if is_hidden:
            tallies.hide(self.conn, player_id)
            delete_reports(self.conn, player_id)
        else:
            tallies.show(self.conn, player_id)
        self._log(player_id, "hide" if is_hidden else "show")
        return player

    def dismiss_reports(self, player_id: int) -> Player:
        player = self._lock(player_id)
        delete_reports(self.conn, player_id)
        self._log(player_id, "dismiss")
        return player

    def set_void(self, player_id: int, result_id: int, *, is_void: bool) -> None:
        """Disqualifies (voids) or restores a daily result, and rechecks the player's medals."""
        self._lock(player_id)
        is_own_result = (results.c.id == result_id) & (results.c.player_id == player_id)
        query = select(*dailies.c["variant", "day"]).join(results).where(is_own_result)
        daily = self.conn.execute(query).first()
        if daily is None:
            raise Problem(Code.NOT_FOUND, Message("That player has no such result."))
        tallies.set_void(self.conn, player_id, result_id, is_void=is_void)
        recheck_medals(self.conn, player_id)
        detail = f"#{result_id}, {daily.variant} {daily.day}"
        self._log(player_id, "void" if is_void else "restore", detail)

    def set_host(self, player_id: int, *, is_host: bool) -> Player:
        """Grants or removes the host role. Only the command line may call this.

        Promotion revokes the account's links, so that an old reset link cannot yield a host's
        access.
        """
        player = self._lock_account(player_id)
        self.conn.execute(update(accounts).filter_by(player_id=player_id).values(is_host=is_host))
        if is_host:
            revoke_links(self.conn, player_id)
        self._log(player_id, "promote" if is_host else "demote")
        return player

    def reset_link(self, player_id: int, public_url: str) -> str:
        """Creates a password reset link and returns its URL. Only the command line may call it."""
        self._lock_account(player_id)
        token = new_token()
        expires_at = self.now + timedelta(hours=_RESET_LINK_HOURS)
        store_link(self.conn, "reset", token, Link(player_id, None), expires_at)
        self._log(player_id, "reset-link")
        return link_url(public_url, "reset", token)

    def _lock(self, player_id: int) -> Player:
        """Locks and returns the player. Refuses to let a host act on any host."""
        player = try_lock_player(self.conn, player_id)
        if player is None:
            raise no_such_player(player_id)
        if self.host and is_host(self.conn, player_id):
            raise Problem(Code.NOT_ALLOWED, Message("A host cannot act on a host."))
        return player

    def _lock_account(self, player_id: int) -> Player:
        player = self._lock(player_id)
        if player.is_guest:
            detail = Message(
                "Player {player_id} is a guest, and has no password.", player_id=str(player_id)
            )
            raise Problem(Code.BAD_REQUEST, detail)
        return player

    def _log(self, player_id: int, action: str, detail: str = "") -> None:
        taken_by = self.host.id if self.host else None
        entry = {"action": action, "detail": detail, "taken_by": taken_by, "taken_at": self.now}
        self.conn.execute(insert(actions).values(player_id=player_id, **entry))


def no_such_player(player_id: int) -> Problem:
    detail = Message("There is no player {player_id}.", player_id=str(player_id))
    return Problem(Code.NOT_FOUND, detail)
