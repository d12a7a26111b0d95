"""Password recovery by recovery code or mailed link, and changes to an account's email address."""

from datetime import datetime, timedelta

from anyio import from_thread
from sqlalchemy import Connection, update

from app.accounts.links import (
    Link,
    Purpose,
    link_url,
    mark_verified,
    pending_address,
    read_link,
    revoke_links,
    store_link,
)
from app.accounts.mail import Mail, checked_address, send
from app.accounts.passwords import hash_password, hash_recovery_code, require_strong
from app.accounts.schemas import LinkView, NewRecoveryCode
from app.accounts.service import (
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
from app.engine.messages import Message
from app.errors import Code, Problem, check_both
from app.languages import languages, request_language
from app.players.names import name_key
from app.players.service import load_player, lock_player, try_lock_player
from app.players.sessions import hash_token, new_token
from app.settings import Settings
from app.web.rate_limits import (
    MAIL_BY_RECIPIENT,
    MAIL_BY_SENDER,
    PASSWORD_CHECKS,
    Client,
    RateLimits,
)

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

    def use_code(self, name: str, code: str, new_password: str, client: Client) -> NewRecoveryCode:
        """Sets a new password by recovery code, and returns the code that replaces it."""

        def find_owner() -> Account:
            # No `Throttle` backoff: the code is too long to guess, and must work during a lockout.
            self._limits.enforce_shared(PASSWORD_CHECKS, client)
            with self._database.read() as conn:
                return _owner_of_code(conn, name, code)

        _, account = check_both(
            lambda: require_strong(new_password, name, "new_password"), find_owner
        )
        # The typed name may be a former one, so the password is checked against the current too.
        require_strong(new_password, account.name, "new_password")
        password_hash = hash_password(new_password)
        with self._database.write() as conn:
            lock_player(conn, account.player_id)
            # Looked up again under the lock, so that two concurrent requests cannot both use it.
            set_password(conn, _owner_of_code(conn, name, code).player_id, password_hash)
            return replace_recovery_code(conn, account.player_id)

    def propose_address(self, account: Account, email: str, client: Client) -> None:
        """Mails a confirmation link. The link is stored after sending, so failure is harmless."""
        self._enforce_mail_limits(email, client)
        token = new_token()
        subject = Message("Confirm your address for Heart & Pyramid")
        text = Message(
            "Open this link within {minutes} minutes to confirm this address for your "
            "Heart & Pyramid account:",
            minutes=LINK_MINUTES,
        )
        from_thread.run(send, self._settings, self._compose(email, subject, text, "verify", token))
        with self._database.write() as conn:
            lock_account(conn, account)
            revoke_links(conn, account.player_id)
            store_link(conn, "verify", token, Link(account.player_id, email), self._expiry())

    def pending_address(self, player_id: int) -> str | None:
        with self._database.read() as conn:
            return pending_address(conn, player_id, self._clock())

    def confirm_address(self, token: str) -> None:
        with self._database.write() as conn:
            _set_address(conn, self._lock_link(conn, "verify", token), keep_token=token)
            mark_verified(conn, token)

    def remove_address(self, account: Account) -> None:
        with self._database.write() as conn:
            lock_account(conn, account)
            _set_address(conn, Link(account.player_id, None))

    def ask_for_reset(self, typed: str, client: Client) -> list[Mail]:
        """Stores a reset link for each account with this address. Returns the mails to send."""
        email = self.checked_address(typed)
        self._enforce_mail_limits(email, client)
        mails = []
        with self._database.write() as conn:
            for account in accounts_where(conn, accounts.c.email == email):
                player = try_lock_player(conn, account.player_id)
                if player is None:
                    continue
                token = new_token()
                store_link(conn, "reset", token, Link(account.player_id, None), self._expiry())
                subject = Message("Reset your Heart & Pyramid password")
                text = Message(
                    "Open this link within {minutes} minutes to choose a new password for "
                    '"{name}":',
                    minutes=LINK_MINUTES,
                    name=account.name,
                )
                language = player.preferences.language
                mails.append(self._compose(email, subject, text, "reset", token, language))
        return mails

    def look_at_link(self, purpose: Purpose, token: str) -> LinkView:
        with self._database.read() as conn:
            link = read_link(conn, purpose, token, self._clock())
            return LinkView(name=load_player(conn, link.player_id).name, email=link.email)

    def use_reset_link(self, token: str, new_password: str) -> NewRecoveryCode:
        """Sets a new password by reset link, and returns a new recovery code.

        The code is replaced because anyone who knew the old password could have obtained it.
        """
        require_strong(new_password, self.look_at_link("reset", token).name, "new_password")
        password_hash = hash_password(new_password)
        with self._database.write() as conn:
            player_id = self._lock_link(conn, "reset", token).player_id
            set_password(conn, player_id, password_hash)
            return replace_recovery_code(conn, player_id)

    def checked_address(self, typed: str) -> str:
        """Returns the normalised address. Raises if it is invalid or the site cannot send mail."""
        if self._settings.smtp_url is None:
            raise Problem(
                Code.NOT_FOUND, Message("This site sends no mail. Use your recovery code.")
            )
        return checked_address(typed)

    def _lock_link(self, conn: Connection, purpose: Purpose, token: str) -> Link:
        """Locks the link's player and reads the link again, in case it has just been used."""
        lock_player(conn, read_link(conn, purpose, token, self._clock()).player_id)
        return read_link(conn, purpose, token, self._clock())

    def _enforce_mail_limits(self, email: str, client: Client) -> None:
        self._limits.enforce_shared(MAIL_BY_SENDER, client)
        self._limits.enforce(MAIL_BY_RECIPIENT, hash_token(email))

    def _compose(
        self,
        to: str,
        subject: Message,
        text: Message,
        purpose: Purpose,
        token: str,
        language: str | None = None,
    ) -> Mail:
        """Writes the mail in the account's `language`, or else in that of the request."""
        say = languages().get(language or "", request_language()).say
        link = link_url(str(self._settings.public_url), purpose, token)
        ending = say(Message("If you did not ask for this, ignore it."))
        return Mail(to, say(subject), f"{say(text)}\n\n{link}\n\n{ending}\n")

    def _expiry(self) -> datetime:
        return self._clock() + timedelta(minutes=LINK_MINUTES)


def _owner_of_code(conn: Connection, name: str, code: str) -> Account:
    """Returns the code's account, if `name` is its current name or its name when issued."""
    named = find_account(conn, name)
    for account in accounts_where(conn, accounts.c.recovery_hash == hash_recovery_code(code)):
        if account == named or account.recovery_name_key in (None, name_key(name)):
            return account
    detail = Message("That name and code do not match an account. A code works only once.")
    raise Problem(Code.BAD_CREDENTIALS, detail, field="recovery_code")


def _set_address(conn: Connection, link: Link, *, keep_token: str = "") -> None:
    """Sets the account's address to `link.email`, and revokes all its links but `keep_token`."""
    conn.execute(update(accounts).filter_by(player_id=link.player_id).values(email=link.email))
    revoke_links(conn, link.player_id, keep_token=keep_token)
