"""Loaders for single listeners' answers, with what is known about the listeners and the tracks."""

from pathlib import Path

from tarab.errors import TarabError
from tarab.recommender.config import Config
from tarab.research.annotations.model import Annotations
from tarab.research.annotations.sheets import Scale, read_sheet
from tarab.research.locating import NAMES, StrPath, locate

__all__ = ["NAMES", "Annotations", "load_annotations"]


def load_annotations(
    name: StrPath,
    *,
    origin: StrPath | None = None,
    audio: StrPath | None = None,
    scale: Scale | None = None,
    config: Config | None = None,
) -> Annotations:
    """One of NAMES, read from the folder `origin`; a CSV or XLSX file; or a folder that `tarab export` wrote.

    `audio` is the folder of its audio, where that lies elsewhere. `scale` is the range of a file's ratings.
    """
    known, folder, sounds = locate(name, origin, audio)
    if isinstance(known, Path) and not known.is_dir():
        return Annotations.of(
            known.stem, f"The ratings in {known.name}", read_sheet(known, sounds or folder, scale)
        )

    # A sheet needs neither the database nor the audio decoder, which are slow to load.
    from tarab.recommender.library import Library
    from tarab.research.annotations import library, published

    config = config or Config.from_environment()
    if known == "trompa":
        return published.read_trompa(config, folder, sounds)
    if folder and known in ("survey", "emomusic"):
        return (published.read_survey if known == "survey" else published.read_emomusic)(folder, sounds)
    found = library.read_export(known) if isinstance(known, Path) else library.read_library(Library(config))
    if found.table.empty:
        raise TarabError(
            "No listener there has both answered and agreed to research use; ask them in the app."
        )
    return found
