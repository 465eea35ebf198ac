"""The `adaptive` committee: a member for each view and fold of a listener's `Hearing`."""

import numpy as np

from tarab.active.committee import Committee, Seat
from tarab.active.hearing import Hearing
from tarab.active.quadrants import CLASSES


class _Member:
    classes_ = CLASSES

    def __init__(self, seat: Seat, hearing: Hearing) -> None:
        self.seat, self._hearing = seat, hearing

    def fit(self, tracks: np.ndarray, classes: np.ndarray) -> None:
        self._hearing.correction.fit(tracks, classes)

    def predict_proba(self, tracks: np.ndarray) -> np.ndarray:
        view, fold = self._hearing.pool.views[self.seat.view], self.seat.fold
        having, votes = self._hearing.votes(view, tracks, slice(fold, fold + 1))
        table = np.full((len(tracks), 4), np.nan)
        table[having] = votes[0]
        return table


class Adaptive(Committee):
    """The members share one correction, since it is one listener whom they all describe."""

    def __init__(self, hearing: Hearing) -> None:
        self._hearing = hearing
        super().__init__(
            [
                _Member(Seat(name, "adaptive", fold, view.weight), hearing)
                for name, view in hearing.pool.views.items()
                for fold in range(len(view.priors))
            ]
        )

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """The consensus, with all folds at once."""
        return self._hearing.predict_proba(X)

    def information(self, tracks: np.ndarray) -> np.ndarray:
        return self._hearing.correction.information(tracks)
