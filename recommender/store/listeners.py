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

_table = schema.listeners


@dataclass(frozen=True)
class Listener:
    id: int
    name: str
    strategy: str | None = None
    """The one that a study assigned, for good."""
    preferences: Mapping[str, Any] = field(default_factory=dict)


def name_key(name: str) -> str:
    """What two spellings of one name share: letter case and spacing make no other listener."""
    if not 0 < len(one_line(name)) <= MAX_NAME:
        raise TarabError(f"A listener's name takes 1 to {MAX_NAME} characters; choose another.")
    return spelling(name)


def _select(*where: sa.ColumnElement[bool]) -> Any:
    columns = _table.c.id, _table.c.name, _table.c.strategy, _table.c.preferences
    return sa.select(*columns).where(_table.c.origin == LOCAL, *where).order_by(_table.c.id)


def find(connection: sa.Connection, name: str) -> Listener | None:
    row = connection.execute(_select(_table.c.key == name_key(name))).first()
    return Listener(*row) if row else None


def local(connection: sa.Connection) -> list[Listener]:
    return [Listener(*row) for row in connection.execute(_select())]


def ensure(connection: sa.Connection, names: Iterable[str], origin: str = LOCAL) -> dict[str, int]:
    """Each name's id. A new name makes a listener."""
    keys = {name: name_key(name) for name in names}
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
