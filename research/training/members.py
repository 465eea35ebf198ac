"""Fitting both committees' members on each track and on a low-quality copy of it."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tarab.active.content import ContentModel
from tarab.active.fitting import Labels, fit_content
from tarab.active.members import Members
from tarab.active.pretraining import pretrain
from tarab.features.audio import Audio
from tarab.features.extractors import Features
from tarab.recommender.predicting import analyse_in_order
from tarab.recommender.progress import Progress
from tarab.research.study import Study


@dataclass(frozen=True)
class _Transcode:
    seed: int

    def __call__(self, audio: Audio) -> Audio:
        from tarab.features.training.augment import transcode

        return transcode(audio, np.random.default_rng([self.seed, zlib.crc32(audio.samples.tobytes())]))


@dataclass(frozen=True)
class Trainer:
    study: Study
    labels: Labels
    copies: Sequence[Mapping[str, Features]]
    """For each track, the views of its copy."""
    start: Members | None
    seed: int

    @classmethod
    def of(cls, study: Study, start: Members | None, seed: int, progress: Progress) -> "Trainer":
        paths = [entry.path for entry in study.dataset.entries if entry.path]
        found = analyse_in_order(paths, list(study.extractors.values()), progress, _Transcode(seed))
        views = {one.path: one.views for one in found}
        copies = [  # a track whose copy failed stands in for it
            views.get(path) or {view: Features.of(view, parts[row]) for view, parts in study.windows.items()}
            for row, path in enumerate(paths)
        ]
        return cls(study, study.dataset.labels()[1], copies, start, seed)

    def content(self, rows: np.ndarray) -> dict[str, ContentModel]:
        summaries = {
            view: np.vstack([values[rows], [self.copies[row][view].summary for row in rows]])
            for view, values in self.study.summaries.items()
        }
        labels = self.labels[np.tile(rows, 2)]
        labels = replace(labels, weights=labels.weights / 2)
        return fit_content(summaries, labels, self.seed, self.start.content if self.start else None)

    def members(self) -> Members:
        rows, paper = np.arange(len(self.copies)), {}
        for view, windows in self.study.windows.items():
            mixed = [self.copies[row][view].windows if row % 2 else own for row, own in enumerate(windows)]
            paper[view] = pretrain(mixed, self.labels.counts, self.labels.groups, self.seed)
        return Members(self.study.versions, self.content(rows), paper)
