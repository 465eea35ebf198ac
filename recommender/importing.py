"""Answers in, from a table. An import is all or nothing, and importing it again changes nothing."""

import time
from collections import Counter
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from tarab.errors import TarabError
from tarab.recommender.emotions import parse_emotion, parse_quadrant
from tarab.recommender.library import Library
from tarab.recommender.store import answers, listeners
from tarab.recommender.store.answers import BLIND, KINDS, REVISED, Answer
from tarab.recommender.tables import Row, read_table
from tarab.recommender.track import Track
from tarab.text import one_line


@dataclass(frozen=True)
class Imported:
    added: int
    unchanged: int


def _time(text: str) -> float:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError as error:
        raise TarabError(f"{text!r} is not an ISO 8601 time; write it as 2027-01-31 18:30.") from error
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _parse(row: Row, tracks: dict[str, Track]) -> Answer:
    """The row as an answer of listener 0. Its kind is empty and its time 0 where the row gives none."""
    with row.blamed():
        listeners.name_key(row.required("listener"))
        if row.required("track") not in tracks:
            raise TarabError(
                f"no track has the id or path {row['track']!r}; add its music first, with `tarab add`."
            )
        if row["kind"].lower() not in ("", *KINDS):
            raise TarabError(f"{row['kind']!r} is not a kind of answer; use {', '.join(KINDS)}.")
        return Answer(
            0,
            tracks[row["track"]].id,
            parse_quadrant(row.required("quadrant")),
            row["kind"].lower(),
            _time(row["time"]) if row["time"] else 0,
            parse_emotion(row["emotion"]) if row["emotion"] else None,
            one_line(row["player"], 40) or None,
        )


def _marks(answer: Answer) -> list[tuple[object, ...]]:
    """By which a row is known to be this answer: with its time, or without."""
    return [(answer.listener, answer.track, answer.quadrant, when) for when in (round(answer.time, 3), 0)]


def import_answers(library: Library, file: Path) -> Imported:
    """Read `listener`, `track` and `quadrant`, and where present `emotion`, `kind`, `player` and `time`."""
    rows = read_table(file, ("listener", "track", "quadrant"))
    tracks = library.find({row["track"] for row in rows}, beside=file.parent)
    parsed = [_parse(row, tracks) for row in rows]
    with library.database.write() as connection:
        ids = listeners.ensure(connection, (row["listener"] for row in rows))
        before = answers.of_origin(connection)
        have = Counter(mark for answer in before for mark in _marks(answer))
        answered = {(answer.listener, answer.track) for answer in before}
        new, now = [], time.time()
        for row, answer in zip(rows, parsed, strict=True):
            answer = replace(answer, listener=ids[row["listener"]])
            if have[mark := _marks(answer)[0]]:
                have[mark] -= 1
                continue
            kind = answer.kind or (REVISED if (answer.listener, answer.track) in answered else BLIND)
            new.append(replace(answer, kind=kind, time=answer.time or now))
            answered.add((answer.listener, answer.track))
        answers.add(connection, new)
    return Imported(len(new), len(rows) - len(new))
