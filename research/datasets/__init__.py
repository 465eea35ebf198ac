"""Loaders for labelled music. Each reads a dataset as its authors publish it."""

from pathlib import Path

from tarab.errors import TarabError
from tarab.recommender.config import Config
from tarab.recommender.library import Library, StrPath
from tarab.research.datasets.dataset import Dataset
from tarab.research.datasets.emomusic import load_emomusic
from tarab.research.datasets.own import Scale, load_library, load_sheet
from tarab.research.datasets.published import load_survey, load_trompa

__all__ = ["NAMES", "Dataset", "load_dataset"]

NAMES = ("trompa", "emomusic", "survey", "library")


def load_dataset(
    name: StrPath,
    *,
    origin: StrPath | None = None,
    audio: StrPath | None = None,
    scale: Scale | None = None,
    config: Config | None = None,
) -> Dataset:
    """One of NAMES, read from the folder `origin`, or a CSV or XLSX file of labels.

    `audio` is the folder of its audio, where that lies elsewhere. `scale` is the range of a file's ratings.
    """
    config, known = config or Config.from_environment(), str(name).lower()
    folder, sounds = (Path(path).expanduser() if path else None for path in (origin, audio))
    for path in filter(None, (folder, sounds)):
        if not path.is_dir():
            raise TarabError(f"There is no folder {path}; check the path.")
    if known not in NAMES:
        if not (file := Path(name).expanduser()).is_file():
            raise TarabError(f"There is no dataset {name}; name a CSV or XLSX file, or {', '.join(NAMES)}.")
        return load_sheet(file, sounds or folder, scale)
    if known == "trompa":
        return load_trompa(config, folder, sounds)
    if known == "library":
        return load_library(Library(config))
    if not folder:
        raise TarabError(f"{known} is not downloaded for you; give the folder of your copy with --from.")
    return load_emomusic(folder, sounds) if known == "emomusic" else load_survey(folder, sounds)
