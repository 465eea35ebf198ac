"""What other listeners' answers say about each track."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from tarab.active.quadrants import SIGNS
from tarab.active.settings import Settings

FACTORS = 8
_RATERS = 500  # the most active ones, among whom groups are sought


def _sum_by(keys: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    return np.stack([np.bincount(keys, column, size) for column in values.T], axis=1)


@dataclass(frozen=True)
class Crowd:
    """One entry for each answer: who gave it, about which track, and the quadrant from 0 to 3."""

    raters: np.ndarray
    tracks: np.ndarray
    classes: np.ndarray

    @classmethod
    def nobody(cls) -> "Crowd":
        return cls(*np.zeros((3, 0), int))

    def __getitem__(self, kept: np.ndarray) -> "Crowd":
        return Crowd(self.raters[kept], self.tracks[kept], self.classes[kept])

    def counts(self, size: int) -> np.ndarray:
        """(tracks, 4)"""
        return np.bincount(4 * self.tracks + self.classes, minlength=4 * size).reshape(size, 4)


@dataclass(frozen=True)
class Evidence:
    """The crowd as a model uses it."""

    votes: np.ndarray
    """(tracks, 4): answers less their raters' habits, weighted by their raters' records."""
    factors: np.ndarray
    """(tracks, 3, FACTORS): on each axis, how groups of like-minded raters part from the rest."""
    worth: float

    def update(self, content: np.ndarray, tracks: np.ndarray | slice = slice(None)) -> np.ndarray:
        """The prior for `tracks`: the content model's probabilities, as a few votes, plus the crowd's."""
        content = self.worth * content
        total = np.maximum(content + self.votes[tracks], content / 4)
        return total / (total @ np.ones(4))[:, None]


def _factors(raters: np.ndarray, tracks: np.ndarray, surprises: np.ndarray, size: int) -> np.ndarray:
    """The leading principal components, over raters, of how their answers differ from everyone's."""
    cells = (3 * tracks[:, None] + np.arange(3)).ravel(), np.repeat(raters, 3)
    matrix = sparse.csc_array((surprises.ravel(), cells), shape=(3 * size, raters.max() + 1))
    matrix = matrix[:, np.argsort(-np.bincount(raters), kind="stable")[:_RATERS]]
    directions = np.linalg.eigh((matrix.T @ matrix).toarray())[1][:, : -FACTORS - 1 : -1]
    return (matrix @ directions).reshape(size, 3, -1).astype(np.float32)


def weigh(crowd: Crowd, content: np.ndarray, settings: Settings) -> Evidence:
    """Judge each rater against what the content and the other raters would have said, then count."""
    size = len(content)
    if not len(crowd.tracks):
        return Evidence(np.zeros((size, 4)), np.zeros((size, 3, 0), np.float32), settings.votes)
    raters = np.unique(crowd.raters, return_inverse=True)[1]
    count = raters.max() + 1
    given = np.eye(4)[crowd.classes]
    others = crowd.counts(size)[crowd.tracks] - given
    total = settings.votes + others.sum(axis=1, keepdims=True)
    expected = (settings.votes * content[crowd.tracks] + others) / total

    habit = _sum_by(raters, given - expected, count) / (np.bincount(raters) + settings.habit)[:, None]
    said = given - habit[raters]
    # A rater's record is the slope of their answers on the expected ones: 0 for noise, 1 for the average.
    usual = expected.mean(axis=0)
    moments = np.stack([(said - usual) * (expected - usual), np.square(expected - usual)]).sum(axis=2).T
    agreed, spread = (_sum_by(raters, moments, count) + settings.trust).T
    weight = np.maximum(agreed / spread, 0)[raters, None]

    surprises = (said - expected) @ SIGNS
    votes = _sum_by(crowd.tracks, weight * said, size)
    return Evidence(votes, _factors(raters, crowd.tracks, surprises, size), settings.votes)
