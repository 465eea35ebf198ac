"""What one view says about a track before anyone has answered.

A kernel ridge regression predicts where listeners place the track on average. A logistic link, fitted
on predictions for tracks that the regression had not seen, turns that into the chance that one listener
picks each quadrant. So every view's probabilities mean the same, however good the view is.
"""

from dataclasses import dataclass

import numpy as np

from tarab.active.quadrants import softmax


@dataclass(frozen=True)
class Basis:
    """Kernel principal components: their dot products approximate a Gaussian kernel. It knows no label."""

    centre: np.ndarray
    scale: np.ndarray
    landmarks: np.ndarray
    gamma: np.ndarray
    components: np.ndarray
    offset: np.ndarray

    def __call__(self, summaries: np.ndarray) -> np.ndarray:
        """(tracks, components), those of most variance first."""
        points = squash(summaries, self.centre, self.scale)
        return gaussian(points, self.landmarks, float(self.gamma)) @ self.components - self.offset


def squash(values: np.ndarray, centre: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """Standard scores with their tails drawn in, so that no one outlying feature decides a distance."""
    return np.arcsinh((values - centre) / scale)


def gaussian(points: np.ndarray, landmarks: np.ndarray, gamma: float) -> np.ndarray:
    squares = np.square(points).sum(axis=1)[:, None] + np.square(landmarks).sum(axis=1)
    return np.exp(gamma * (2 * points @ landmarks.T - squares))


@dataclass(frozen=True)
class Heads:
    """One regression for each fold of the training tracks, and the link that they share."""

    weights: np.ndarray
    """(folds, components, targets)"""
    bias: np.ndarray
    link: np.ndarray
    link_bias: np.ndarray

    def regress(self, coordinates: np.ndarray) -> np.ndarray:
        """(folds, tracks, targets); the first two targets are arousal and valence in [-1, 1]."""
        return coordinates @ self.weights + self.bias[:, None]

    def classify(self, regressed: np.ndarray) -> np.ndarray:
        return softmax(regressed @ self.link + self.link_bias)


@dataclass(frozen=True)
class ContentModel:
    basis: Basis
    heads: Heads
    weight: np.ndarray
    """This view's say among the views of a track."""
