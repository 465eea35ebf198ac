"""The files that an M3U playlist names."""

import itertools
import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from tarab.errors import Failure, TarabError
from tarab.recommender.sources import Item, Request

MAX_BYTES = 20_000_000
MAX_ENTRIES = 100_000
_MAX_PATH = 4096
_ENTRY = re.compile(r"^[^\S\n]*+([^\s#].*)", re.MULTILINE)


def _found(entry: str, folder: Path) -> Item | Failure:
    try:
        if len(entry) > _MAX_PATH:
            raise ValueError
        if entry.lower().startswith("file:"):
            return Item(Path(os.path.realpath(folder / url2pathname(urlsplit(entry).path))))
        if "://" in entry:
            return Failure(entry, "it is an address, and only a playlist's files are added")
        return Item(Path(os.path.realpath(folder / entry.replace("\\", "/"))))
    except (ValueError, OSError):
        return Failure(entry[:200], "it is no file's name")


class Playlist:
    name = "playlist"

    def accepts(self, target: str) -> bool:
        return target.lower().endswith((".m3u", ".m3u8")) and "://" not in target

    def find(self, request: Request) -> Iterator[Item | Failure]:
        try:
            if (file := request.path).stat().st_size > MAX_BYTES or not file.is_file():
                raise TarabError(
                    f"{file} is no file of up to {MAX_BYTES // 10**6} MB; split it, or name another."
                )
            text = file.read_text("utf-8-sig", errors="surrogateescape")
        except OSError as error:
            raise TarabError(f"{request.path} can't be read ({error.strerror}); check the path.") from error
        named = (line[1].rstrip() for line in _ENTRY.finditer(text))
        if len(entries := list(itertools.islice(named, MAX_ENTRIES + 1))) > MAX_ENTRIES:
            raise TarabError(f"{file.name} has over {MAX_ENTRIES:,} entries; split it.")
        if not entries or "\0" in text:
            raise TarabError(f"{file.name} names no files in UTF-8; export it again as M3U8.")
        yield from (_found(entry, file.parent) for entry in entries)
