"""Support vector machines on each ground truth, all with the same folds and settings."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import sklearn
from sklearn.decomposition import PCA
from sklearn.metrics import pairwise_distances
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from tarab.recommender.progress import Progress
from tarab.research.annotations.model import ALL
from tarab.research.groups.truths import METADATA, jaccard
from tarab.research.groups.windows import MAX_WINDOWS, Windows
from tarab.research.report import MARGIN, Section, marked

FOLDS, COMPONENTS = 5, 8
GRID = tuple(itertools.product((0.001, 0.01, 0.1, 1.0, 10.0), (0.001, 0.01, 0.1, 1.0)))
"""C and gamma."""
MEASURES = ["precision", "recall", "f1"]

Split = Callable[[np.ndarray, int, np.random.Generator], np.ndarray]
"""Each window's fold, from each window's track and the number of folds."""


def by_window(tracks: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Every track's windows are dealt out over all folds, as in the paper."""
    return np.lexsort((rng.random(len(tracks)), tracks)).argsort() % count


def by_excerpt(tracks: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    names, numbers = np.unique(tracks, return_inverse=True)
    return rng.permutation(len(names))[numbers] % count


@dataclass
class _Machines:
    """One against the rest for each label. Ground truths share most labels, so each is fitted once."""

    train: np.ndarray
    test: np.ndarray
    """Both are kernels, against the training windows."""
    c: float

    def __post_init__(self) -> None:
        self._fitted: dict[bytes, np.ndarray] = {}

    def _margin(self, label: np.ndarray) -> np.ndarray:
        if label.all() or not label.any():
            return np.full(len(self.test), np.inf if label.any() else -np.inf)
        if (key := label.tobytes()) not in self._fitted:
            with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
                fitted = SVC(C=self.c, kernel="precomputed").fit(self.train, label)
            self._fitted[key] = self.test[:, fitted.support_] @ fitted.dual_coef_[0] + fitted.intercept_[0]
        return self._fitted[key]

    def predict(self, labels: np.ndarray, *, single: bool = False) -> np.ndarray:
        margins = np.column_stack([self._margin(label) for label in labels.T])
        return np.eye(labels.shape[1], dtype=bool)[margins.argmax(axis=1)] if single else margins > 0


def _machines(distances: np.ndarray, held: np.ndarray, c: float, gamma: float) -> _Machines:
    kernel = np.exp(-gamma * np.ascontiguousarray(distances[:, ~held]))
    return _Machines(kernel[~held], kernel[held], c)


def score(truth: np.ndarray, said: np.ndarray) -> dict[str, float]:
    """Means over the labels that occur."""
    truth, said = truth[:, occurs := truth.any(axis=0)], said[:, occurs]
    hits, real, claimed = (truth & said).sum(axis=0), truth.sum(axis=0), said.sum(axis=0)
    ratios = (
        hits / np.maximum(claimed, 1),
        hits / real,
        2 * hits / (real + claimed),
        hits / (real + claimed - hits),
    )
    means = {name: float(ratio.mean()) for name, ratio in zip((*MEASURES, "jaccard"), ratios, strict=True)}
    return {"labels": int(occurs.sum()), **means, "f1_chance": float(truth.mean())}


def _tune(
    distances: np.ndarray, labels: np.ndarray, halves: np.ndarray, grid: Sequence[tuple[float, float]]
) -> tuple[float, float]:
    def f1(setting: tuple[float, float]) -> float:
        said = np.zeros_like(labels)
        for held in (halves == 0, halves == 1):
            said[held] = _machines(distances, held, *setting).predict(labels[~held])
        return score(labels, said)["f1"]

    return max(reversed(grid), key=f1) if len(grid) > 1 else grid[0]


@dataclass(frozen=True)
class Predictions:
    """By ground truth, (windows, labels)."""

    labels: Mapping[str, np.ndarray]
    said: Mapping[str, np.ndarray]
    folds: np.ndarray

    def scores(self, fold: int | None = None) -> pd.DataFrame:
        """A row for each ground truth, over one fold or over all of them pooled."""
        held = slice(None) if fold is None else self.folds == fold
        rows = (
            {"truth": name, **score(truth[held], self.said[name][held])}
            for name, truth in self.labels.items()
        )
        return pd.DataFrame(rows)


def classify(
    windows: Windows,
    truths: Mapping[str, pd.DataFrame],
    split: Split,
    *,
    grid: Sequence[tuple[float, float]] = GRID,
    seed: int = 0,
) -> Predictions:
    """The scaler, the components and the grid search, on the labels of ALL, see only the training folds."""
    values, rng = np.vstack(list(windows.values())), np.random.default_rng(seed)
    tracks = np.repeat(np.arange(len(windows)), [len(rows) for rows in windows.values()])
    labels = {name: truth.loc[list(windows)].to_numpy(bool)[tracks] for name, truth in truths.items()}
    said, folds = {name: np.zeros_like(truth) for name, truth in labels.items()}, split(tracks, FOLDS, rng)
    for held in (folds == fold for fold in np.unique(folds)):
        components = PCA(min(COMPONENTS, *values[~held].shape), svd_solver="full")
        with np.errstate(invalid="ignore"):  # windows that are all alike have no shares of variance
            reduced = make_pipeline(StandardScaler(), components).fit(values[~held]).transform(values)
        distances = pairwise_distances(reduced, metric="sqeuclidean")
        setting = _tune(distances[~held][:, ~held], labels[ALL][~held], split(tracks[~held], 2, rng), grid)
        machines = _machines(distances, held, *setting)
        for name, truth in labels.items():
            said[name][held] = machines.predict(truth[~held], single=name == METADATA)
    return Predictions(labels, said, folds)


def comparisons(truths: Mapping[str, pd.DataFrame], scores: pd.DataFrame | None = None) -> pd.DataFrame:
    """Each ground truth against the metadata's, then against everyone's: how alike they are, and the gains."""
    pairs = [(name, other) for other in (METADATA, ALL) for name in truths if name not in (METADATA, other)]
    table = pd.DataFrame(pairs, columns=["truth", "against"])
    table["jaccard"] = [jaccard(truths[name], truths[other]) for name, other in pairs]
    for measure, values in () if scores is None else scores.set_index("truth")[MEASURES].items():
        table[f"{measure}_gain"] = table.truth.map(values) - table.against.map(values)
    return table


_SPLITS = {"windows": by_window, "excerpts": by_excerpt}


def sections(
    labels: dict[str, pd.DataFrame], views: dict[str, Windows], seed: int, progress: Progress
) -> list[Section]:
    runs = [
        (view, folds)
        for view, found in views.items()
        for folds in _SPLITS
        if folds == "excerpts" or min(map(len, found.values())) > 1
    ]
    scores, gains = {}, {}
    for view, folds in progress.over(runs, "Training classifiers", len(runs)):
        heard = {name: truth.loc[list(views[view])] for name, truth in labels.items()}
        scores[view, folds] = classify(views[view], heard, _SPLITS[folds], seed=seed).scores()
        gains[view, folds] = comparisons(heard, scores[view, folds])
    table, compared = (
        pd.concat(parts, names=["view", "folds"]).reset_index(["view", "folds"]).reset_index(drop=True)
        for parts in (scores, gains)
    )
    sizes = [f"{view}, {sum(map(len, w.values())):,} windows of {len(w)} tracks" for view, w in views.items()]
    method = (
        f"An RBF support vector machine for each label, on {COMPONENTS} principal components ({'; '.join(sizes)}; "
        f"at most {MAX_WINDOWS:,}). With {FOLDS} folds of windows, as in the paper, overlapping windows of "
        "one excerpt lie on both sides, so the scores show how well excerpts are recognised. Folds of excerpts "
        "show how well new music is labelled. The scaler, the components and the grid search for C and gamma, on "
        f"the labels of {ALL}, see only the training folds. Scores are means over the labels that occur. "
        "f1_chance is that of guessing each label as often as it occurs, and rises with the labels a track has. The "
        "metadata has one label a track, so there the strongest machine wins. Where a group did not rate a track, "
        f"the labels of {ALL} stand in."
    )
    return [
        Section("classifiers", "Classifiers by ground truth", method, table),
        Section(
            "comparisons",
            "One ground truth against another",
            "jaccard is how alike their labels are, and the gains are the differences between the scores above. "
            f"Bold is over {MARGIN}, and italics as far below zero.",
            compared,
            marks=marked(compared.filter(like="_gain")),
        ),
    ]
