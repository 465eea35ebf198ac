"""The tracks that a committee can judge, as arrays. A track is its index."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tarab.active.content import ContentModel
from tarab.text import spelling

COORDINATES = 16
"""Kernel components of each view that a listener's correction may use."""


def rows_of(tracks: np.ndarray, size: int) -> np.ndarray:
    """For each of `size` tracks, its place in `tracks`, or -1."""
    rows = np.full(size, -1)
    rows[tracks] = np.arange(len(tracks))
    return rows


def number_artists(names: Iterable[str | None]) -> np.ndarray:
    """In any letter case or spacing. A track without an artist has a number to itself."""
    keys = [spelling(name or "") or f"\0{track:09}" for track, name in enumerate(names)]
    return np.unique(np.array(keys, object), return_inverse=True)[1]


@dataclass(frozen=True)
class View:
    """One view of the tracks that have it. The others have no row, so nothing is filled in for them."""

    tracks: np.ndarray
    priors: np.ndarray
    """(folds, rows, 4): each fold's chance that a listener picks each quadrant."""
    coordinates: np.ndarray
    weight: float

    @classmethod
    def of(cls, tracks: np.ndarray, summaries: np.ndarray, model: ContentModel) -> "View":
        priors, coordinates = [], []
        for part in np.array_split(summaries, 1 + len(summaries) // 4096):  # bounds the kernel's memory
            mapped = model.basis(part)
            priors.append(model.heads.classify(model.heads.regress(mapped)))
            coordinates.append(mapped[:, :COORDINATES].copy())
        return cls(tracks, np.concatenate(priors, axis=1), np.concatenate(coordinates), float(model.weight))


def blend(size: int, opinions: Iterable[tuple[np.ndarray, np.ndarray, float]]) -> np.ndarray:
    """The weighted mean of (tracks, probabilities, weight) for each track. No opinion is an even chance."""
    total = np.full((size, 4), 1e-12)
    for tracks, probabilities, weight in opinions:
        total[tracks] += weight * probabilities
    return total / total.sum(axis=1, keepdims=True)


@dataclass(frozen=True)
class Pool:
    artists: np.ndarray
    """A number for each track, which those of one artist share."""
    views: Mapping[str, View]

    @property
    def size(self) -> int:
        return len(self.artists)

    @cached_property
    def content(self) -> np.ndarray:
        """(tracks, 4): what a track's views say together, before any answer."""
        return blend(self.size, ((v.tracks, v.priors.mean(axis=0), v.weight) for v in self.views.values()))
