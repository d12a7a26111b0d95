"""Signing up and in, and the changes that need the password."""

from sqlalchemy import Connection, insert, update

from app.accounts import belongings
from app.accounts.passwords import (
    hash_password,
    hash_recovery_code,
    is_password,
    new_recovery_code,
    require_strong,
)
from app.accounts.rows import (
    Account,
    accounts_where,
    find_account,
    lock_account,
    replace_recovery_code,
    set_password,
)
from app.accounts.tables import accounts
from app.accounts.throttle import Throttle
from app.clock import Clock
from app.db.database import Database
from app.errors import Code, Problem
from app.players.names import checked_name, give_name, name_key
from app.players.players import Visit, add_player, start_visit, try_lock_player
from app.players.sessions import close_session
from app.players.tables import players
from app.players.visitor import Visitor
from app.web.rate_limits import SIGN_UPS, RateLimits


class Accounts:
    def __init__(
        self, database: Database, clock: Clock, limits: RateLimits, throttle: Throttle
    ) -> None:
        self._database = database
        self._clock = clock
        self._limits = limits
        self._throttle = throttle

    def sign_up(self, visitor: Visitor, typed_name: str, password: str) -> str:
        """Turns the guest, if there is one, into an account. Gives its recovery code."""
        name = checked_name(typed_name)
        require_strong(password, name, "password")
        before = visitor.visit
        self._limits.count(SIGN_UPS, visitor.address)
        code = new_recovery_code()
        secrets = {
            "password_hash": hash_password(password),
            "recovery_hash": hash_recovery_code(code),
        }
        now = self._clock()
        with self._database.write() as conn:
            player_id = _lock_guest(conn, before) or add_player(conn, name, now)
            give_name(conn, player_id, name)
            conn.execute(update(players).filter_by(id=player_id).values(signed_up_at=now))
            conn.execute(insert(accounts).values(player_id=player_id, **secrets))
            visit = self._replace_visit(conn, visitor, player_id)
        visitor.become(visit)
        return code

    def sign_in(self, visitor: Visitor, name: str, password: str, *, merge: bool) -> None:
        before = visitor.visit
        refusal = Problem(Code.BAD_CREDENTIALS, "That name and password do not match an account.")
        with self._database.read() as conn:
            found = find_account(conn, name)
        secret_id = found.password_hash if found else f"nobody: {name_key(name)}"
        with self._throttle.guess(secret_id, visitor.address):
            account = _if_right(found, password, refusal)
        keeps_guest = not merge and before is not None and before.player.is_guest
        with self._database.write() as conn:
            # Guest first, as in every merge: an account is never a guest, so no two can cross.
            guest_id = _lock_guest(conn, before) if merge else None
            lock_account(conn, account)
            if guest_id:
                belongings.merge(conn, guest_id, account.player_id)
            visit = self._replace_visit(conn, visitor, account.player_id, keep_old=keeps_guest)
        if keeps_guest:
            visitor.set_guest_aside()
        visitor.become(visit)

    def sign_out(self, visitor: Visitor) -> None:
        """A guest has nothing to sign out of, and would lose everything by it."""
        if visitor.visit and not visitor.visit.player.is_guest:
            with self._database.write() as conn:
                close_session(conn, visitor.visit.token)
            visitor.become(None)

    def confirm(self, visitor: Visitor, password: str) -> Account:
        """The signed-in account, if this is its password. Change it under `lock_account`."""
        player_id = visitor.require_account().player.id
        refusal = Problem(Code.BAD_CREDENTIALS, "That is not your password.", field="password")
        with self._database.read() as conn:
            found = accounts_where(conn, players.c.id == player_id)
        if not found:
            raise refusal
        with self._throttle.guess(found[0].password_hash, visitor.address):
            return _if_right(found[0], password, refusal)

    def change_password(self, visitor: Visitor, password: str, new_password: str) -> None:
        visit = visitor.require_account()
        require_strong(new_password, visit.player.name, "new_password")
        account = self.confirm(visitor, password)
        password_hash = hash_password(new_password)
        with self._database.write() as conn:
            lock_account(conn, account)
            set_password(conn, account.player_id, password_hash, keep_token=visit.token)

    def renew_recovery_code(self, visitor: Visitor, password: str) -> str:
        account = self.confirm(visitor, password)
        with self._database.write() as conn:
            lock_account(conn, account)
            return replace_recovery_code(conn, account.player_id)

    def delete(self, visitor: Visitor, password: str) -> None:
        if visitor.player is None:
            return
        account = None if visitor.player.is_guest else self.confirm(visitor, password)
        with self._database.write() as conn:
            if account:
                lock_account(conn, account)
            belongings.erase(conn, visitor.player.id, self._clock())
        visitor.become(None)

    def _replace_visit(
        self, conn: Connection, visitor: Visitor, player_id: int, *, keep_old: bool = False
    ) -> Visit:
        if visitor.visit and not keep_old:
            close_session(conn, visitor.visit.token)
        return start_visit(conn, player_id, visitor.device, self._clock())


def _if_right(account: Account | None, password: str, refusal: Problem) -> Account:
    is_right = is_password(password, account.password_hash if account else None)
    if account is None or not is_right:
        raise refusal
    return account


def _lock_guest(conn: Connection, visit: Visit | None) -> int | None:
    """The guest's id, if the visitor is still a guest once no other request can change that."""
    if visit is None or not visit.player.is_guest:
        return None
    player = try_lock_player(conn, visit.player.id)
    return player.id if player and player.is_guest else None
