"""Analysing files into a database: each once, and stored as it finishes, so a stopped scan resumes."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from tarab.errors import Failure
from tarab.features.extractors import Extractor
from tarab.recommender.progress import Progress
from tarab.recommender.store import analyses
from tarab.recommender.store.analyses import File
from tarab.recommender.store.database import Database

if TYPE_CHECKING:
    from tarab.features.analysis import Analysis

_COMMIT_SECONDS = 1.0


def _stamp(path: Path) -> str:
    try:
        status = path.stat()
    except OSError:
        return ""  # opening it will name the cause
    return f"{status.st_size}:{status.st_mtime_ns}"


def scan(
    database: Database, paths: Sequence[Path], extractors: Sequence[Extractor], progress: Progress
) -> Iterator[tuple[list[File], bool]]:
    """Batches of files whose features are stored, and whether each batch had to be read.

    A file that failed before is tried again. Failures go to `progress`.
    """
    with database.read() as connection:
        before, spans = analyses.load_files(connection), analyses.spans(connection)
        having = {extractor.name: analyses.analysed(connection, extractor) for extractor in extractors}
    current = set.intersection(*having.values())
    stamps = {path: _stamp(path) for path in paths}
    kept = {
        path: file
        for path, stamp in stamps.items()
        if (file := before.get(path)) and file.stamp == stamp and file.content in current and not file.failure
    }
    yield list(kept.values()), False
    if not (waiting := [path for path in stamps if path not in kept]):
        return

    from tarab.features.analysis import Known, analyse

    progress.start("Analysing", len(waiting))
    known = {
        content: Known(span, [v for v in having if content in having[v]]) for content, span in spans.items()
    }
    with closing(analyse(waiting, extractors, known=known)) as results:
        for batch in _by_time(results, progress):
            files = [_file(result, stamps, before) for result in batch]
            found = [result for result in batch if not isinstance(result, Failure)]
            with database.write() as connection:
                analyses.save(connection, files, found, {one.name: one.version for one in extractors})
            yield [file for file in files if not file.failure], True


def _file(result: "Analysis | Failure", stamps: dict[Path, str], before: dict[Path, File]) -> File:
    path = Path(result.path)
    if not isinstance(result, Failure):
        return File(path, stamps[path], result.identity, result.title, result.artist)
    if not stamps[path] and path in before:  # on a drive that is unplugged, and may come back
        return replace(before[path], failure=result.reason)
    return File(path, stamps[path], failure=result.reason)


def _by_time(
    results: Iterator["Analysis | Failure"], progress: Progress
) -> Iterator[list["Analysis | Failure"]]:
    batch, due = [], 0.0
    for result in results:
        progress.advance()
        if isinstance(result, Failure):
            progress.fail(result)
        batch.append(result)
        if time.monotonic() >= due:
            yield batch
            batch, due = [], time.monotonic() + _COMMIT_SECONDS
    if batch:
        yield batch
