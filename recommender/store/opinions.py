"""What a content model made of each recording's features. It can be computed again, only more slowly."""

from collections.abc import Mapping

import sqlalchemy as sa

from tarab.recommender.store import schema
from tarab.recommender.store.database import put

_table = schema.opinions


def load(connection: sa.Connection, model: str) -> dict[str, bytes]:
    query = sa.select(_table.c.content, _table.c.numbers).where(_table.c.model == model)
    return dict(connection.execute(query).all())


def save(connection: sa.Connection, model: str, opinions: Mapping[str, bytes]) -> None:
    put(connection, _table, [{"model": model, "content": c, "numbers": n} for c, n in opinions.items()])
