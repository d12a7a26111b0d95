"""Connections, transactions and migrations, with one interface for SQLite and Postgres."""
