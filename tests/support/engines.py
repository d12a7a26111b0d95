"""Marks for the databases that a test runs on. Unmarked, it is SQLite, or with a flag both."""

import pytest

# For locks, ordering, dates and odd text, and so that every query runs on Postgres in some test.
both_databases = pytest.mark.databases("sqlite", "postgres")
only_sqlite = pytest.mark.databases("sqlite")
only_postgres = pytest.mark.databases("postgres")
