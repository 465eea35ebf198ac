"""Reading and writing what was put before a listener and not answered: recommendations and skips."""

import time
from collections.abc import Iterable
from dataclasses import dataclass

import sqlalchemy as sa

from tarab.recommender.store import schema


@dataclass(frozen=True)
class Offer:
    """One recommendation. Those that were made together share a time."""

    track: str
    quadrant: str
    region: str | None
    time: float


def recommended(connection: sa.Connection, listener: int) -> list[Offer]:
    table = schema.recommendations.c
    query = sa.select(table.track, table.quadrant, table.region, table.time).where(table.listener == listener)
    return [Offer(*row) for row in connection.execute(query.order_by(table.id))]


def recommend(
    connection: sa.Connection, listener: int, picks: Iterable[tuple[str, str]], region: str | None
) -> None:
    """Record (track, quadrant) pairs."""
    shared = {"listener": listener, "region": region, "time": time.time()}
    if rows := [shared | {"track": track, "quadrant": quadrant} for track, quadrant in picks]:
        connection.execute(schema.recommendations.insert(), rows)


def skipped(connection: sa.Connection, listener: int) -> list[tuple[str, float]]:
    """Tracks and times."""
    query = sa.select(schema.skips.c.track, schema.skips.c.time).where(schema.skips.c.listener == listener)
    return [(track, when) for track, when in connection.execute(query)]


def skip(connection: sa.Connection, listener: int, track: str, *, unplayable: bool) -> None:
    row = {"listener": listener, "track": track, "unplayable": unplayable, "time": time.time()}
    connection.execute(schema.skips.insert(), row)
