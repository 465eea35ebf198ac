"""Libraries on either kind of database, and those that earlier versions wrote."""

import gzip
import os
import uuid
from contextlib import contextmanager

import pytest
import sqlalchemy as sa

from support import ROOT
from tarab.recommender.store import schema


@contextmanager
def postgresql():
    """The address of a new, empty database on the server that TARAB_TEST_POSTGRESQL names."""
    if not (server := os.environ.get("TARAB_TEST_POSTGRESQL")):
        pytest.skip("TARAB_TEST_POSTGRESQL names no PostgreSQL server to make test databases on")
    engine = sa.create_engine(server, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)
    name = f"tarab_{uuid.uuid4().hex}"
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
    try:
        yield engine.url.set(database=name).render_as_string(hide_password=False)
    finally:
        with engine.connect() as connection:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


def unpack(number, file):
    """Write the library of that format which the tests keep."""
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(gzip.decompress((ROOT / f"tests/fixtures/format-{number}.sqlite.gz").read_bytes()))
    return file


def rows(database):
    """Every row, but for the tokens that tell of a change."""
    with database.read() as connection:
        found = {
            table.name: sorted(map(tuple, connection.execute(table.select())), key=repr)
            for table in schema.metadata.sorted_tables
        }
    return found | {"state": [row for row in found["state"] if row[0] not in ("revision", "deletion")]}
