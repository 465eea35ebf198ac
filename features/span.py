"""A stretch of a file. It stands apart so that naming one does not load the decoder."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Span:
    """Seconds into the file, and for how long."""

    start: float
    seconds: float
