"""Two dozen openly licensed tracks for each region, which then work offline."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from tarab.errors import Failure, TarabError
from tarab.recommender.regions import REGIONS
from tarab.recommender.sources import Item, Request, Source, Vote
from tarab.recommender.sources.archives import countries_of
from tarab.recommender.sources.commons import Commons
from tarab.recommender.sources.internet_archive import InternetArchive

TRACKS = 24


@dataclass(frozen=True)
class Starter:
    """Commons comes first, for its better-policed licences, and the Internet Archive fills up."""

    archives: tuple[Source, ...] = (Commons(), InternetArchive())

    name = "starter"

    def accepts(self, target: str) -> bool:
        return target.lower() == self.name

    def find(self, request: Request) -> Iterator[Item | Vote | Failure]:
        working, errors, total = list(self.archives), [], 0
        for region in [request.region] if request.region else REGIONS:
            countries_of(region)
            missing = request.limit or TRACKS
            for archive in list(working):
                try:
                    for found in archive.find(
                        replace(request, target=archive.name, region=region, limit=missing)
                    ):
                        missing, total = missing - isinstance(found, Item), total + isinstance(found, Item)
                        yield found
                except TarabError as error:
                    working.remove(archive)
                    errors.append(Failure(archive.name, str(error)))
                if not missing:
                    break
        if errors and not total:
            raise TarabError(errors[-1].reason)
        yield from errors
