"""Hearing files that are in no library."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from tarab.active.pool import Pool, View
from tarab.errors import Failure
from tarab.features.analysis import Analysis, Change, analyse
from tarab.features.extractors import Extractor
from tarab.recommender.checkpoints import Checkpoints
from tarab.recommender.progress import Progress
from tarab.recommender.track import Prediction, Track
from tarab.text import one_line


def analyse_in_order(
    paths: Sequence[Path], extractors: Sequence[Extractor], progress: Progress, change: Change | None = None
) -> Iterator[Analysis]:
    """Those that can be analysed, in the order given. Failures go to `progress`."""
    results = progress.over(
        analyse(dict.fromkeys(paths), extractors, change=change), "Analysing", len(set(paths))
    )
    finished: dict[Path | str, Analysis | Failure] = {}
    for path in dict.fromkeys(paths):
        while path not in finished:
            result = next(results)
            finished[result.path] = result
        if isinstance(result := finished.pop(path), Failure):
            progress.fail(result)
        else:
            yield result
    next(results, None)  # lets the workers end


def predict(
    paths: Sequence[Path], checkpoints: Checkpoints, progress: Progress, change: Change | None = None
) -> list[Prediction]:
    """The general model's prediction for each file that can be analysed."""
    tracks, summaries = [], []
    for found in analyse_in_order(paths, checkpoints.extractors, progress, change):
        title = found.title or one_line(found.path.stem)
        tracks.append(Track(found.identity, title, "folder", found.artist, path=found.path.resolve()))
        summaries.append({view: features.summary for view, features in found.views.items()})
    if not tracks:
        return []
    views = {
        view: View.of(np.arange(len(tracks)), np.stack([one[view] for one in summaries]), model)
        for view, model in checkpoints.members.content.items()
    }
    return list(map(Prediction, tracks, Pool(len(tracks), views).content))
