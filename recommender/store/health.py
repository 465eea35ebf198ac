"""Counting what a library holds, and finding, dropping and working around damaged features."""

from collections.abc import Iterable
from contextlib import suppress

import sqlalchemy as sa

from tarab.errors import Damaged
from tarab.features.extractors import intact
from tarab.recommender.store import schema

_ROWS_EACH = (
    10  # the most views and versions that a recording is thought to have, where damage hides the count
)
_table = schema.features
_KEY = _table.c.view, _table.c.version, _table.c.content
_WITH_KEY = [column == sa.bindparam(f"the_{column.name}") for column in _KEY]

Key = tuple[str, str, str]
"""A row of features: its view, that view's version and its content."""


def _bound(key: Key) -> dict[str, str]:
    return {f"the_{column.name}": value for column, value in zip(_KEY, key, strict=True)}


def counts(connection: sa.Connection) -> dict[str, int]:
    tables = schema.tracks, schema.listeners, schema.answers
    return {
        t.name: connection.execute(sa.select(sa.func.count()).select_from(t)).scalar_one() for t in tables
    }


def damaged(connection: sa.Connection) -> list[Key]:
    rows = connection.execute(_table.select().execution_options(yield_per=500))
    return [(row.view, row.version, row.content) for row in rows if not intact(row.summary, row.windows)]


def drop(connection: sa.Connection, keys: Iterable[Key]) -> None:
    if bound := list(map(_bound, keys)):
        connection.execute(_table.delete().where(*_WITH_KEY), bound)


def salvage(source: sa.Connection, target: sa.Connection) -> None:
    """Copy the features that an SQLite file with damaged pages still gives, row by row."""
    recordings = target.execute(sa.select(sa.func.count()).select_from(schema.excerpts)).scalar_one()
    last = _ROWS_EACH * recordings
    with suppress(Damaged):
        last = min(last, source.scalar(sa.text("SELECT max(rowid) FROM features")) or 0)
    query = _table.select().where(sa.literal_column("rowid") == sa.bindparam("number"))
    for number in range(1, last + 1):
        try:
            row = source.execute(query, {"number": number}).first()
        except (Damaged, TypeError):
            continue
        if row and intact(row.summary, row.windows):
            target.execute(_table.insert().prefix_with("OR IGNORE"), row._asdict())
    source.rollback()  # SQLite commits no transaction that met damage
