"""The library out, as CSV files."""

import json
import random
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from tarab.errors import TarabError
from tarab.recommender.library import Library
from tarab.recommender.store import answers, listeners, offers, tracks
from tarab.recommender.store.listeners import Listener
from tarab.recommender.tables import write_table
from tarab.text import path_text

_TRACK = ("id", "title", "artist", "region", "year", "source", "licence", "credit", "link", "ids")
_ANSWER = ("listener", "track", "quadrant", "emotion", "kind", "player")
_EVERYTHING = {
    "tracks": (*_TRACK, "path"),
    "listeners": ("listener", "strategy", "preferences"),
    "answers": (*_ANSWER, "time"),
    "recommendations": ("listener", "track", "quadrant", "region", "time"),
    "skips": ("listener", "track", "time"),
}
_RESEARCH = {"tracks": _TRACK, "listeners": ("listener", "strategy"), "answers": _ANSWER}

RESEARCH_CONSENT = "research"
"""The preference by which a listener lets their answers be published."""


def _stamped(name: str, values: dict[str, Any]) -> dict[str, Any]:
    return values | {"listener": name, "time": datetime.fromtimestamp(values["time"], UTC).isoformat()}


def _pseudonyms(people: list[Listener]) -> dict[str, Listener]:
    willing = [listener for listener in people if listener.preferences.get(RESEARCH_CONSENT)]
    random.SystemRandom().shuffle(willing)
    return {f"L{number}": listener for number, listener in enumerate(willing, 1)}


def export(library: Library, folder: Path, *, research: bool = False) -> dict[str, int]:
    """Write a file for each table, and count its rows. A dataset's own annotations are not ours to pass on.

    With `research`: only listeners who agreed, under numbers drawn anew, with the tracks that they rated,
    and with no time or path.
    """
    wanted = _RESEARCH if research else _EVERYTHING
    if clashes := [f"{name}.csv" for name in _EVERYTHING if (folder / f"{name}.csv").exists()]:
        raise TarabError(f"{folder} already holds {clashes[0]}; export into a new folder.")
    rows: dict[str, list[dict[str, Any]]] = {name: [] for name in _EVERYTHING}
    with library.database.read() as connection:
        people = listeners.local(connection)
        for name, one in (_pseudonyms(people) if research else {one.name: one for one in people}).items():
            rows["listeners"] += [
                {"listener": name, "strategy": one.strategy, "preferences": json.dumps(one.preferences)}
            ]
            rows["answers"] += [
                _stamped(name, vars(answer)) for answer in answers.of_listener(connection, one.id)
            ]
            rows["recommendations"] += [
                _stamped(name, vars(offer)) for offer in offers.recommended(connection, one.id)
            ]
            rows["skips"] += [
                _stamped(name, {"track": t, "time": when}) for t, when in offers.skipped(connection, one.id)
            ]
        rated = {row["track"] for row in rows["answers"]}
        rows["tracks"] = [
            vars(track) | {"ids": json.dumps(track.ids), "path": path_text(track.path or "")}
            for track in tracks.load(connection).values()
            if track.id in rated or not research
        ]
    for name, columns in wanted.items():
        write_table(folder / f"{name}.csv", columns, rows[name])
    return {name: len(rows[name]) for name in wanted}
