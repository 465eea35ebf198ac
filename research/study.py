"""A dataset with its views. Audio is analysed once, into a cache beside the library."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

import numpy as np

from tarab.errors import Failure, TarabError
from tarab.features.extractors import Extractor, Features, find_extractor
from tarab.recommender import descriptors
from tarab.recommender.checkpoints import AUDIO_VIEWS
from tarab.recommender.config import Config
from tarab.recommender.progress import Progress
from tarab.recommender.scan import Scanner
from tarab.recommender.store import analyses
from tarab.recommender.store.database import Database
from tarab.research import feature_files
from tarab.research.datasets.dataset import Dataset, Entry

MIN_TRACKS = 15


@dataclass(frozen=True)
class Study:
    """Only the tracks that have every view, so that all views are judged on the same."""

    dataset: Dataset
    summaries: Mapping[str, np.ndarray]
    windows: Mapping[str, Sequence[np.ndarray]]
    """Empty unless they were asked for."""
    versions: Mapping[str, str]
    extractors: Mapping[str, Extractor] = field(default_factory=dict)


def default_views(dataset: Dataset) -> Sequence[str]:
    heard = sum(entry.path is not None for entry in dataset.entries)
    described = sum(entry.descriptors is not None for entry in dataset.entries)
    return [descriptors.VIEW] if described > heard else AUDIO_VIEWS


def _analyse(
    entries: Sequence[Entry],
    extractors: Sequence[Extractor],
    windows: bool,
    config: Config,
    progress: Progress,
    cluster: str | None,
) -> tuple[list[Entry], dict[str, dict[str, Features]]]:
    """The entries that could be heard, with artists from tags where they had none, and their features."""
    paths = [entry.path for entry in entries if entry.path]
    with closing(Database(config.home / "studies" / "features.sqlite")) as cache:
        scanner = Scanner(cache, extractors, progress, config.home / "studies" / "scan.lock", cluster)
        with scanner.turn():
            files = {file.path: file for batch, _ in scanner.scan(paths) for file in batch}
        heard = [(entry, file) for entry in entries if entry.path and (file := files.get(entry.path))]
        views = {}
        with cache.read() as connection:
            for extractor in extractors:
                summaries = analyses.summaries(connection, extractor)
                parts = analyses.windows(connection, extractor) if windows else {}
                views[extractor.name] = {
                    entry.id: Features(parts.get(file.content, np.zeros(0)), summaries[file.content])
                    for entry, file in heard
                    if file.content
                }
    # Copies of one recording share an artist, and so a fold.
    first: dict[str | None, str | None] = {}
    artists = (first.setdefault(f.content, e.artist or f.artist or f.content) for e, f in heard)
    return [replace(entry, artist=artist) for (entry, _), artist in zip(heard, artists, strict=True)], views


def prepare(
    dataset: Dataset,
    views: Sequence[str],
    config: Config,
    progress: Progress,
    *,
    windows: bool = False,
    cluster: str | None = None,
) -> Study:
    """`views` are `descriptors`, `file:PATH` or extractors' names; without any, those the dataset suggests."""
    names = list(dict.fromkeys(views or default_views(dataset)))
    entries, versions = list(dataset.entries), {}
    found: dict[str, dict[str, Features]] = {}
    plain = [name for name in names if name == descriptors.VIEW or name.startswith(feature_files.PREFIX)]
    extractors = [find_extractor(name, config.checkpoints) for name in names if name not in plain]
    earlier = len(progress.failures)
    if extractors:
        entries, found = _analyse(entries, extractors, windows, config, progress, cluster)
        versions = {extractor.name: extractor.version for extractor in extractors}
    for name in plain:
        if name == descriptors.VIEW:
            having, values = descriptors.matrix([entry.descriptors for entry in entries])
            found[name] = {
                entries[i].id: Features(row[None], row) for i, row in zip(having, values, strict=True)
            }
            versions[name] = "as published"
        else:
            label, version, features = feature_files.read(name, entries)
            if label in found:
                raise TarabError(f"Two feature files are called {label}; rename one.")
            found[label], versions[label] = features, version
    kept = [entry for entry in entries if all(entry.id in features for features in found.values())]
    reasons, whole = (
        {one.path: one.reason for one in progress.failures[earlier:]},
        {entry.id for entry in kept},
    )
    failures = [
        Failure(entry.path or entry.id, reasons.get(entry.path or "", "it lacks one of the views"))
        for entry in dataset.entries
        if entry.id not in whole
    ]
    if len(kept) < MIN_TRACKS:
        why = f" ({failures[0].path}: {failures[0].reason})" if failures else ""
        raise TarabError(
            f"{len(kept)} labelled tracks of {dataset.name} have {' and '.join(found)}{why}, and a study needs "
            f"{MIN_TRACKS}; add tracks, name their folder with --audio, or choose other views."
        )
    return Study(
        dataset.only(kept, failures),
        {view: np.stack([features[e.id].summary for e in kept]) for view, features in found.items()},
        {view: [features[e.id].windows for e in kept] for view, features in found.items()} if windows else {},
        versions,
        {extractor.name: extractor for extractor in extractors},
    )
