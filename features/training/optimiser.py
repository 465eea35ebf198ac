"""Muon (Jordan and others, 2024) for the hidden weights, and AdamW for the rest, as one optimiser.

torch's own Muon takes no convolution kernel and always computes in bfloat16, which most CPUs only emulate.
"""

from collections.abc import Callable
from typing import Any

import torch

from tarab.features.device import best_dtype

_MOMENTUM = 0.9


def orthogonalise(matrix: torch.Tensor) -> torch.Tensor:
    """The matrix with its singular values drawn towards 1, by five Newton-Schulz steps."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalise(matrix.T).T
    matrix = (matrix / (matrix.norm() + 1e-7)).to(best_dtype(matrix.device))
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (-4.775 * gram + 2.0315 * gram @ gram) @ matrix
    return matrix.float()


class Muon(torch.optim.AdamW):
    """Parameter groups with `orthogonal=True` take orthogonal steps, scaled to the size of AdamW's."""

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        loss = closure() if closure else None
        with torch.no_grad():
            for group in (group for group in self.param_groups if group.get("orthogonal")):
                for weight in group["params"]:
                    gradient, weight.grad = weight.grad.flatten(1), None  # AdamW passes over these
                    state = self.state[weight]
                    if not state:
                        state.update(step=torch.zeros(()), momentum=torch.zeros_like(gradient))
                    state["momentum"].lerp_(gradient, 1 - _MOMENTUM)
                    update = orthogonalise(gradient.lerp(state["momentum"], _MOMENTUM))
                    weight.mul_(1 - group["lr"] * group["weight_decay"])
                    weight.sub_(
                        update.reshape(weight.shape), alpha=0.2 * group["lr"] * max(update.shape) ** 0.5
                    )
        super().step()
        return loss
