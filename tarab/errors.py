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


class NameTaken(TarabError):
    """Another listener has that nickname."""


class Damaged(TarabError):
    """What is stored is not as it was written."""

    def __init__(self, message: str, file: Path | None = None) -> None:
        super().__init__(message)
        self.file = file


@dataclass(frozen=True)
class Failure:
    """One file or address that failed, in work that goes on."""

    path: Path | str
    reason: str

    def row(self) -> dict[str, str]:
        return {"path": path_text(self.path), "reason": self.reason}
