"""Single values that belong to the whole library."""

import uuid

import sqlalchemy as sa

from tarab.recommender.store import schema
from tarab.recommender.store.database import put

DESCRIPTOR_MODEL = "descriptor model"
REVISION = "revision"
DELETION = "deletion"


def get(connection: sa.Connection, name: str) -> bytes | None:
    return connection.scalar(sa.select(schema.state.c.value).where(schema.state.c.name == name))


def save(connection: sa.Connection, name: str, value: bytes) -> None:
    put(connection, schema.state, [{"name": name, "value": value}])


def touch(connection: sa.Connection, name: str = REVISION) -> None:
    """Tell every process that tracks, files or features have changed, or of a listener's DELETION."""
    save(connection, name, uuid.uuid4().bytes)
