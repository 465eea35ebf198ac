"""Categorical principal components, with optimal scaling of ordered categories."""

import numpy as np
from sklearn.isotonic import isotonic_regression

_CATEGORIES = 20  # a column with more values stays a number
_ROUNDS, _TOLERANCE = 200, 1e-7


def standardise(values: np.ndarray) -> np.ndarray:
    return (values - values.mean(axis=0)) / values.std(axis=0)


def catpca(
    values: np.ndarray, components: int, *, optimal: bool = True
) -> tuple[np.ndarray, np.ndarray, float]:
    """The rows' scores, their rescaled values, and the share of variance kept. Every column must vary.

    Alternating least squares: take the principal components, then give each category the value that they
    reconstruct for it, as nearly as the categories' order allows. Neither step can lower that share.
    Without `optimal` it stops after the first, which is plain PCA.
    """
    scaled, kept = standardise(values), 0.0
    categories = [np.unique(column, return_inverse=True, return_counts=True)[1:] for column in values.T]
    for left in reversed(range(_ROUNDS if optimal else 1)):
        variances, axes = np.linalg.eigh(scaled.T @ scaled)
        axes, before, kept = (
            axes[:, ::-1][:, :components],
            kept,
            variances[-components:].sum() / variances.sum(),
        )
        scores = scaled @ axes
        if kept - before < _TOLERANCE or not left:
            break
        for column, (codes, counts) in enumerate(categories):
            if 2 < len(counts) <= _CATEGORIES:
                means = np.bincount(codes, scores @ axes[column]) / counts
                if np.ptp(ordered := isotonic_regression(means, sample_weight=counts)) > 1e-9:
                    scaled[:, column] = standardise(ordered[codes])
    return scores, scaled, float(kept)
