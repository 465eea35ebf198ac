"""Reading and writing tracks."""

import os
from collections.abc import Sequence
from pathlib import Path

import sqlalchemy as sa

from tarab.recommender.store import schema, state
from tarab.recommender.store.database import put
from tarab.recommender.track import Track


def load(connection: sa.Connection) -> dict[str, Track]:
    """All tracks by id, in that order. Of several files with one content, one that exists is preferred."""
    files = schema.files.c
    paths: dict[str, bytes] = {}
    for content, path in connection.execute(sa.select(files.content, files.path).order_by(files.path)):
        if content and (content not in paths or not Path(os.fsdecode(paths[content])).exists()):
            paths[content] = path
    return {
        row.id: Track(
            **row._mapping, path=Path(os.fsdecode(paths[row.content])) if row.content in paths else None
        )
        for row in connection.execute(sa.select(schema.tracks).order_by(schema.tracks.c.id))
    }


def save(connection: sa.Connection, tracks: Sequence[Track]) -> None:
    if tracks:
        names = schema.tracks.c.keys()
        put(connection, schema.tracks, [{name: getattr(track, name) for name in names} for track in tracks])
        state.touch(connection)


def sources(connection: sa.Connection) -> set[str]:
    return set(connection.scalars(sa.select(schema.tracks.c.source).distinct()))
