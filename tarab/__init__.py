"""Tarab learns how a listener hears emotion in music. This is its API for notebooks and programs.

Each name loads at its first use, so `import tarab` costs nothing.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tarab.errors import TarabError as TarabError
    from tarab.recommender.library import Library as Library
    from tarab.recommender.predicting import extract as extract
    from tarab.recommender.predicting import predict as predict
    from tarab.research.agreement import agreement as agreement
    from tarab.research.annotations import load_annotations as load_annotations
    from tarab.research.comparison import compare as compare
    from tarab.research.datasets import load_dataset as load_dataset
    from tarab.research.datasheet import datasheet as datasheet
    from tarab.research.groups import groups as groups
    from tarab.research.publishing import export_research as export_research
    from tarab.research.reproduction import reproduce as reproduce
    from tarab.research.simulation import Protocol as Protocol
    from tarab.research.simulation import Schedule as Schedule
    from tarab.research.simulation import simulate as simulate
    from tarab.research.training import Distillation as Distillation
    from tarab.research.training import train as train
    from tarab.research.words import words as words

_MODULES = {
    "errors": ("TarabError",),
    "recommender.library": ("Library",),
    "recommender.predicting": ("extract", "predict"),
    "research.agreement": ("agreement",),
    "research.annotations": ("load_annotations",),
    "research.comparison": ("compare",),
    "research.datasets": ("load_dataset",),
    "research.datasheet": ("datasheet",),
    "research.groups": ("groups",),
    "research.publishing": ("export_research",),
    "research.reproduction": ("reproduce",),
    "research.simulation": ("Protocol", "Schedule", "simulate"),
    "research.training": ("Distillation", "train"),
    "research.words": ("words",),
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tarab' has no attribute {name!r}")
    return getattr(importlib.import_module(f"tarab.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)
