"""Krippendorff's alpha, with an interval from resampling tracks.

With m values in a track and n in all, alpha is 1 − Σ_tracks (D / (m − 1)) / (D_all / (n − 1)), where D sums the
squared differences of all ordered pairs. D has closed forms: m² − Σ counts² for nominal values, and
2 (m Σx² − (Σx)²) for interval values. Ordinal alpha is interval alpha on midranks. So a resample needs a few
sums for each track, and no matrix of listeners by tracks.
"""

import functools
from dataclasses import dataclass
from typing import Any, cast

import krippendorff
import numpy as np
import pandas as pd

from tarab.research import metrics

LEVELS = NOMINAL, ORDINAL, INTERVAL = ("nominal", "ordinal", "interval")

_BLOCKS = 500  # more tracks than this are resampled in so many random blocks
_MODEST = 2_000_000  # tracks × values², which the krippendorff package holds in memory
_FEW = 30
_CATEGORIES = 1000  # more than this make no nominal scale


@dataclass(frozen=True)
class Alpha:
    """`note` says why it is undefined, or warns that it rests on little."""

    alpha: float | None = None
    alpha_low: float | None = None
    alpha_high: float | None = None
    tracks: int = 0
    """With two ratings or more. Others have no part in it."""
    ratings: int = 0
    note: str = ""


@functools.lru_cache(4)
def _draws(count: int, seed: int) -> np.ndarray:
    return metrics.resample(count, seed).astype(float)


def _sums(
    units: np.ndarray, codes: np.ndarray, scale: np.ndarray, level: str, blocks: np.ndarray
) -> np.ndarray:
    """For each block: the observed disagreement, the number of values, then their counts or two moments."""
    sizes, count = np.bincount(units).astype(float), blocks.max() + 1
    if level == NOMINAL:
        cells, repeats = np.unique(units * len(scale) + codes, return_counts=True)
        pairs = sizes**2 - np.bincount(cells // len(scale), repeats**2.0)
        margins = np.bincount(blocks[units] * len(scale) + codes, minlength=count * len(scale))
    else:
        totals = np.bincount(codes)
        values = (totals.cumsum() - totals / 2 if level == ORDINAL else scale)[codes]
        values = (values - values.mean()) / values.std()
        moments = np.bincount(units, values), np.bincount(units, values**2)
        pairs = 2 * (sizes * moments[1] - moments[0] ** 2)
        margins = np.stack([np.bincount(blocks, moment) for moment in moments], axis=1)
    observed = np.bincount(blocks, pairs / (sizes - 1))
    return np.column_stack([observed, np.bincount(blocks, sizes), margins.reshape(count, -1)])


def _from_sums(sums: np.ndarray, level: str) -> np.ndarray:
    observed, n, margins = sums[..., 0], sums[..., 1], sums[..., 2:]
    if level == NOMINAL:
        pairs = n**2 - np.square(margins).sum(axis=-1)
    else:
        pairs = 2 * (n * margins[..., 1] - margins[..., 0] ** 2)
    return 1 - observed * (n - 1) / np.where(pairs > 1e-9 * n, pairs, np.nan)


def alpha(tracks: np.ndarray, values: np.ndarray, level: str, *, seed: int = 0) -> Alpha:
    """`tracks` numbers each rating's track from 0. A value of NaN is no rating."""
    tracks, values = tracks[given := ~np.isnan(values)].astype(np.int64), values[given]
    if not len(values):
        return Alpha(note="There are no ratings in this group.")
    shared = np.bincount(tracks) > 1
    units, values = (shared.cumsum() - 1)[tracks[shared[tracks]]], values[shared[tracks]]
    (codes, scale), count = pd.factorize(values, sort=True), int(shared.sum())
    undefined = {
        "No track was rated by two listeners, so there is no agreement to measure.": count == 0,
        "Only one track was rated by two listeners, and alpha compares at least two.": count == 1,
        "Every rating is the same, so agreement can't be told from chance.": len(scale) == 1,
        f"There are over {_CATEGORIES:,} distinct values, which are no categories; choose the interval level.": (
            level == NOMINAL and len(scale) > _CATEGORIES
        ),
    }
    if note := next((note for note, holds in undefined.items() if holds), ""):
        return Alpha(tracks=count, ratings=len(values), note=note)
    sums = _sums(units, codes, scale, level, np.random.default_rng(seed).permutation(count) % _BLOCKS)
    if count * len(scale) ** 2 <= _MODEST:
        counts = np.bincount(units * len(scale) + codes, minlength=count * len(scale)).reshape(count, -1)
        estimate = krippendorff.alpha(
            value_counts=counts, value_domain=scale, level_of_measurement=cast(Any, level)
        )
    else:
        estimate = float(_from_sums(sums.sum(axis=0), level))
    low, high = metrics.interval(_from_sums(_draws(len(sums), seed) @ sums, level))
    note = f"It rests on fewer than {_FEW} ratings of shared tracks, so it says little." * (
        len(values) < _FEW
    )
    return Alpha(float(estimate), low, high, count, len(values), note)


def numbers(column: pd.Series) -> np.ndarray:
    """A column's values, with a number for each category."""
    if pd.api.types.is_numeric_dtype(column):
        return column.to_numpy(float)
    return np.where(column.cat.codes < 0, np.nan, column.cat.codes)
