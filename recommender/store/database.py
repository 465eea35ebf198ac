"""Opening the database, bringing it to today's format, and its transactions."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from tarab.errors import Damaged, TarabError
from tarab.recommender.store import schema

_WAIT = 30  # seconds for another writer to finish

# How a reader and a writer begin. Writers take turns on both, so what one reads stays true until it commits.
_BEGIN = {
    "sqlite": ("BEGIN", "BEGIN IMMEDIATE"),
    "postgresql": (
        "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ",
        f"SET LOCAL lock_timeout = '{_WAIT}s'; SELECT pg_advisory_xact_lock(hashtext('tarab'))",
    ),
}
_OPTIONS: dict[str, dict[str, Any]] = {
    "sqlite": {"connect_args": {"timeout": _WAIT}, "max_overflow": -1},
    "postgresql": {"connect_args": {"connect_timeout": 10}, "pool_pre_ping": True},
}


class Database:
    def __init__(self, url: str | sa.URL, *, create: bool = True) -> None:
        try:
            address = sa.make_url(url)
            if (kind := address.get_backend_name()) not in _BEGIN:
                raise TarabError(f"TARAB_DATABASE_URL names {kind}; use sqlite or postgresql.")
            self._engine = sa.create_engine(address, **_OPTIONS[kind] if address.database else {})
        except ImportError as error:
            raise TarabError(
                "PostgreSQL's driver is missing; install Tarab with the extra postgresql."
            ) from error
        except (sa.exc.ArgumentError, ValueError) as error:
            raise TarabError("TARAB_DATABASE_URL is no database address; correct it or unset it.") from error
        self.file = Path(address.database) if kind == "sqlite" and address.database else None
        self.name = str(self.file or address.set(query={}).render_as_string())
        if kind == "sqlite":
            sa.event.listen(self._engine, "connect", _prepare_sqlite)
        try:
            with self.read() as connection:
                revision = _revision(connection)
            if not revision and not create:
                raise self._damaged()
            if revision != schema.REVISION:
                self._migrate(revision)
        except TarabError:
            self.close()
            raise

    @classmethod
    def at(cls, file: Path, *, create: bool = True) -> "Database":
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            problem = f"The data folder {file.parent} can't be made ({error.strerror})"
            raise TarabError(f"{problem}; set TARAB_HOME to another.") from error
        return cls(sa.URL.create("sqlite", database=str(file)), create=create)

    @classmethod
    def in_memory(cls) -> "Database":
        """For one listener at a time, whose rows may name the tracks of another database."""
        database = cls.__new__(cls)
        database.file, database.name = None, "in memory"
        options = {"check_same_thread": False, "isolation_level": None}
        database._engine = sa.create_engine(
            "sqlite://", connect_args=options, poolclass=sa.QueuePool, pool_size=1, max_overflow=0
        )
        schema.metadata.create_all(database._engine)
        return database

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sa.exc.IntegrityError:
            raise
        except sa.exc.DatabaseError as error:
            raise self._explain(error.orig) from error

    @contextmanager
    def _transaction(self, *, writing: bool) -> Iterator[sa.Connection]:
        with self._explained(), self._engine.begin() as connection:
            connection.exec_driver_sql(_BEGIN[connection.dialect.name][writing])
            yield connection

    def _damaged(self) -> Damaged:
        remedy = "stop the app, then run `tarab doctor --repair` or `tarab restore`"
        return Damaged(f"The library {self.name} is damaged; {remedy}.", self.file)

    def check(self) -> None:
        """Read every page of an SQLite file. A server checks its own."""
        with self.read() as connection:
            if self.file and connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
                raise self._damaged()

    def _explain(self, cause: Any) -> TarabError:
        code = getattr(cause, "sqlite_errorname", "")
        if code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            return self._damaged()
        if code == "SQLITE_FULL":
            return TarabError(f"The disk of {self.name} is full, so that was not stored; free some space.")
        place = "its disk and free space" if self.file else "its server"
        problem = f"The library {self.name} can't be used ({str(cause).splitlines()[0]})"
        return TarabError(f"{problem}; check {place}, then try again.")

    def read(self) -> AbstractContextManager[sa.Connection]:
        """A connection that sees one moment of the library."""
        return self._transaction(writing=False)

    def write(self) -> AbstractContextManager[sa.Connection]:
        """A connection whose changes are on disk, all or none, when the block ends."""
        return self._transaction(writing=True)

    def scrub(self, tables: Sequence[sa.Table]) -> None:
        """Leave no copy of these tables' deleted rows in the database's files."""
        with (
            self._explained(),
            self._engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection,
        ):
            if connection.dialect.name == "sqlite":
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").all()
            else:
                connection.exec_driver_sql(f"VACUUM {', '.join(table.name for table in tables)}")

    def close(self) -> None:
        self._engine.dispose()

    def _migrate(self, revision: str | None) -> None:
        from alembic import command
        from alembic.config import Config
        from alembic.script import ScriptDirectory

        config = Config()
        config.set_main_option(
            "script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%")
        )
        known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
        if revision not in {None, *known}:
            raise TarabError(f"The library {self.name} was written by a newer Tarab; upgrade to open it.")
        with self.write() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")


def _prepare_sqlite(connection: Any, _: Any) -> None:
    connection.isolation_level = None  # the driver would begin late, and never before a migration's DDL
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(sa.text("SELECT version_num FROM alembic_version"))


def put(
    connection: sa.Connection, table: sa.Table, rows: Sequence[Mapping[str, Any]], *, replace: bool = True
) -> None:
    """Insert rows. Where the primary key exists, replace the columns given, or leave that row."""
    if not rows:
        return
    insert = sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)
    if replace:
        values = {name: insert.excluded[name] for name in rows[0] if not table.c[name].primary_key}
        connection.execute(insert.on_conflict_do_update(index_elements=table.primary_key, set_=values), rows)
    else:
        connection.execute(insert.on_conflict_do_nothing(), rows)
