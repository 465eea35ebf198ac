"""Text from outside, made fit to store and show."""


def one_line(value: str, limit: int = 300) -> str:
    """Single spaces, no control characters, and U+FFFD for the bytes of a tag or name that were not text."""
    text = value[: 4 * limit].encode(errors="surrogateescape").decode(errors="replace")
    kept = (" " if character < " " or "\x7f" <= character <= "\x9f" else character for character in text)
    return " ".join("".join(kept).split())[:limit]
