"""The 15 pre-trained models of the `paper` committee, for one view, as plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

_WINDOWS = 6  # of each track, evenly spaced: overlapping neighbours add much time and little else
_ROUNDS = 30
_EPOCHS = 5
_COLUMNS = 48  # drawn for each pre-trained tree

BOOSTING: dict[str, Any] = {
    "objective": "multi:softprob",
    "num_class": 4,
    "base_score": 0.0,
    "max_depth": 4,
    "max_bin": 32,
    "eta": 0.2,
    "nthread": 1,
}


@dataclass(frozen=True)
class Pretrained:
    """The scaler, then five of each family: the first axis is the cross-validation split."""

    centre: np.ndarray
    scale: np.ndarray
    bayes_counts: np.ndarray
    bayes_means: np.ndarray
    bayes_variances: np.ndarray
    linear_weights: np.ndarray
    linear_bias: np.ndarray
    trees: np.ndarray
    """The bytes of XGBoost's own format, joined."""
    tree_ends: np.ndarray

    def standardise(self, windows: np.ndarray) -> np.ndarray:
        return ((windows - self.centre) / self.scale).astype(np.float32)


def linear_model(seed: int) -> Any:
    """Logistic regression by SGD. scikit-learn's default step makes every probability 0 or 1."""
    from sklearn.linear_model import SGDClassifier

    return SGDClassifier("log_loss", alpha=1e-3, learning_rate="constant", eta0=1e-3, random_state=seed)


def pretrain(
    windows: Sequence[np.ndarray], counts: np.ndarray, groups: np.ndarray, seed: int = 0
) -> Pretrained:
    """Fit on each track's windows, labelled with its most chosen quadrant. Ties break by a draw.

    Where a track is a single row, as its descriptors are, each answer is an example.
    """
    import xgboost

    from tarab.active.fitting import FOLDS, assign_folds
    from tarab.active.quadrants import CLASSES

    if all(len(part) == 1 for part in windows):
        tracks, said = np.divmod(np.repeat(np.arange(counts.size), counts.ravel().astype(int)), 4)
        windows, counts, groups = [windows[track] for track in tracks], np.eye(4)[said], groups[tracks]
    kept = [part[np.unique(np.linspace(0, len(part) - 1, _WINDOWS).astype(int))] for part in windows]
    sizes = [len(part) for part in kept]
    values = np.concatenate(kept).astype(np.float32)
    centre, scale = values.mean(axis=0), np.where(values.std(axis=0) > 0, values.std(axis=0), 1)
    values = (values - centre) / scale
    classes = np.repeat(
        (counts + 1e-6 * np.random.default_rng(seed).random(counts.shape)).argmax(axis=1), sizes
    )
    folds = np.repeat(assign_folds(groups, seed), sizes)
    boosting = BOOSTING | {"colsample_bytree": min(1, _COLUMNS / values.shape[1]), "seed": seed}
    splits, trees = [], []
    for fold in range(FOLDS):
        x, y = values[folds != fold], classes[folds != fold]
        # Two made-up points at ±1 SD keep a quadrant defined that no training track has.
        parts = [np.vstack([x[y == label], np.outer([1, -1], np.ones(x.shape[1]))]) for label in CLASSES]
        linear = linear_model(seed + fold)
        for _ in range(_EPOCHS):
            linear.partial_fit(x, y, CLASSES)
        moments = [len(p) for p in parts], [p.mean(axis=0) for p in parts], [p.var(axis=0) for p in parts]
        splits.append((*moments, linear.coef_, linear.intercept_))
        trees.append(xgboost.train(boosting, xgboost.DMatrix(x, y, nthread=1), _ROUNDS).save_raw())
    arrays: list[np.ndarray] = [
        np.asarray(part, np.float32) for part in (centre, scale, *zip(*splits, strict=True))
    ]
    arrays += [np.frombuffer(b"".join(trees), np.uint8), np.cumsum([len(tree) for tree in trees])]
    return Pretrained(*arrays)
