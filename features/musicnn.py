"""musicnn (Pons and Serra, 2019) in torch, with the weights from its author's wheel (ISC licence)."""

import hashlib
import zipfile
from pathlib import Path

import torch
from torch import nn
from torch.nn import functional

from tarab.errors import TarabError
from tarab.features.tensorflow_bundle import read_bundle

WHEEL = "musicnn-0.1.0-py3-none-any.whl"
SHA256 = "f38a4890c648c1ddbb141c5d96d2b0a8cfcd36746002d896989f7b88beb65cfa"
DOWNLOAD = "pip download --no-deps musicnn==0.1.0"
POOLED = 1506
EMBEDDING = 200


def _norm(channels: int) -> nn.BatchNorm1d:
    return nn.BatchNorm1d(channels, eps=1e-3)


class _Branch(nn.Module):
    """Filters over time and frequency, of which each frame keeps the strongest response."""

    def __init__(self, filters: int, frames: int, bands: int) -> None:
        super().__init__()
        self.conv = nn.Conv2d(1, filters, (frames, bands))
        self.norm = _norm(filters)

    def forward(self, patches: torch.Tensor) -> torch.Tensor:
        frames, bands = self.conv.kernel_size
        padded = functional.pad(patches, (0, 0, (frames - 1) // 2, frames // 2))
        # ReLU and the norm are monotonic, so they can follow the maximum and touch far fewer values.
        # Where the norm's scale is negative, its maximum is at the filter's minimum.
        sign = self.norm.weight.sign()
        filters = (self.conv.weight.flatten(1) * sign[:, None]).T
        strongest = torch.stack(
            [
                (patch.unfold(0, frames, 1).unfold(1, bands, 1).flatten(2) @ filters).amax(1)
                for patch in padded
            ]
        )
        assert self.conv.bias is not None
        return self.norm(torch.relu(strongest * sign + self.conv.bias).transpose(1, 2))


class Musicnn(nn.Module):
    """Log-mel patches, (n, PATCH, BANDS), to the penultimate layer, (n, 200). For inference only."""

    def __init__(self) -> None:
        super().__init__()
        self.input_norm = _norm(1)
        shapes = [(204, 7, 38), (204, 7, 67), (51, 128, 1), (51, 64, 1), (51, 32, 1)]
        self.branches = nn.ModuleList(_Branch(*shape) for shape in shapes)
        self.middle = nn.ModuleList(
            nn.Sequential(nn.Conv1d(channels, 64, 7, padding=3), nn.ReLU(), _norm(64))
            for channels in (561, 64, 64)
        )
        self.embed = nn.Sequential(_norm(POOLED), nn.Linear(POOLED, EMBEDDING), nn.ReLU(), _norm(EMBEDDING))
        self.tags = nn.Linear(EMBEDDING, 50)

    def pool(self, patches: torch.Tensor) -> torch.Tensor:
        """The maximum and the mean over time of every convolutional channel, (n, 1506)."""
        normed = self.input_norm(patches.flatten(1)[:, None]).view(patches.shape)
        layers = [torch.cat([branch(normed) for branch in self.branches], dim=1)]
        for depth, layer in enumerate(self.middle):
            layers.append(layer(layers[-1]) + (layers[-1] if depth else 0))
        channels = torch.cat(layers, dim=1)
        return torch.stack([channels.amax(2), channels.mean(2)], dim=2).flatten(1)

    def forward(self, patches: torch.Tensor) -> torch.Tensor:
        return self.embed(self.pool(patches))


def load_musicnn(wheel: Path, weights: str = "MSD") -> Musicnn:
    """The network with its Million Song Dataset (`MSD`) or MagnaTagATune (`MTT`) weights."""
    if not wheel.is_file():
        raise TarabError(f"musicnn's weights are not at {wheel}; get them with `{DOWNLOAD}`.")
    if hashlib.sha256(wheel.read_bytes()).hexdigest() != SHA256:
        raise TarabError(f"{wheel} is not {WHEEL} (its checksum differs); get that with `{DOWNLOAD}`.")
    with zipfile.ZipFile(wheel) as archive:
        folder = f"musicnn/{weights}_musicnn/"
        arrays = read_bundle(archive.read(folder + ".index"), archive.read(folder + ".data-00000-of-00001"))
    network = Musicnn()
    # TensorFlow numbers the layers of each kind in order of creation, which is their order here.
    norm = {
        "weight": "gamma",
        "bias": "beta",
        "running_mean": "moving_mean",
        "running_var": "moving_variance",
    }
    dense = {"weight": "kernel", "bias": "bias"}
    for scope, kinds, names in (
        ("batch_normalization", (nn.BatchNorm1d,), norm),
        ("conv2d", (nn.Conv1d, nn.Conv2d), dense),
        ("dense", (nn.Linear,), dense),
    ):
        for number, layer in enumerate(module for module in network.modules() if isinstance(module, kinds)):
            for ours, theirs in names.items():
                value = torch.from_numpy(arrays[f"{scope}{f'_{number}' if number else ''}/{theirs}"])
                if theirs == "kernel":
                    value = (
                        value.squeeze().permute(2, 1, 0)
                        if isinstance(layer, nn.Conv1d)
                        else value.movedim(-1, 0)
                    )
                target = getattr(layer, ours)
                target.data = value.reshape(target.shape).contiguous()
    return network.eval().requires_grad_(False)
