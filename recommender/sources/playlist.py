"""The files that an M3U playlist names."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from tarab.errors import Failure, TarabError
from tarab.recommender.sources import Item, Request

MAX_BYTES = 20_000_000


class Playlist:
    name = "playlist"

    def accepts(self, target: str) -> bool:
        return target.lower().endswith((".m3u", ".m3u8")) and "://" not in target

    def find(self, request: Request) -> Iterator[Item | Failure]:
        file = Path(request.target).expanduser().resolve()
        try:
            if file.stat().st_size > MAX_BYTES:
                raise TarabError(f"{file} is over {MAX_BYTES // 10**6} MB; split it.")
            text = file.read_text("utf-8-sig", errors="surrogateescape")
        except OSError as error:
            raise TarabError(f"{file} can't be read ({error.strerror}); check the path.") from error
        entries = [
            entry for line in text.split("\n") if (entry := line.strip()) and not entry.startswith("#")
        ]
        if not entries or "\0" in text:
            raise TarabError(f"{file.name} names no files in UTF-8; export it again as M3U8.")
        for entry in entries:
            if entry.lower().startswith("file:"):
                yield Item(Path(url2pathname(urlsplit(entry).path)).resolve())
            elif "://" in entry:
                yield Failure(entry, "it is an address, and only a playlist's files are added")
            else:
                yield Item((file.parent / entry.replace("\\", "/")).resolve())
