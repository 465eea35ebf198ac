"""What a command's DATASET, --from and --audio name."""

import os
from pathlib import Path

from tarab.errors import TarabError

StrPath = str | os.PathLike[str]

NAMES = ("trompa", "emomusic", "survey", "library")


def locate(
    name: StrPath, origin: StrPath | None, audio: StrPath | None
) -> tuple[str | Path, Path | None, Path | None]:
    """One of NAMES or a path that exists, and the two folders."""
    folder, sounds = (Path(path).expanduser() if path else None for path in (origin, audio))
    for path in filter(None, (folder, sounds)):
        if not path.is_dir():
            raise TarabError(f"There is no folder {path}; check the path.")
    if (known := str(name).lower()) not in NAMES:
        if not (str(name) and (path := Path(name).expanduser()).exists()):
            raise TarabError(f"There is no dataset {name}; name a CSV or XLSX file, or {', '.join(NAMES)}.")
        return path, folder, sounds
    if known in ("emomusic", "survey") and not folder:
        raise TarabError(f"{known} is not downloaded for you; give the folder of your copy with --from.")
    return known, folder, sounds
