"""Openly licensed audio from the Internet Archive: an item, a collection or a search by region."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from tarab.errors import Failure, TarabError
from tarab.recommender.sources import Item, Request
from tarab.recommender.sources.archives import MAX_PAGES, Listed, countries_of, fetch, open_licence

if TYPE_CHECKING:
    from tarab.recommender.sources.download import Client

_DETAILS = re.compile(r"https?://(?:www\.)?archive\.org/details/([\w.@-]+)(?:[/?#].*)?", re.ASCII)
_FORMATS = {"VBR MP3": ".mp3", "128Kbps MP3": ".mp3", "MP3": ".mp3", "Ogg Vorbis": ".ogg", "Flac": ".flac"}
_OPEN_AUDIO = "mediatype:audio AND licenseurl:*creativecommons*"
_TRACKS_OF_A_HIT = 3  # so that a search does not fill up with one album


def _text(value: Any) -> str:
    """A field may be a string, a number, a list or missing."""
    return ", ".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)


@dataclass(frozen=True)
class InternetArchive:
    site: str = "https://archive.org"
    pause: float = 1.0

    name = "archive"

    def accepts(self, target: str) -> bool:
        return target.lower() == self.name or bool(_DETAILS.fullmatch(target))

    def find(self, request: Request) -> Iterator[Item | Failure]:
        from tarab.recommender.sources.download import Client

        client = Client("The Internet Archive", self.site, ("archive.org",), request.config, self.pause)
        yield from fetch(client, self._listing(client, request), request.limit)

    def _listing(self, client: "Client", request: Request) -> Iterator[Listed | Failure]:
        if not (match := _DETAILS.fullmatch(request.target)):
            places = " OR ".join(f'"{place}"' for place in (request.region, *countries_of(request.region)))
            query = f"subject:({places}) AND subject:music AND NOT collection:(podcasts OR radioprograms)"
            for identifier in self._search(client, query):
                tracks = self._tracks(identifier, self._record(client, identifier), request.region)
                yield from itertools.islice(tracks, _TRACKS_OF_A_HIT)
        elif (record := self._record(client, match[1])).get("metadata", {}).get("mediatype") == "collection":
            for identifier in self._search(client, f'collection:"{match[1]}"'):
                yield from self._tracks(identifier, self._record(client, identifier), request.region)
        else:
            yield from self._tracks(match[1], record, request.region)

    def _search(self, client: "Client", query: str) -> Iterator[str]:
        arguments = {"q": f"{query} AND {_OPEN_AUDIO}", "fields": "identifier", "count": 100}
        for _ in range(MAX_PAGES):
            page = client.json("/services/search/v1/scrape", arguments)
            if "error" in page:
                raise TarabError(
                    f"The Internet Archive's search failed ({_text(page['error'])[:80]}); try later."
                )
            yield from (_text(hit.get("identifier")) for hit in page.get("items", []))
            if not page.get("cursor"):
                return
            arguments["cursor"] = page["cursor"]

    def _record(self, client: "Client", identifier: str) -> dict[str, Any]:
        return client.json(f"/metadata/{quote(identifier, safe='')}")

    def _tracks(
        self, identifier: str, record: dict[str, Any], region: str | None
    ) -> Iterator[Listed | Failure]:
        link, about = (
            f"https://archive.org/details/{quote(identifier, safe='')}",
            record.get("metadata") or {},
        )
        files = record.get("files") or []
        kind = next((kind for kind in _FORMATS if any(file.get("format") == kind for file in files)), None)
        if not about or record.get("is_dark") or "error" in record:
            yield Failure(link, "the Internet Archive has no such item, or has withdrawn it")
        elif not (licence := open_licence(_text(about.get("licenseurl")))):
            yield Failure(link, "it states no Creative Commons licence")
        elif not kind:
            yield Failure(link, "it holds no MP3, Ogg or FLAC file")
        else:
            year = re.match(r"[0-9]{4}", _text(about.get("year") or about.get("date")))
            for file in (file for file in files if file.get("format") == kind):
                artist = _text(file.get("creator") or file.get("artist") or about.get("creator"))
                item = Item(
                    title=_text(file.get("title")) or _text(file.get("name")).rpartition(".")[0],
                    artist=artist,
                    region=region,
                    year=int(year[0]) if year else None,
                    licence=licence,
                    credit=f"{artist or 'Creator not named'}, via the Internet Archive",
                    link=link,
                )
                url = f"{self.site}/download/{quote(identifier, safe='')}/{quote(_text(file.get('name')))}"
                yield Listed(url, _FORMATS[kind], item)
