"""Reading and writing listeners."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa

from tarab.errors import TarabError
from tarab.recommender.store import schema
from tarab.recommender.store.database import put
from tarab.text import one_line, spelling

LOCAL = "local"
"""The origin of this library's own listeners. A dataset's participants have its name as theirs."""
MAX_NAME = 80
RESEARCH = "research"
"""The preference by which a listener lets their answers be studied and published."""

_table = schema.listeners


@dataclass(frozen=True)
class Listener:
    id: int
    name: str
    strategy: str | None = None
    """The one that a study assigned, for good."""
    preferences: Mapping[str, Any] = field(default_factory=dict)
    profile: Mapping[str, Any] = field(default_factory=dict)
    """What they said about themselves, such as their birthplace and languages."""


def name_key(name: str) -> str:
    """What two spellings of one name share: letter case and spacing make no other listener."""
    if not 0 < len(one_line(name)) <= MAX_NAME:
        raise TarabError(f"A listener's name takes 1 to {MAX_NAME} characters; choose another.")
    return spelling(name)


def _load(connection: sa.Connection, *where: sa.ColumnElement[bool]) -> list[Listener]:
    query = sa.select(*(_table.c[name] for name in Listener.__dataclass_fields__)).order_by(_table.c.id)
    return [Listener(*row) for row in connection.execute(query.where(_table.c.origin == LOCAL, *where))]


def find(connection: sa.Connection, name: str) -> Listener | None:
    return next(iter(_load(connection, _table.c.key == name_key(name))), None)


def with_code(connection: sa.Connection, digest: str) -> Listener | None:
    return next(iter(_load(connection, _table.c.code == digest)), None)


def local(connection: sa.Connection) -> list[Listener]:
    return _load(connection)


def codes(connection: sa.Connection) -> dict[str, str | None]:
    """By name, the digest of each listener's code."""
    return dict(
        connection.execute(sa.select(_table.c.name, _table.c.code).where(_table.c.origin == LOCAL)).all()
    )


def ensure(connection: sa.Connection, names: Iterable[str], origin: str = LOCAL) -> dict[str, int]:
    """Each name's id. A new name makes a listener."""
    keys = {name: name_key(name) for name in dict.fromkeys(names)}
    query = sa.select(_table.c.key, _table.c.id).where(_table.c.origin == origin)
    known = dict(connection.execute(query).all())
    if new := [name for name, key in keys.items() if key not in known]:
        rows = [
            {"origin": origin, "key": keys[name], "name": one_line(name), "preferences": {}} for name in new
        ]
        put(connection, _table, rows, replace=False)
        known = dict(connection.execute(query).all())
    return {name: known[key] for name, key in keys.items()}


def update(connection: sa.Connection, listener: int, **values: Any) -> None:
    connection.execute(_table.update().where(_table.c.id == listener).values(values))


def delete(connection: sa.Connection, listener: int) -> None:
    for table in schema.EVENTS:
        connection.execute(table.delete().where(table.c.listener == listener))
    connection.execute(_table.delete().where(_table.c.id == listener))
