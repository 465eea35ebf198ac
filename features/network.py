"""Tarab's encoder network. It needs only torch, torchaudio, NumPy and safetensors."""

import json
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import nn

from tarab.features import mel
from tarab.files import replacing

_STEPS = mel.PATCH // 8


def _block(inputs: int, outputs: int, kernel: tuple[int, int], stride: tuple[int, int] = (1, 1)) -> nn.Module:
    padding = (kernel[0] - 1) // 2, (kernel[1] - 1) // 2
    conv = nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Network(nn.Module):
    """Log-mel patches, (n, PATCH, BANDS), to embeddings, (n, 512).

    Two paths read a patch. Small filters slide over time and frequency, and hear timbre at any pitch.
    Filters as tall as the spectrum hear register and attacks. Residual layers over time join the two.
    `output` maps an embedding to the teacher's, of `size` values, which holds less about emotion.
    """

    def __init__(self, channels: int = 64, width: int = 192, depth: int = 2, size: int = 200) -> None:
        super().__init__()
        self.settings = {"channels": channels, "width": width, "depth": depth, "size": size}
        self.local = nn.Sequential(
            _block(8, channels // 2, (3, 3)),
            _block(channels // 2, channels, (3, 3), (2, 2)),
            _block(channels, channels, (3, 3), (1, 2)),
        )
        self.tall = _block(8 * mel.BANDS, width // 2, (1, 1))
        self.join = _block(channels * 13 + width // 2, width, (1, 1))
        self.layers = nn.ModuleList(_block(width, width, (3, 1)) for _ in range(depth))
        self.hidden = nn.Sequential(nn.BatchNorm1d(4 * width), nn.Linear(4 * width, 512), nn.GELU())
        self.output = nn.Linear(512, size)

    def forward(self, patches: torch.Tensor) -> torch.Tensor:
        count = len(patches)
        frames = patches[:, : 8 * _STEPS] - 1.5
        # Cells of four frames by two bands become channels, which spares the costliest layer.
        cells = frames.reshape(count, -1, 4, mel.BANDS // 2, 2).transpose(2, 3).flatten(3)
        local = self.local(cells.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        tall = self.tall(frames.reshape(count, _STEPS, 1, -1).permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        steps = torch.cat([local.flatten(2), local.mean(2), tall.flatten(2)], dim=2)
        early = late = self.join(steps[:, :, None].permute(0, 3, 1, 2))
        for layer in self.layers:
            late = late + layer(late)
        both = torch.cat([early, late], dim=1).flatten(2)
        return self.hidden(torch.cat([both.amax(2), both.mean(2)], dim=1))


def save_network(network: Network, path: Path) -> None:
    """Write half-precision weights with the settings that rebuild the network."""
    weights = {
        name: (value.half() if value.dim() > 1 else value).cpu().contiguous()
        for name, value in network.state_dict().items()
    }
    with replacing(path) as file:
        save_file(weights, file, {"settings": json.dumps(network.settings)})


def load_network(path: Path) -> Network:
    with safe_open(path, "pt") as file:
        network = Network(**json.loads(file.metadata()["settings"]))
    network.load_state_dict(load_file(path))
    return network.eval()
