"""Openly licensed audio from Wikimedia Commons: a file, a category or the categories of a region."""

import html
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, unquote

from tarab.errors import Failure, TarabError
from tarab.features.formats import SUFFIXES
from tarab.recommender.sources import Item, Request
from tarab.recommender.sources.archives import MAX_PAGES, Listed, countries_of, fetch, open_licence

if TYPE_CHECKING:
    from tarab.recommender.sources.download import Client

_PAGE = re.compile(r"https?://commons\.(?:m\.)?wikimedia\.org/wiki/((?:File|Category)(?::|%3A)[^?#]+).*")
_QUERY = {"action": "query", "format": "json", "prop": "imageinfo", "iiprop": "url|size|mime|extmetadata"}


def _field(info: dict[str, Any], name: str) -> str:
    """A value of `extmetadata`, which may be HTML, as plain text."""
    value = str((info.get("extmetadata") or {}).get(name, {}).get("value", ""))[:5000]
    return html.unescape(re.sub(r"<[^<>]*>", "", value)).strip()


def _listed(page: dict[str, Any], region: str | None) -> Listed | Failure | None:
    """None for what is no music: pictures, and recorded pronunciations."""
    title = str(page.get("title", ""))
    name = PurePosixPath(title.removeprefix("File:"))
    link = f"https://commons.wikimedia.org/wiki/{quote(title.replace(' ', '_'), safe=':')}"
    if not page.get("imageinfo"):
        return Failure(link, "Wikimedia Commons has no such file")
    info = page["imageinfo"][0]
    audible = (
        str(info.get("mime")).startswith(("audio/", "application/ogg")) and name.suffix.lower() in SUFFIXES
    )
    if not audible or name.name.startswith("LL-Q"):
        return None
    stated = _field(info, "LicenseShortName")
    free = re.fullmatch(r"CC0.*|CC BY(-SA)? [0-9].*|Public domain", stated, re.IGNORECASE)
    if not (licence := stated if free else open_licence(_field(info, "LicenseUrl"))):
        return Failure(link, "it states no Creative Commons licence")
    artist = _field(info, "Artist")
    credit = f"{artist or 'Creator not named'}, via Wikimedia Commons"
    item = Item(title=name.stem, artist=artist, region=region, licence=licence, credit=credit, link=link)
    return Listed(str(info.get("url")), name.suffix.lower(), item)


@dataclass(frozen=True)
class Commons:
    site: str = "https://commons.wikimedia.org"
    pause: float = 0.5
    """Between requests that name a contact. Those without are allowed ten a minute."""

    name = "commons"

    def accepts(self, target: str) -> bool:
        return target.lower() == self.name or bool(_PAGE.fullmatch(target))

    def find(self, request: Request) -> Iterator[Item | Failure]:
        from tarab.recommender.sources.download import Client

        pause = self.pause if request.config.contact else 12 * self.pause
        client = Client("Wikimedia Commons", self.site, ("upload.wikimedia.org",), request.config, pause)
        if match := _PAGE.fullmatch(request.target):
            titles = [unquote(match[1])]
        else:
            titles = [
                f"Category:Audio files of music of {country}" for country in countries_of(request.region)
            ]
        # The countries take turns, so that a limit does not fill up with the first.
        turns = itertools.zip_longest(*(self._pages(client, title) for title in titles))
        listing = (_listed(page, request.region) for pages in turns for page in pages if page)
        yield from fetch(client, filter(None, listing), request.limit)

    def _pages(self, client: "Client", title: str) -> Iterator[dict[str, Any]]:
        members = {"generator": "categorymembers", "gcmtitle": title, "gcmtype": "file", "gcmlimit": "50"}
        query = _QUERY | (members if title.startswith("Category:") else {"titles": title})
        further: dict[str, str] = {}
        for _ in range(MAX_PAGES):
            reply = client.json("/w/api.php", query | further)
            if "error" in reply:
                raise TarabError(
                    f"Wikimedia Commons refused the query ({reply['error'].get('code')}); try later."
                )
            pages = reply.get("query", {}).get("pages", {}).values()
            yield from (page for page in pages if "imageinfo" in page or "missing" in page)
            if not (further := reply.get("continue", {})):
                return
