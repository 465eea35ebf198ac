"""Time the encoder with its front end on decoded 30 s clips, beside musicnn if its wheel is named.

    python benchmarks/encoder.py [WHEEL]

It uses a GPU if there is one, and then also compares with the CPU. It needs only torch, torchaudio, NumPy
and safetensors, and `pip install --no-deps .`.
"""

import sys
import time
from pathlib import Path

import numpy as np
import torch

from tarab.checkpoints import ENCODER, SHIPPED
from tarab.features.audio import RATE
from tarab.features.device import best_device, best_dtype
from tarab.features.inference import Runner
from tarab.features.musicnn import load_musicnn
from tarab.features.network import load_network


def clip(seed):
    """Plucked notes over noise."""
    rng, moments = np.random.default_rng(seed), np.arange(RATE // 4) / RATE
    notes = np.sin(2 * np.pi * rng.uniform(100, 2000, (120, 1)) * moments) * np.exp(-8 * moments)
    return (0.3 * notes.ravel() + rng.normal(0, 0.01, 30 * RATE)).astype(np.float32)


def speed(runner, clips):
    """The median of three runs, after one that warms up."""
    seconds = []
    for _ in range(4):
        start = time.perf_counter()
        runner(clips)
        seconds.append(time.perf_counter() - start)
    return len(clips) / np.median(seconds[1:])


def main(wheel=None):
    device = best_device()
    clips = [clip(seed) for seed in range(8)]
    many = clips * (1 if device.type == "cpu" else 128)
    print(
        f"{torch.cuda.get_device_name() if device.type == 'cuda' else device}, {torch.get_num_threads()} threads"
    )
    for dtype in dict.fromkeys((torch.float32, best_dtype(device))):
        ours = speed(Runner(load_network(SHIPPED / ENCODER), dtype=dtype), many)
        print(f"{dtype}: {ours:.1f} clips a second")
        if wheel:
            theirs = speed(Runner(load_musicnn(Path(wheel)), dtype=dtype), clips)
            print(f"{dtype}: musicnn {theirs:.1f} clips a second, {ours / theirs:.1f} times as long")
    reference = Runner(load_network(SHIPPED / ENCODER), device=torch.device("cpu"), dtype=torch.float32)
    pair = (
        torch.tensor(np.mean(run(clips), axis=1))
        for run in (Runner(load_network(SHIPPED / ENCODER)), reference)
    )
    print(f"Least cosine with float32 on the CPU: {torch.cosine_similarity(*pair).min():.5f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
