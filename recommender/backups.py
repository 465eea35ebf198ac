"""Copying a library to one SQLite file and back, while it is in use, and rescuing a damaged one."""

import shutil
import tempfile
import time
from collections.abc import Collection
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa

from tarab.errors import Damaged, TarabError
from tarab.files import replacing
from tarab.recommender.config import Config
from tarab.recommender.library import open_database
from tarab.recommender.store import schema, state
from tarab.recommender.store.database import Database

_CHUNK = 500


def _copy(source: sa.Connection, target: sa.Connection, leave: Collection[sa.Table] = ()) -> dict[str, int]:
    """Replace all of the target's rows, and count them."""
    counts = {}
    for table in reversed(schema.metadata.sorted_tables):
        target.execute(table.delete())
    for table in (table for table in schema.metadata.sorted_tables if table not in leave):
        counts[table.name] = 0
        for rows in (
            source.execute(table.select().execution_options(yield_per=_CHUNK)).mappings().partitions()
        ):
            target.execute(table.insert(), [dict(row) for row in rows])
            counts[table.name] += len(rows)
        if target.dialect.name == "postgresql" and table.autoincrement_column is not None:
            sequence = f"pg_get_serial_sequence('{table.name}', 'id')"
            target.exec_driver_sql(
                f"SELECT setval({sequence}, GREATEST(max(id), nextval({sequence}))) FROM {table.name}"
            )
    for name in (state.REVISION, state.DELETION):
        state.touch(target, name)
    return {name: counts[name] for name in ("tracks", "listeners", "answers")}


def backup(database: Database, file: Path, leave: Collection[sa.Table] = ()) -> dict[str, int]:
    """One moment of the library. The file appears whole or not at all."""
    if file.exists():
        raise TarabError(f"{file} exists already; name a new file.")
    with replacing(file) as temporary, closing(Database.at(temporary)) as copy:
        temporary.chmod(0o600)
        with database.read() as source, copy.write() as target:
            counts = _copy(source, target, leave)
        copy.scrub([])  # moves its log into the one file, or says that the disk is full
    return counts


def _dated(config: Config, what: str) -> Path:
    return (
        config.home
        / "backups"
        / f"{what}-{time.strftime('%Y-%m-%d-%H%M%S')}-{time.time_ns() % 10**6:06}.sqlite"
    )


def _set_aside(config: Config, file: Path) -> Path:
    (kept := _dated(config, "damaged")).parent.mkdir(parents=True, exist_ok=True)
    for ending in ("", "-wal", "-shm"):
        if (part := Path(f"{file}{ending}")).exists():
            shutil.move(part, f"{kept}{ending}")
    return kept


def _set_aside_if_damaged(config: Config) -> Path | None:
    try:
        with closing(open_database(config)) as library:
            library.check()
    except Damaged as error:
        return _set_aside(config, error.file or config.library_file)
    return None


def restore(config: Config, file: Path) -> tuple[dict[str, int], Path]:
    """Make the library what the backup holds. Return its counts, and the file that keeps what was there."""
    if not file.is_file():
        raise TarabError(f"There is no file {file}; name one that `tarab backup` wrote.")
    with tempfile.TemporaryDirectory() as folder:
        try:  # a copy, since opening it may migrate it
            saved = Database.at(Path(shutil.copyfile(file, Path(folder, file.name))), create=False)
            saved.check()
        except (Damaged, OSError) as error:
            raise TarabError(f"{file} is not a whole backup, or can't be read; name another.") from error
        kept = _set_aside_if_damaged(config)
        with (
            closing(saved),
            saved.read() as source,
            closing(open_database(config)) as library,
            library.write() as target,
        ):
            if not kept:  # nobody can answer now, so this copy misses nothing
                backup(library, kept := _dated(config, "before-restore"))
            return _copy(source, target), kept


def repair(config: Config) -> tuple[dict[str, int], Path]:
    """Rebuild the library without its features, which the next start computes again. Results as `restore`."""
    with closing(open_database(config)) as library:
        if not (file := library.file):
            with library.write() as connection:
                counts = backup(library, kept := _dated(config, "before-repair"))
                for table in schema.DERIVED:
                    connection.execute(table.delete())
                state.touch(connection)
            return counts, kept
        try:
            counts = backup(library, rescued := _dated(config, "rescued"), schema.DERIVED)
        except Damaged as error:
            raise TarabError(f"More than the features of {file} is damaged; use `tarab restore`.") from error
    kept = _set_aside(config, file)
    shutil.move(rescued, file)
    return counts, kept
