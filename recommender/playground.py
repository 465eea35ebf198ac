"""One piece, played with other cues, and how the general model hears it."""

import io

import numpy as np

from tarab.features import excerpt
from tarab.features.decode import open_stream
from tarab.features.encode import encode
from tarab.features.extractors import Features
from tarab.recommender.checkpoints import Checkpoints
from tarab.recommender.synthesis.composer import Cues, render
from tarab.recommender.synthesis.instruments import RATE


def play(
    checkpoints: Checkpoints, tempo: float, scale: str, articulation: float, level: float
) -> tuple[bytes, np.ndarray]:
    """The piece as FLAC, and the chance of each quadrant. It is analysed as any file would be."""
    sound = encode(render(Cues(tempo, scale, articulation, level, register=65, timbre="piano"), seed=3), RATE)
    with open_stream(io.BytesIO(sound)) as recording:
        _, audio = excerpt.choose(recording)
    views = {one.name: Features.of(one.name, one.windows([audio])[0]) for one in checkpoints.extractors}
    return sound, checkpoints.judge([views])[0]
