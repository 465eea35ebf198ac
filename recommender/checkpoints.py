"""The audio views and the members that were fitted on them, from one folder of checkpoints."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import SafetensorError

from tarab.active.members import Members
from tarab.active.pool import Pool, View
from tarab.checkpoints import MEMBERS
from tarab.errors import TarabError
from tarab.features.extractors import Extractor, Features, find_extractor

AUDIO_VIEWS = ("opensmile", "embedding")


@dataclass(frozen=True)
class Checkpoints:
    extractors: list[Extractor]
    members: Members

    @classmethod
    def load(cls, folder: Path) -> "Checkpoints":
        extractors = [find_extractor(view, folder) for view in AUDIO_VIEWS]
        try:
            members = Members.from_bytes((folder / MEMBERS).read_bytes())
        except (OSError, SafetensorError) as error:
            raise TarabError(f"{folder / MEMBERS} is missing or damaged; run `tarab train` again.") from error
        if members.versions != {extractor.name: extractor.version for extractor in extractors}:
            raise TarabError(
                f"The members in {folder} were fitted on other features; run `tarab train` again."
            )
        return cls(extractors, members)

    def judge(self, clips: Sequence[Mapping[str, Features]]) -> np.ndarray:
        """(clips, 4): the general model's probabilities, from each clip's views."""
        numbers = np.arange(len(clips))
        views = {
            view: View.of(numbers, np.stack([clip[view].summary for clip in clips]), model)
            for view, model in self.members.content.items()
        }
        return Pool(numbers, views).content
