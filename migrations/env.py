"""Alembic's entry. `solitaire serve` hands it a connection; the `alembic` command has none."""

from alembic import command, context
from sqlalchemy import Connection

import app.main  # noqa: F401 - importing the features declares their tables
from app.db.database import Database
from app.db.schema import metadata
from app.settings import load_settings


def run(conn: Connection) -> None:
    context.configure(connection=conn, target_metadata=metadata, render_as_batch=True)
    with context.begin_transaction():
        context.run_migrations()


if "connection" in context.config.attributes:
    run(context.config.attributes["connection"])
elif getattr(context.config.cmd_opts, "cmd", [None])[0] in (command.upgrade, command.downgrade):
    # Only `migrate` takes the locks, and turns SQLite's cascading deletes off.
    raise SystemExit(
        "Run `solitaire db upgrade` to migrate; use `alembic` to write and check revisions."
    )
else:
    with Database(load_settings().database_url).read() as connection:
        run(connection)
