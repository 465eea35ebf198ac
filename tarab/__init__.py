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
    from tarab.research.comparison import compare as compare
    from tarab.research.datasets import load_dataset as load_dataset
    from tarab.research.simulation import Protocol as Protocol
    from tarab.research.simulation import Schedule as Schedule
    from tarab.research.simulation import simulate as simulate
    from tarab.research.training import Distillation as Distillation
    from tarab.research.training import train as train

_MODULES = {
    "errors": ("TarabError",),
    "recommender.library": ("Library",),
    "recommender.predicting": ("extract", "predict"),
    "research.comparison": ("compare",),
    "research.datasets": ("load_dataset",),
    "research.simulation": ("Protocol", "Schedule", "simulate"),
    "research.training": ("Distillation", "train"),
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tarab' has no attribute {name!r}")
    return getattr(importlib.import_module(f"tarab.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)
