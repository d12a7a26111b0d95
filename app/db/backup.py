"""Copies a SQLite file while a server is writing to it."""

import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from app.errors import StartupError


def back_up(source: Path, target: Path) -> None:
    """The target appears only once it is whole and has been checked."""
    if target.exists():
        raise StartupError(f"{target} exists already, and is left as it is. Name a new file.")
    try:
        with TemporaryDirectory(dir=target.parent, prefix=".backup-") as folder:
            draft = Path(folder, target.name)
            with closing(sqlite3.connect(source)) as live, closing(sqlite3.connect(draft)) as copy:
                # In one step it reads one snapshot; in several, every write would restart it.
                live.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
                [verdict] = copy.execute("PRAGMA quick_check").fetchone()
            if verdict != "ok":
                raise StartupError(f"The database at {source} is damaged: {verdict}.")
            # It holds password hashes.
            draft.chmod(0o600)
            draft.rename(target)
    except (OSError, sqlite3.Error) as error:
        reason = getattr(error, "strerror", None) or error
        raise StartupError(f"Cannot back {source} up to {target}: {reason}.") from error
