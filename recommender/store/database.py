"""Opening the database, bringing it to today's format, and its transactions."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from tarab.errors import TarabError
from tarab.recommender.store import schema

_WAIT = 30  # seconds for another writer to finish


class Database:
    def __init__(self, url: str | sa.URL) -> None:
        try:
            address = sa.make_url(url)
            self._sqlite = address.get_backend_name() == "sqlite"
            self._engine = sa.create_engine(address, connect_args={"timeout": _WAIT} if self._sqlite else {})
        except (sa.exc.ArgumentError, ImportError) as error:
            raise TarabError(
                f"TARAB_DATABASE_URL can't be used ({error}); correct it or unset it."
            ) from error
        self._name = address.database if self._sqlite else address.render_as_string()
        if self._sqlite:
            sa.event.listen(self._engine, "connect", _prepare_sqlite)
        with self.read() as connection:
            if _revision(connection) == schema.REVISION:
                return
        self._migrate()

    @classmethod
    def at(cls, file: Path) -> "Database":
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            problem = f"The data folder {file.parent} can't be made ({error.strerror})"
            raise TarabError(f"{problem}; set TARAB_HOME to another.") from error
        return cls(sa.URL.create("sqlite", database=str(file)))

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sa.Connection]:
        try:
            with self._engine.begin() as connection:
                if self._sqlite:
                    connection.exec_driver_sql(begin)
                yield connection
        except sa.exc.IntegrityError:
            raise
        except sa.exc.DatabaseError as error:
            problem = f"The library {self._name} can't be used ({error.orig})"
            raise TarabError(f"{problem}; check the file and its disk, then try again.") from error

    def read(self) -> AbstractContextManager[sa.Connection]:
        """A connection that sees one moment of the library."""
        return self._transaction("BEGIN")

    def write(self) -> AbstractContextManager[sa.Connection]:
        """A connection whose changes are on disk, all or none, when the block ends."""
        return self._transaction("BEGIN IMMEDIATE")

    def close(self) -> None:
        self._engine.dispose()

    def _migrate(self) -> None:
        from alembic import command
        from alembic.config import Config
        from alembic.script import ScriptDirectory

        config = Config()
        config.set_main_option(
            "script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%")
        )
        known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
        with self.write() as connection:
            if _revision(connection) not in {None, *known}:
                raise TarabError(
                    f"The library {self._name} was written by a newer Tarab; upgrade to open it."
                )
            config.attributes["connection"] = connection
            command.upgrade(config, "head")


def _prepare_sqlite(connection: Any, _: Any) -> None:
    connection.isolation_level = None  # the driver would begin late, and never before a migration's DDL
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(sa.text("SELECT version_num FROM alembic_version"))


def put(
    connection: sa.Connection, table: sa.Table, rows: Sequence[Mapping[str, Any]], *, replace: bool = True
) -> None:
    """Insert rows. Where the primary key exists, replace that row or leave it."""
    if not rows:
        return
    insert = sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)
    if replace:
        values = {column.name: insert.excluded[column.name] for column in table.c if not column.primary_key}
        connection.execute(insert.on_conflict_do_update(index_elements=table.primary_key, set_=values), rows)
    else:
        connection.execute(insert.on_conflict_do_nothing(), rows)
