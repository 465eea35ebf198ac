"""Hugging Face audio encoders as extractors. They need the extra `huggingface`."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from tarab.errors import TarabError
from tarab.features.audio import RATE, Audio

_ARGUMENT = re.compile(r"(?P<model>.+?)(?:@(?P<layer>-?[0-9]+))?(?P<code>\+code)?")
_WHISPER_FRAMES = 50  # a second


class HuggingFace:
    """`MODEL[@LAYER][+code]`: a name or a folder, a hidden layer, and leave to run the model's own code.

    Layer 0 is the input to the first block, and the default is the last.
    """

    hop = 10.0

    def __init__(self, argument: str = "") -> None:
        if not (parts := _ARGUMENT.fullmatch(argument)):
            raise TarabError("hf needs a model; write hf:MODEL or hf:MODEL@LAYER.")
        self._source, self._layer = (
            str(Path(parts["model"]).expanduser().as_posix()),
            int(parts["layer"] or -1),
        )
        self._trusted = bool(parts["code"])
        self.name = "hf:" + argument.removesuffix("+code")
        with self._loading() as transformers:
            transformers.AutoConfig.from_pretrained(self._source, trust_remote_code=self._trusted)
            # The folder itself, or in the hub's cache the one that is named after the model's commit.
            folder = Path(transformers.utils.cached_file(self._source, "config.json")).parent
        local = sorted(Path(self._source).glob("*"))
        stamps = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in local]
        self._revision = "main" if local else folder.name
        self.version = hashlib.sha256(repr(stamps).encode()).hexdigest()[:12] if local else folder.name

    @contextmanager
    def _loading(self) -> Iterator[Any]:
        try:
            import transformers
        except ImportError as error:
            raise TarabError("hf views need transformers; install Tarab's extra `huggingface`.") from error
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            yield transformers
        except (OSError, ValueError, ImportError) as error:
            if "trust_remote_code" in str(error):
                problem = f"{self._source} comes with code of its own"
                raise TarabError(f"{problem}; if you trust it, write {self.name}+code.") from error
            problem = (
                f"{self._source} can't be loaded as an audio model ({str(error).strip().splitlines()[0]})"
            )
            raise TarabError(f"{problem}; check its name and the network.") from error

    @cached_property
    def _parts(self) -> tuple[Any, Any]:
        from tarab.features.device import best_device, best_dtype

        options = {"trust_remote_code": self._trusted, "revision": self._revision}
        with self._loading() as transformers:
            front_end = transformers.AutoFeatureExtractor.from_pretrained(self._source, **options)
            # Other weights than safetensors are pickles, which are code too.
            model = transformers.AutoModel.from_pretrained(
                self._source, use_safetensors=None if self._trusted else True, **options
            )
        encoder = (
            model.get_encoder() if model.config.is_encoder_decoder else getattr(model, "audio_model", model)
        )
        return front_end, encoder.eval().to(device := best_device(), best_dtype(device))

    def _states(self, pieces: list[np.ndarray]) -> np.ndarray:
        """(pieces, positions, values) for pieces of one length."""
        import torch
        from scipy.signal import resample_poly

        front_end, encoder = self._parts
        rate = front_end.sampling_rate
        inputs = front_end(
            [resample_poly(p, rate, RATE) for p in pieces], sampling_rate=rate, return_tensors="pt"
        )
        with torch.inference_mode():
            layers = encoder(
                **inputs.to(encoder.device, encoder.dtype), output_hidden_states=True
            ).hidden_states
        if not -len(layers) <= self._layer < len(layers):
            raise TarabError(f"{self._source} has no layer {self._layer}; choose 0 to {len(layers) - 1}.")
        states = layers[self._layer].float().cpu()
        return (states.flatten(2).mT if states.dim() == 4 else states).numpy()

    def _windows(self, clip: Audio) -> np.ndarray:
        count = int(np.ceil(clip.seconds / self.hop))
        if self._parts[1].config.model_type == "whisper":  # it pads all to 30 s, and keeps the order of time
            frames = self._states([clip.samples])[0, : round(clip.seconds * _WHISPER_FRAMES)]
            return np.stack([part.mean(axis=0) for part in np.array_split(frames, count)])
        pieces = clip.samples[: len(clip.samples) // count * count].reshape(count, -1)
        return self._states(list(pieces)).mean(axis=1)

    def windows(self, clips: Sequence[Audio]) -> list[np.ndarray]:
        return [self._windows(clip) for clip in clips]
