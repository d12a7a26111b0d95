"""Getting back in: by recovery code, or by a link sent to a verified address."""

import hmac
from datetime import timedelta

from sqlalchemy import Connection, update

from app.accounts.links import Link, Purpose, issue_link, read_link, void_links
from app.accounts.mail import Letter, checked_address
from app.accounts.passwords import hash_password, hash_recovery_code, require_strong
from app.accounts.rows import (
    Account,
    accounts_where,
    find_account,
    lock_account,
    replace_recovery_code,
    set_password,
)
from app.accounts.tables import accounts
from app.clock import Clock
from app.db.database import Database
from app.errors import Code, Problem
from app.players.players import load_player, lock_player
from app.players.sessions import hash_token
from app.settings import Settings
from app.web.rate_limits import MAIL_BY_RECIPIENT, MAIL_BY_SENDER, PASSWORD_CHECKS, RateLimits

LINK_MINUTES = 30


class Recovery:
    def __init__(
        self,
        database: Database,
        clock: Clock,
        settings: Settings,
        limits: RateLimits,
    ) -> None:
        self._database = database
        self._clock = clock
        self._settings = settings
        self._limits = limits

    def use_code(self, name: str, code: str, new_password: str, address: str) -> str:
        """Sets the password, and gives the code that replaces the spent one."""
        require_strong(new_password, name, "new_password")
        # The code is too long to guess, and its owner has often just run into the password's waits.
        self._limits.count(PASSWORD_CHECKS, address)
        with self._database.read() as conn:
            player_id = _owner_of_code(conn, name, code)
        password_hash = hash_password(new_password)
        with self._database.write() as conn:
            lock_player(conn, player_id)
            # Of two requests with one code, the second finds it spent here.
            set_password(conn, _owner_of_code(conn, name, code), password_hash)
            return replace_recovery_code(conn, player_id)

    def propose_address(self, account: Account, typed: str, address: str) -> Letter:
        email = self._allow_mail_to(typed, address)
        with self._database.write() as conn:
            lock_account(conn, account)
            void_links(conn, account.player_id)
            link = self._issue(conn, "verify", Link(account.player_id, email))
        return Letter(
            email,
            "Confirm your address for Heart & Pyramid",
            f"Open this link within {LINK_MINUTES} minutes to confirm this address for your "
            f"Heart & Pyramid account:\n\n{link}\n\nIf you did not ask for this, ignore it.\n",
        )

    def confirm_address(self, token: str) -> None:
        with self._database.write() as conn:
            _set_address(conn, self._lock_link(conn, "verify", token))

    def remove_address(self, account: Account) -> None:
        with self._database.write() as conn:
            lock_account(conn, account)
            _set_address(conn, Link(account.player_id, None))

    def ask_for_reset(self, typed: str, address: str) -> list[Letter]:
        """A letter for each account that has this address, which may be none."""
        email = self._allow_mail_to(typed, address)
        with self._database.write() as conn:
            links = {
                account.name: self._issue(conn, "reset", Link(account.player_id, None))
                for account in accounts_where(conn, accounts.c.email == email)
            }
        return [
            Letter(
                email,
                "Reset your Heart & Pyramid password",
                f"Open this link within {LINK_MINUTES} minutes to choose a new password for "
                f'"{name}":\n\n{link}\n\nIf you did not ask for this, ignore it.\n',
            )
            for name, link in links.items()
        ]

    def use_reset_link(self, token: str, new_password: str) -> tuple[str, str]:
        """Sets the password. Gives the account's name and a new recovery code, since whoever knew
        the old password could have taken the old code."""
        with self._database.read() as conn:
            player = load_player(conn, read_link(conn, "reset", token, self._clock()).player_id)
        require_strong(new_password, player.name, "new_password")
        password_hash = hash_password(new_password)
        with self._database.write() as conn:
            set_password(conn, self._lock_link(conn, "reset", token).player_id, password_hash)
            return player.name, replace_recovery_code(conn, player.id)

    def _lock_link(self, conn: Connection, purpose: Purpose, token: str) -> Link:
        """Reads it again once its player is locked, in case another request has just spent it."""
        lock_player(conn, read_link(conn, purpose, token, self._clock()).player_id)
        return read_link(conn, purpose, token, self._clock())

    def _allow_mail_to(self, typed: str, address: str) -> str:
        if self._settings.smtp_url is None:
            raise Problem(Code.NOT_FOUND, "This site sends no mail. Use your recovery code.")
        email = checked_address(typed)
        self._limits.count(MAIL_BY_SENDER, address)
        self._limits.count(MAIL_BY_RECIPIENT, hash_token(email))
        return email

    def _issue(self, conn: Connection, purpose: Purpose, link: Link) -> str:
        expires_at = self._clock() + timedelta(minutes=LINK_MINUTES)
        return issue_link(conn, purpose, link, expires_at, str(self._settings.public_url))


def _owner_of_code(conn: Connection, name: str, code: str) -> int:
    account = find_account(conn, name)
    if account is None or not hmac.compare_digest(account.recovery_hash, hash_recovery_code(code)):
        detail = "That name and code do not match an account. A code works only once."
        raise Problem(Code.BAD_CREDENTIALS, detail, field="recovery_code")
    return account.player_id


def _set_address(conn: Connection, link: Link) -> None:
    """Links that went to the old address stop working."""
    conn.execute(update(accounts).filter_by(player_id=link.player_id).values(email=link.email))
    void_links(conn, link.player_id)
