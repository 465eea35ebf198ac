"""Keeping a library from loading an optional dependency that we don't use through it."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class _Absent:
    def __init__(self, package: str) -> None:
        self._package, self._thread = package, threading.get_ident()

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == self._package and threading.get_ident() == self._thread:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


@contextmanager
def without(package: str) -> Iterator[None]:
    """In this block and thread, a package that has not been loaded yet seems not to be installed."""
    sys.meta_path = [
        finder := _Absent(package),
        *sys.meta_path,
    ]  # a new list: other threads may be reading it
    try:
        yield
    finally:
        sys.meta_path = [other for other in sys.meta_path if other is not finder]
