"""Sign-up, sign-in, and the account changes that need the password.

A guest is a player known only by a cookie. Signing up turns the guest into an account, and signing
in can merge the guest's data into an existing account.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from sqlalchemy import ColumnElement, Connection, insert, select, update

from app.accounts import player_data
from app.accounts.links import revoke_links
from app.accounts.passwords import (
    hash_password,
    hash_recovery_code,
    new_recovery_code,
    require_strong,
    verify_password,
)
from app.accounts.schemas import NewRecoveryCode
from app.accounts.tables import accounts
from app.accounts.throttle import Throttle
from app.clock import Clock
from app.db.database import Database
from app.engine.messages import Message
from app.errors import Code, Problem, check_both
from app.players.names import (
    checked_name,
    give_name,
    name_key,
    owners_of_look_alikes,
    release_old_name,
    require_free,
)
from app.players.service import (
    Player,
    Session,
    add_player,
    load_player,
    lock_player,
    start_session,
    try_lock_player,
)
from app.players.sessions import close_session, close_sessions
from app.players.tables import players
from app.players.visitor import Visitor
from app.web.rate_limits import SIGN_UPS, RateLimits


class Account(NamedTuple):
    player_id: int
    password_hash: str
    recovery_hash: str
    recovery_name_key: str | None
    email: str | None
    is_host: bool
    name: str


Checked = TypeVar("Checked")


class Accounts:
    def __init__(
        self, database: Database, clock: Clock, limits: RateLimits, throttle: Throttle
    ) -> None:
        self._database = database
        self._clock = clock
        self._limits = limits
        self._throttle = throttle

    def sign_up(self, visitor: Visitor, typed_name: str, password: str) -> str:
        """Creates an account, from the visitor's guest if any. Returns its recovery code."""
        old_session = visitor.verified_session
        guest_id = old_session.player.id if old_session and old_session.player.is_guest else None
        name, _ = self._check_name_and_password(
            typed_name, guest_id, lambda: require_strong(password, typed_name, "password")
        )
        self._limits.enforce_shared(SIGN_UPS, visitor.client)
        code = new_recovery_code()
        credentials = {
            "password_hash": hash_password(password),
            "recovery_hash": hash_recovery_code(code),
            "recovery_name_key": name_key(name),
        }
        now = self._clock()
        with self._database.write() as conn:
            player_id = _lock_guest(conn, old_session) or add_player(conn, name, now)
            give_name(conn, player_id, name, now)
            conn.execute(update(players).filter_by(id=player_id).values(signed_up_at=now))
            conn.execute(insert(accounts).values(player_id=player_id, **credentials))
            close_sessions(conn, player_id)
            session = self._replace_session(conn, visitor, player_id)
        visitor.switch_session(session)
        return code

    def sign_in(self, visitor: Visitor, name: str, password: str, *, merge: bool) -> bool:
        """Signs in. Returns True if `name` was the account's name before a moderator's rename.

        With `merge`, the browser's guest is merged into the account. Otherwise the guest's cookie
        is saved, to be restored at sign-out.
        """
        old_session = visitor.cookie_session
        account = self._authenticate(visitor, name, password)
        keeps_guest = not merge and old_session is not None and old_session.player.is_guest
        with self._database.write() as conn:
            # Every merge locks the guest before the account, so no two can deadlock.
            guest_id = _lock_guest(conn, old_session) if merge else None
            lock_account(conn, account)
            was_renamed = release_old_name(conn, account.player_id, account.name, name)
            if guest_id:
                player_data.merge(conn, guest_id, account.player_id, self._clock())
            session = self._replace_session(conn, visitor, account.player_id, keep_old=keeps_guest)
        if keeps_guest:
            visitor.save_guest_cookie()
        visitor.switch_session(session)
        return was_renamed

    def sign_out(self, visitor: Visitor) -> None:
        """Ends an account's session. Does nothing for a guest, who could not sign in again."""
        session = visitor.cookie_session
        if visitor.was_signed_out:
            visitor.switch_session(None)
        elif session and not session.player.is_guest:
            token = visitor.require_account().token
            with self._database.write() as conn:
                close_session(conn, token)
            visitor.switch_session(None)

    def confirm(self, visitor: Visitor, password: str) -> Account:
        """Checks the signed-in account's password, and returns the account.

        Call `lock_account` before changing the account.
        """
        player_id = visitor.require_account().player.id
        refusal = Problem(
            Code.BAD_CREDENTIALS, Message("That is not your password."), field="password"
        )
        with self._database.read() as conn:
            found = accounts_where(conn, players.c.id == player_id)
        if not found:
            raise refusal
        with self._throttle.guess(found[0].password_hash, visitor.client, is_signed_in=True):
            return _verify_password(found[0], password, refusal)

    def change_listing(
        self, visitor: Visitor, typed_name: str | None, password: str, anonymous: bool | None
    ) -> Player:
        """Changes the player's name, or whether leaderboards show it."""
        is_account = visitor.player is not None and not visitor.player.is_guest
        if password:
            visitor.require_account()
        name = account = None
        if typed_name is not None:
            # An account signs in by name, so renaming it needs the password.
            name, account = self._check_name_and_password(
                typed_name,
                visitor.player_id,
                lambda: self.confirm(visitor, password) if is_account else None,
            )
        player_id = visitor.ensure_player().id
        with self._database.write() as conn:
            if account:
                lock_account(conn, account)
            elif name is None:
                lock_player(conn, player_id)
            elif _lock_guest(conn, visitor.verified_session) is None:
                raise _no_longer_guest()
            if name is not None:
                give_name(conn, player_id, name, self._clock())
            if anonymous is not None:
                conn.execute(update(players).filter_by(id=player_id).values(anonymous=anonymous))
            return load_player(conn, player_id)

    def change_password(self, visitor: Visitor, password: str, new_password: str) -> None:
        session = visitor.require_account()
        _, account = check_both(
            lambda: require_strong(new_password, session.player.name, "new_password"),
            lambda: self.confirm(visitor, password),
        )
        password_hash = hash_password(new_password)
        with self._database.write() as conn:
            lock_account(conn, account)
            set_password(conn, account.player_id, password_hash, keep_token=session.token)

    def renew_recovery_code(
        self, visitor: Visitor, name: str | None, password: str
    ) -> NewRecoveryCode:
        """Replaces the recovery code of the named account, or else of the signed-in one."""
        if name is None:
            account = self.confirm(visitor, password)
        else:
            account = self._authenticate(visitor, name, password)
        with self._database.write() as conn:
            lock_account(conn, account)
            return replace_recovery_code(conn, account.player_id)

    def delete(self, visitor: Visitor, password: str) -> None:
        """Erases the visitor's player. An account needs its password, and a guest does not."""
        player = visitor.player
        account = None
        if password or (player and not player.is_guest):
            account = self.confirm(visitor, password)
        if player is None:
            return
        with self._database.write() as conn:
            if account:
                lock_account(conn, account)
            elif _lock_guest(conn, visitor.verified_session) is None:
                raise _no_longer_guest()
            player_data.erase(conn, player.id, self._clock())
        visitor.switch_session(None)

    def _authenticate(self, visitor: Visitor, name: str, password: str) -> Account:
        """Returns the account with this name and password. Unknown names are throttled too."""
        refusal = Problem(
            Code.BAD_CREDENTIALS, Message("That name and password do not match an account.")
        )
        with self._database.read() as conn:
            found = find_account(conn, name)
        secret_id = found.password_hash if found else f"nobody: {name_key(name)}"
        with self._throttle.guess(secret_id, visitor.client):
            return _verify_password(found, password, refusal)

    def _check_name_and_password(
        self, typed_name: str, player_id: int | None, check_password: Callable[[], Checked]
    ) -> tuple[str, Checked]:
        """Returns the valid, available name and the result of `check_password`.

        If both fields are wrong, the error lists both.
        """

        def require_not_taken() -> None:
            with self._database.read() as conn:
                require_free(conn, player_id, checked_name(typed_name))

        def check_password_then_availability() -> Checked:
            return check_both(check_password, require_not_taken)[0]

        return check_both(lambda: checked_name(typed_name), check_password_then_availability)

    def _replace_session(
        self, conn: Connection, visitor: Visitor, player_id: int, *, keep_old: bool = False
    ) -> Session:
        if visitor.cookie_session and not keep_old:
            close_session(conn, visitor.cookie_session.token)
        return start_session(conn, player_id, visitor.device, self._clock())


def _verify_password(account: Account | None, password: str, refusal: Problem) -> Account:
    is_right = verify_password(password, account.password_hash if account else None)
    if account is None or not is_right:
        raise refusal
    return account


def _no_longer_guest() -> Problem:
    return Problem(
        Code.NOT_SIGNED_IN, Message("You have just signed in or out on another page. Try again.")
    )


def _lock_guest(conn: Connection, session: Session | None) -> int | None:
    """Locks the session's player and returns their id, or None if they are no longer a guest."""
    if session is None or not session.player.is_guest:
        return None
    player = try_lock_player(conn, session.player.id)
    return player.id if player and player.is_guest else None


def accounts_where(conn: Connection, condition: ColumnElement[bool]) -> list[Account]:
    query = select(accounts, players.c.name).join(players).where(condition)
    return [Account(*row) for row in conn.execute(query.order_by(players.c.id))]


def find_account(conn: Connection, typed_name: str) -> Account | None:
    """Returns the account with this name, or else a look-alike: keyboards' apostrophes differ."""
    found = accounts_where(conn, players.c.name_key == (name_key(typed_name) or ""))
    found = found or accounts_where(conn, players.c.id.in_(owners_of_look_alikes(typed_name)))
    return found[0] if found else None


def lock_account(conn: Connection, account: Account) -> None:
    """Locks the account's player, and raises if the password changed since `account` was read.

    Otherwise a request with the old password could still take effect just after a reset.
    """
    lock_player(conn, account.player_id)
    stored = select(accounts.c.password_hash).filter_by(player_id=account.player_id)
    if conn.scalar(stored) != account.password_hash:
        raise Problem(Code.BAD_CREDENTIALS, Message("The password has just been changed."))


def set_password(
    conn: Connection, player_id: int, password_hash: str, *, keep_token: str = ""
) -> None:
    """Stores the hash, revokes the account's links, and ends all sessions but `keep_token`."""
    lock_player(conn, player_id)
    conn.execute(
        update(accounts).filter_by(player_id=player_id).values(password_hash=password_hash)
    )
    revoke_links(conn, player_id)
    close_sessions(conn, player_id, keep_token=keep_token)


def replace_recovery_code(conn: Connection, player_id: int) -> NewRecoveryCode:
    code = new_recovery_code()
    account = update(accounts).filter_by(player_id=player_id)
    current_name_key = select(players.c.name_key).filter_by(id=player_id).scalar_subquery()
    conn.execute(
        account.values(recovery_hash=hash_recovery_code(code), recovery_name_key=current_name_key)
    )
    [found] = accounts_where(conn, players.c.id == player_id)
    return NewRecoveryCode(recovery_code=code, name=found.name, email=found.email)
