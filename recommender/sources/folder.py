"""Music on disk."""

import os
from collections.abc import Iterator
from pathlib import Path

from tarab.errors import Failure, TarabError
from tarab.features.formats import SUFFIXES
from tarab.recommender.sources import Item, Request


def audio_files(folder: Path) -> Iterator[Path | Failure]:
    """Every audio file under a folder, by name. Hidden ones are passed over, and no folder is read twice."""
    if not folder.is_dir():
        raise TarabError(f"There is no folder {folder}; check the path.")
    errors: list[OSError] = []
    root, seen = folder.resolve(), set()
    for parent, folders, names in os.walk(root, onerror=errors.append, followlinks=True):
        real = Path(parent).resolve()
        if real in seen or real in root.parents:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        paths = (real / name for name in sorted(names) if not name.startswith("."))
        yield from (path for path in paths if path.suffix.lower() in SUFFIXES)
    yield from (Failure(Path(error.filename), f"it can't be read ({error.strerror})") for error in errors)


def files_by_name(folder: Path) -> dict[str, Path]:
    """The audio under a folder, by its name in capitals and without a suffix."""
    return {path.stem.upper(): path for path in audio_files(folder) if isinstance(path, Path)}


class Folder:
    """A folder with all below it, or one file."""

    name = "folder"

    def accepts(self, target: str) -> bool:
        return bool(target) and os.path.exists(os.path.expanduser(target))  # noqa: PTH110, PTH111 (never raise)

    def find(self, request: Request) -> Iterator[Item | Failure]:
        target = request.path
        found = list(audio_files(target)) if target.is_dir() else [target]
        if not found:
            raise TarabError(
                f"There is no audio file in {target}; connect its drive, or choose a folder with MP3 or FLAC."
            )
        yield from (one if isinstance(one, Failure) else Item(one) for one in found)
