"""The floor: a bare FastAPI route that reads one row, updates it and commits.

It has the site's own connection pool, transactions and server settings, and nothing else.
"""

import socket

import uvicorn
from fastapi import FastAPI
from sqlalchemy import Column, Integer, MetaData, Table, bindparam, insert, select, update

from app.db.database import Database
from app.settings import load_settings
from app.web.server import server_config

ROWS = 1000

counters = Table(
    "floor_counters",
    MetaData(),
    Column("id", Integer, primary_key=True),
    Column("version", Integer, nullable=False),
)
_READ = select(counters.c.version).where(counters.c.id == bindparam("row"))
_WRITE = update(counters).where(counters.c.id == bindparam("row"))


def create_app() -> FastAPI:
    database = Database(load_settings().database_url)
    with database.write() as conn:
        counters.drop(conn, checkfirst=True)
        counters.create(conn)
        conn.execute(insert(counters), [{"id": row, "version": 0} for row in range(ROWS)])
    app = FastAPI()

    @app.post("/api/v1/rows/{row}")
    def bump(row: int) -> dict[str, int]:
        with database.write() as conn:
            version = conn.execute(_READ, {"row": row}).scalar_one() + 1
            conn.execute(_WRITE, {"row": row, "version": version})
        return {"version": version}

    return app


if __name__ == "__main__":
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
        uvicorn.Server(server_config(create_app, load_settings())).run([listener])
