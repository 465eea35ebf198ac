"""Reading and writing what a scan finds: files, excerpts and features."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import sqlalchemy as sa

from tarab.features.extractors import Extractor, pack_windows, unpack_windows
from tarab.features.span import Span
from tarab.recommender.store import schema, state
from tarab.recommender.store.database import put

if TYPE_CHECKING:
    from tarab.features.analysis import Analysis


@dataclass(frozen=True)
class File:
    path: Path
    stamp: str
    """Its size and time when it was read."""
    content: str | None = None
    title: str | None = None
    artist: str | None = None
    failure: str | None = None


def _of(extractor: Extractor) -> sa.ColumnElement[bool]:
    return (schema.features.c.view == extractor.name) & (schema.features.c.version == extractor.version)


def load_files(connection: sa.Connection, *where: sa.ColumnElement[bool]) -> dict[Path, File]:
    rows = connection.execute(sa.select(schema.files).where(*where).order_by(schema.files.c.path))
    return {file.path: file for file in (File(Path(os.fsdecode(path)), *rest) for path, *rest in rows)}


def file_at(connection: sa.Connection, path: Path) -> File | None:
    return load_files(connection, schema.files.c.path == os.fsencode(path)).get(path)


def failures(connection: sa.Connection) -> list[File]:
    return list(load_files(connection, schema.files.c.failure.is_not(None)).values())


def outdated(connection: sa.Connection, extractors: Sequence[Extractor]) -> list[Path]:
    """The files that lack features of today's versions."""
    missing = [
        schema.files.c.content.not_in(sa.select(schema.features.c.content).where(_of(e))) for e in extractors
    ]
    return list(load_files(connection, schema.files.c.failure.is_(None), sa.or_(*missing)))


def forget_files(connection: sa.Connection, paths: Sequence[Path]) -> None:
    if paths:
        delete = schema.files.delete().where(schema.files.c.path == sa.bindparam("gone"))
        connection.execute(delete, [{"gone": os.fsencode(path)} for path in paths])
        state.touch(connection)


def spans(connection: sa.Connection, content: str | None = None) -> dict[str, Span]:
    query = sa.select(schema.excerpts).where(schema.excerpts.c.content == content if content else sa.true())
    return {content: Span(start, seconds) for content, start, seconds in connection.execute(query)}


def analysed(connection: sa.Connection, extractor: Extractor) -> set[str]:
    return set(connection.scalars(sa.select(schema.features.c.content).where(_of(extractor))))


def summaries(
    connection: sa.Connection, extractor: Extractor, contents: Sequence[str] | None = None
) -> dict[str, np.ndarray]:
    query = sa.select(schema.features.c.content, schema.features.c.summary).where(_of(extractor))
    rows = connection.execute(
        query if contents is None else query.where(schema.features.c.content.in_(contents))
    )
    return {content: np.frombuffer(data, "<f4", len(data) // 4) for content, data in rows}


def windows(connection: sa.Connection, extractor: Extractor) -> dict[str, np.ndarray]:
    query = sa.select(schema.features.c.content, schema.features.c.windows).where(_of(extractor))
    return {content: unpack_windows(data) for content, data in connection.execute(query)}


def save(
    connection: sa.Connection, files: Iterable[File], found: Sequence["Analysis"], versions: Mapping[str, str]
) -> None:
    """An excerpt that was stored before stays as it is."""
    put(connection, schema.files, [asdict(file) | {"path": os.fsencode(file.path)} for file in files])
    put(
        connection,
        schema.excerpts,
        [{"content": one.identity, **asdict(one.span)} for one in found],
        replace=False,
    )
    rows = [
        {"view": view, "version": versions[view], "content": one.identity}
        | {"summary": features.summary.astype("<f4").tobytes(), "windows": pack_windows(features.windows)}
        for one in found
        for view, features in one.views.items()
    ]
    put(connection, schema.features, rows, replace=False)
    state.touch(connection)
