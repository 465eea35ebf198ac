"""How one listener's hearing differs from the prior: a small Bayesian model on three axes.

The axes are arousal, valence and their product. On each, the correction is linear in a constant, the
prior's own position, the coordinates of whichever views a track has, and the crowd's factors. Every track
has the first two, so answers about one source carry over to another.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve

from tarab.active.crowd import Crowd, Evidence, weigh
from tarab.active.pool import Pool
from tarab.active.quadrants import SIGNS, softmax
from tarab.active.settings import Settings

_STEPS = 30
_SETTLED = 0.01  # of a prior standard deviation


@dataclass(frozen=True)
class Design:
    """All that a correction needs and that does not depend on the listener's own answers."""

    evidence: Evidence
    logits: np.ndarray
    """(tracks, 4): the log of the prior."""
    terms: np.ndarray
    """(tracks, terms), each with a weight for every axis. A view's terms drop out where it is missing."""
    spread: np.ndarray
    """The prior standard deviation of each weight: three axes of terms, then the crowd's factors."""
    tails: float

    @classmethod
    def of(cls, pool: Pool, crowd: Crowd, settings: Settings) -> "Design":
        evidence = weigh(crowd, pool.content, settings)
        logits = np.log(evidence.update(pool.content))
        blocks = [np.ones((pool.size, 1)), logits @ SIGNS / 4]
        for view in pool.views.values():
            blocks.append(np.zeros((pool.size, view.coordinates.shape[1]), np.float32))
            blocks[-1][view.tracks] = view.coordinates * np.sqrt(view.weight)
        terms = np.concatenate(blocks, axis=1, dtype=np.float32)
        spread = np.full((3, terms.shape[1]), settings.taste)
        spread[:, 0] = settings.bias
        spread[:, 1:4] = np.where(np.eye(3), settings.gain, settings.cross)
        spread[2] *= settings.product
        peers = np.full(evidence.factors.shape[2], settings.peers)
        return cls(evidence, logits, terms, np.concatenate([spread.ravel(), peers]), settings.tails)

    def rows(self, tracks: np.ndarray) -> np.ndarray:
        """(tracks, 3, weights): how far one prior standard deviation of each weight moves each axis."""
        own = np.eye(3)[:, :, None] * self.terms[tracks, None, None, :]
        own = own.reshape(len(tracks), 3, 3 * self.terms.shape[1])
        return np.concatenate([own, self.evidence.factors[tracks]], axis=2) * self.spread

    def shift(self, weights: np.ndarray) -> np.ndarray:
        """(tracks, 4): what `weights` add to every track's logits."""
        own, peers = np.split((weights * self.spread).astype(np.float32), [3 * self.terms.shape[1]])
        return (self.terms @ own.reshape(3, -1).T + self.evidence.factors @ peers) @ SIGNS.T


def _roots(effects: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """(tracks, 4, weights), whose square is the Fisher information of an answer about each track."""
    return (effects - chances[:, None, :] @ effects) * np.sqrt(chances)[:, :, None]


def _square(roots: np.ndarray) -> np.ndarray:
    flat = roots.reshape(-1, roots.shape[2])
    return flat.T @ flat


class Correction:
    """The most probable weights given a listener's answers, and the curvature around them."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self.shift = np.zeros_like(design.logits)
        self._precision = np.eye(len(design.spread))
        self._answers: tuple[bytes, bytes] = b"", b""

    def fit(self, tracks: np.ndarray, classes: np.ndarray) -> None:
        """Newton's method from zero. Members share a correction, so the same answers are fitted once."""
        if self._answers == (answers := (tracks.tobytes(), classes.tobytes())):
            return
        design = self.design
        effects, logits, given = SIGNS @ design.rows(tracks), design.logits[tracks], np.eye(4)[classes]
        weights = np.zeros(len(design.spread))
        for _ in range(_STEPS):
            chances = softmax(logits + effects @ weights)
            pull = (design.tails + 1) / (design.tails + np.square(weights))
            self._precision = _square(_roots(effects, chances)) + np.diag(pull)
            slope = (given - chances).ravel() @ effects.reshape(-1, len(weights)) - pull * weights
            step = np.linalg.solve(self._precision, slope)
            # Beyond about a logit the quadratic model fails, and a whole step could overshoot.
            weights += step / max(1, np.abs(effects @ step).max(initial=0) / 2)
            if np.abs(step).max() < _SETTLED:
                break
        self.shift, self._answers = design.shift(weights), answers

    def information(self, tracks: np.ndarray) -> np.ndarray:
        """The nats that an answer about each track is expected to give about an answer on another of them."""
        chances = softmax(self.design.logits[tracks] + self.shift[tracks])
        roots = _roots(SIGNS @ self.design.rows(tracks), chances)
        moved = solve(self._precision, roots.reshape(-1, roots.shape[2]).T, assume_a="pos").T
        gained = (moved @ (_square(roots) / len(tracks))).reshape(roots.shape)
        moved = moved.reshape(roots.shape).transpose(0, 2, 1)
        return np.trace(np.linalg.solve(np.eye(4) + roots @ moved, gained @ moved), axis1=1, axis2=2) / 2
