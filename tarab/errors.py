"""The failures that Tarab expects. Every layer may import this module."""

from dataclasses import dataclass
from pathlib import Path

from tarab.text import path_text


class TarabError(Exception):
    """An expected failure. Its message is one sentence, with the cause and the remedy."""


class AudioError(TarabError):
    """A file can't be analysed. The message gives the cause, and the caller names the file."""


class NothingToPlay(TarabError):
    """No track can be offered, at least until more have been added."""


@dataclass(frozen=True)
class Failure:
    """One file or address that failed, in work that goes on."""

    path: Path | str
    reason: str

    def row(self) -> dict[str, str]:
        return {"path": path_text(self.path), "reason": self.reason}
