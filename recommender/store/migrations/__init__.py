"""Alembic migrations. A released one never changes."""

import threading
from pathlib import Path

import sqlalchemy as sa

from tarab.recommender.store import schema

FORMATS = tuple(str(number + 1) for number in range(int(schema.REVISION)))

_ONE_AT_A_TIME = threading.Lock()  # Alembic keeps its context in a module


def revision(connection: sa.Connection) -> str | None:
    """None where there is no library, and otherwise a number, unless it is damaged."""
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(sa.text("SELECT version_num FROM alembic_version")) or ""


def upgrade(connection: sa.Connection) -> None:
    """To today's format, inside the caller's transaction."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    with _ONE_AT_A_TIME:
        command.upgrade(config, "head")
