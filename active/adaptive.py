"""The `adaptive` committee: a fixed prior for each view and fold, plus the listener's correction."""

import numpy as np

from tarab.active.committee import Committee, Seat
from tarab.active.correction import Correction, Design
from tarab.active.pool import Pool, rows_of
from tarab.active.quadrants import CLASSES


class _Member:
    classes_ = CLASSES

    def __init__(self, seat: Seat, rows: np.ndarray, prior: np.ndarray, correction: Correction) -> None:
        self.seat, self._rows, self._prior, self._correction = seat, rows, prior, correction

    def fit(self, tracks: np.ndarray, classes: np.ndarray) -> None:
        self._correction.fit(tracks, classes)

    def predict_proba(self, tracks: np.ndarray) -> np.ndarray:
        rows = self._rows[tracks]
        prior = self._correction.design.evidence.update(self._prior[rows], tracks)
        return np.where(rows[:, None] >= 0, self._correction.predict(tracks, prior), np.nan)


class Adaptive(Committee):
    """The members share one correction, since it is one listener whom they all describe."""

    def __init__(self, pool: Pool, design: Design) -> None:
        self._correction = Correction(design)
        rows = {name: rows_of(view.tracks, pool.size) for name, view in pool.views.items()}
        super().__init__(
            [
                _Member(Seat(name, "adaptive", fold, view.weight), rows[name], prior, self._correction)
                for name, view in pool.views.items()
                for fold, prior in enumerate(view.priors)
            ]
        )

    def information(self, tracks: np.ndarray) -> np.ndarray:
        return self._correction.information(tracks)
