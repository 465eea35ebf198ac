"""The `paper` committee: naive Bayes, SGD and XGBoost on windows, updated after every batch."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence

import numpy as np
import xgboost
from scipy.special import expit
from sklearn.naive_bayes import GaussianNB

from tarab.active.committee import Committee, Seat
from tarab.active.pool import rows_of
from tarab.active.pretraining import BOOSTING, Pretrained, linear_model
from tarab.active.quadrants import CLASSES, softmax

_ROUNDS = 3  # of boosting after each batch


class Windows:
    """One view's standardised windows of the tracks that have it, and what the pre-trained trees say."""

    def __init__(
        self, size: int, tracks: np.ndarray, windows: Sequence[np.ndarray], models: Pretrained
    ) -> None:
        self.models = models
        self.rows = rows_of(tracks, size)
        self.sizes = np.array([len(part) for part in windows])
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.values = np.concatenate([models.standardise(part) for part in windows])
        self.margins = [
            _margins(xgboost.Booster({"nthread": 1}, model_file=bytearray(trees)), self.values)
            for trees in np.split(models.trees, models.tree_ends[:-1])
        ]

    def __deepcopy__(self, memo: object) -> "Windows":
        """They never change, so copies of a committee share them."""
        return self

    def find(self, tracks: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Which of `tracks` have this view, how many windows each of those has, and where they all are."""
        has = self.rows[tracks] >= 0
        rows = self.rows[tracks[has]]
        sizes = self.sizes[rows]
        return (
            has,
            sizes,
            np.arange(sizes.sum()) + np.repeat(self.starts[rows] - np.cumsum(sizes) + sizes, sizes),
        )


def _margins(booster: xgboost.Booster, values: np.ndarray) -> np.ndarray:
    return np.asarray(booster.inplace_predict(values, predict_type="margin"))


class _Member(ABC):
    classes_ = CLASSES

    def __init__(self, seat: Seat, windows: Windows) -> None:
        self.seat, self._windows = seat, windows
        self._start(windows.models, seat.fold)

    @abstractmethod
    def _start(self, models: Pretrained, fold: int) -> None: ...

    @abstractmethod
    def _update(self, at: np.ndarray, classes: np.ndarray) -> None: ...

    @abstractmethod
    def _judge(self, at: np.ndarray) -> np.ndarray: ...

    def fit(self, tracks: np.ndarray, classes: np.ndarray) -> None:
        has, sizes, at = self._windows.find(tracks)
        if len(at):
            self._update(at, np.repeat(classes[has], sizes))

    def predict_proba(self, tracks: np.ndarray) -> np.ndarray:
        has, sizes, at = self._windows.find(tracks)
        table = np.full((len(tracks), 4), np.nan)
        if len(at):
            table[has] = np.add.reduceat(self._judge(at), np.cumsum(sizes) - sizes) / sizes[:, None]
        return table


class _Bayes(_Member):
    def _start(self, models: Pretrained, fold: int) -> None:
        self._model = model = GaussianNB(var_smoothing=0)
        model.classes_, model.class_count_ = CLASSES, models.bayes_counts[fold].astype(float)
        model.theta_, model.var_ = models.bayes_means[fold].copy(), models.bayes_variances[fold].copy()

    def _update(self, at: np.ndarray, classes: np.ndarray) -> None:
        self._model.partial_fit(self._windows.values[at], classes)

    def _judge(self, at: np.ndarray) -> np.ndarray:
        # The model's own `predict_proba`, expanded into two matrix products.
        model, values = self._model, self._windows.values[at]
        scaled = model.theta_ / model.var_
        constant = np.log(model.class_count_) - (np.log(model.var_) + model.theta_ * scaled).sum(axis=1) / 2
        return softmax(constant + values @ scaled.T - np.square(values) @ (0.5 / model.var_).T)


class _Linear(_Member):
    def _start(self, models: Pretrained, fold: int) -> None:
        self._model = model = linear_model(fold)
        model.coef_, model.intercept_ = models.linear_weights[fold].copy(), models.linear_bias[fold].copy()
        model.classes_ = CLASSES

    def _update(self, at: np.ndarray, classes: np.ndarray) -> None:
        self._model.partial_fit(self._windows.values[at], classes)

    def _judge(self, at: np.ndarray) -> np.ndarray:
        odds = expit(self._windows.values[at] @ self._model.coef_.T + self._model.intercept_) + 1e-12
        return odds / odds.sum(axis=1, keepdims=True)


class _Boosted(_Member):
    """Boosting goes on from the margins so far, so no tree is ever evaluated twice."""

    def _start(self, models: Pretrained, fold: int) -> None:
        self._margins = self._windows.margins[fold]

    def _update(self, at: np.ndarray, classes: np.ndarray) -> None:
        batch = xgboost.DMatrix(self._windows.values[at], classes, base_margin=self._margins[at], nthread=1)
        self._margins = self._margins + _margins(
            xgboost.train(BOOSTING, batch, _ROUNDS), self._windows.values
        )

    def _judge(self, at: np.ndarray) -> np.ndarray:
        return softmax(self._margins[at])


_FAMILIES: dict[str, Callable[[Seat, Windows], _Member]] = {"gnb": _Bayes, "sgd": _Linear, "xgb": _Boosted}


class Paper(Committee):
    """Fifteen members for each view, all with an equal say."""

    only_new = True

    def __init__(self, views: Mapping[str, Windows]) -> None:
        super().__init__(
            [
                kind(Seat(name, family, fold, 1.0), windows)
                for name, windows in views.items()
                for family, kind in _FAMILIES.items()
                for fold in range(len(windows.margins))
            ]
        )
