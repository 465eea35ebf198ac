"""The distillation corpus: renditions of each clip, with what the teacher makes of them."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from loky import ProcessPoolExecutor, cpu_count
from safetensors.torch import load_file, save_file

from tarab.errors import AudioError, TarabError
from tarab.features import mel
from tarab.features.audio import RATE, Audio, downmix, normalise
from tarab.features.decode import open_file
from tarab.features.device import best_device, best_dtype
from tarab.features.musicnn import Musicnn, load_musicnn
from tarab.features.training import augment
from tarab.files import replacing

MAX_SECONDS = 120
_JITTER = 8  # frames by which the student's patch may lie beside the teacher's


@functools.cache
def _teacher(wheel: Path) -> Musicnn:
    torch.set_num_threads(1)
    device = best_device()
    return load_musicnn(wheel).to(device, best_dtype(device))


def _load(path: Path) -> Audio:
    try:
        with open_file(path) as recording:
            samples = downmix(recording.read(0, MAX_SECONDS, RATE))
            if len(samples) < 5 * RATE or not samples.any():
                raise AudioError("it holds under 5 s of sound")
            return normalise(Audio(samples, RATE))
    except AudioError as error:
        raise TarabError(f"Can't train on {path}: {error}; take it out of the folder.") from error


def _render(path: Path, number: int, other: Path, wheel: Path, cache: Path, seed: int) -> Path:
    with open_file(path) as recording:
        identity = recording.identity()
    target = cache / f"{identity}-{seed}-{number}.safetensors"
    if target.exists():
        return target
    recorded = heard = _load(path)
    if number:
        rng = np.random.default_rng([seed, number, int(identity, 16)])
        heard = augment.rearrange(heard, _load(other) if rng.random() < 0.25 else None, rng)
        recorded = augment.transcode(heard, rng) if rng.random() < 0.5 else heard
    teacher, front_end = _teacher(wheel), mel.LogMel()
    pooled = teacher.pool(mel.patches(front_end(torch.from_numpy(heard.samples))).to(teacher.tags.weight))
    tensors = {
        "mel": front_end(torch.from_numpy(recorded.samples)),
        "targets": torch.cat([teacher.embed(pooled), pooled], dim=1),
    }
    with replacing(target) as file:
        save_file({name: value.cpu().half().contiguous() for name, value in tensors.items()}, file)
    return target


def render(clips: Sequence[Path], renditions: int, *, wheel: Path, cache: Path, seed: int) -> Iterator[Path]:
    """Write each clip as it is and in `renditions - 1` variations, keeping those already in `cache`."""
    load_musicnn(wheel)  # fail here, once, if the weights are missing
    job = functools.partial(_render, wheel=wheel, cache=cache, seed=seed)
    with ProcessPoolExecutor(cpu_count()) as pool:
        for number in range(renditions):
            others = [clips[i] for i in np.random.default_rng([seed, number]).permutation(len(clips))]
            yield from pool.map(job, clips, [number] * len(clips), others)


@dataclass(frozen=True)
class Corpus:
    """Renditions joined in memory: every frame, where each patch starts, and its targets."""

    frames: torch.Tensor
    starts: torch.Tensor
    targets: torch.Tensor

    @classmethod
    def load(cls, files: Sequence[Path]) -> "Corpus":
        parts = [load_file(file) for file in files]
        offsets = np.cumsum([0] + [len(part["mel"]) for part in parts[:-1]])
        starts = [
            at + mel.PATCH * torch.arange(len(p["targets"])) for at, p in zip(offsets, parts, strict=True)
        ]
        return cls(
            torch.cat([part["mel"] for part in parts]),
            torch.cat(starts),
            torch.cat([part["targets"] for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, rows: torch.Tensor, shift: torch.Tensor | int = 0) -> tuple[torch.Tensor, torch.Tensor]:
        """Patches, (n, PATCH, BANDS), and the teacher's embedding and pooled layer for each."""
        first = (self.starts[rows] + shift).clamp(0, len(self.frames) - mel.PATCH)
        return self.frames[first[:, None] + torch.arange(mel.PATCH)].float(), self.targets[rows].float()

    def sample(self, size: int, generator: torch.Generator) -> tuple[torch.Tensor, torch.Tensor]:
        rows = torch.randint(len(self), (size,), generator=generator)
        return self.take(rows, torch.randint(-_JITTER, _JITTER + 1, (size,), generator=generator))
