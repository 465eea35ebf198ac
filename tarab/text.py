"""Text from outside, made fit to store and show."""

import unicodedata
from pathlib import Path


def path_text(path: Path | str) -> str:
    """The name with U+FFFD for any bytes that were not text."""
    return str(path).encode(errors="surrogateescape").decode(errors="replace")


def one_line(value: str, limit: int = 300) -> str:
    """Single spaces, and no control characters or undecodable bytes."""
    text = path_text(value[: 4 * limit])
    kept = (" " if character < " " or "\x7f" <= character <= "\x9f" else character for character in text)
    return " ".join("".join(kept).split())[:limit]


def spelling(name: str) -> str:
    """What two ways to type one name share."""
    return unicodedata.normalize("NFC", one_line(name)).casefold()
