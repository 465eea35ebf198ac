"""Changes to training audio.

`rearrange` makes other music, which the teacher hears too. `transcode` and `degrade` change only the
recording: the teacher never hears them, so the student learns to ignore them.
"""

import io

import numpy as np
import torch
from scipy import signal

from tarab.features import mel
from tarab.features.audio import RATE, Audio, downmix, normalise
from tarab.features.decode import open_stream
from tarab.features.encode import encode

_CODECS = (
    ("libmp3lame", 22_050, (32_000, 48_000, 64_000)),
    ("libmp3lame", 44_100, (64_000, 128_000)),
    ("libopus", 48_000, (20_000, 26_000, 48_000)),
    ("aac", 22_050, (32_000, 64_000)),
)


def rearrange(audio: Audio, other: Audio | None, rng: np.random.Generator) -> Audio:
    """Shift speed and pitch by up to three semitones, recolour, and mix `other` underneath."""
    samples = signal.resample_poly(audio.samples, 50, rng.integers(42, 60))
    samples = samples[rng.integers(min(RATE, len(samples) // 4)) :]
    lows = signal.lfilter(*signal.butter(1, rng.uniform(150, 2500), fs=RATE), samples)
    samples = samples + (10 ** (rng.uniform(-7, 7) / 20) - 1) * lows
    if other:
        samples = samples + np.resize(other.samples, len(samples)) * 10 ** (rng.uniform(-18, -3) / 20)
    return normalise(Audio(samples.astype(np.float32), RATE))


def recode(audio: Audio, codec: str, rate: int, bit_rate: int) -> Audio:
    """The audio after a round trip through a lossy codec."""
    quiet = audio.samples / (2 * np.abs(audio.samples).max())
    data = encode(quiet, audio.rate, codec=codec, bit_rate=bit_rate, out_rate=rate)
    with open_stream(io.BytesIO(data)) as recording:
        samples = downmix(recording.read(0, audio.seconds, audio.rate))
    return normalise(Audio(np.resize(samples, len(audio.samples)), audio.rate))


def transcode(audio: Audio, rng: np.random.Generator) -> Audio:
    """`recode` with a codec and a bit rate drawn from those of low-quality collections."""
    codec, rate, bit_rates = _CODECS[rng.integers(len(_CODECS))]
    return recode(audio, codec, rate, int(rng.choice(bit_rates)))


def degrade(patches: torch.Tensor, generator: torch.Generator) -> torch.Tensor:
    """Change the gain of log-mel patches, cut the top bands of some and add hiss to some."""

    def uniform(low: float, high: float) -> torch.Tensor:
        return (low + (high - low) * torch.rand(len(patches), 1, 1, generator=generator)).to(patches.device)

    bands = torch.arange(mel.BANDS, device=patches.device)
    cutoff = torch.where(uniform(0, 1) < 0.15, uniform(80, mel.BANDS), 2.0 * mel.BANDS)
    gain = 10 ** (uniform(-2, 2) / 10) * torch.sigmoid(2 * (cutoff - bands))
    hiss = torch.where(uniform(0, 1) < 0.15, 10 ** uniform(-5.5, -3.5), 0.0)
    grain = 2 * torch.rand(patches.shape[1:], generator=generator).to(patches.device)
    return mel.compress(mel.expand(patches) * gain + hiss * grain)
