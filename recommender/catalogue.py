"""The library's tracks at one moment, as the arrays that the committees take."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import sqlalchemy as sa

from tarab.active.crowd import Crowd
from tarab.active.members import Members
from tarab.active.pool import Pool, View, number_artists
from tarab.errors import TarabError
from tarab.recommender import descriptors
from tarab.recommender.checkpoints import Checkpoints
from tarab.recommender.emotions import QUADRANTS
from tarab.recommender.regions import parse_region, region_key
from tarab.recommender.store import analyses, state, tracks
from tarab.recommender.track import Track

if TYPE_CHECKING:
    from tarab.active.paper import Windows


@dataclass(frozen=True, eq=False)
class Catalogue:
    revision: bytes | None
    tracks: list[Track]
    pool: Pool

    @classmethod
    def load(cls, connection: sa.Connection, checkpoints: Checkpoints) -> "Catalogue":
        listed = list(tracks.load(connection).values())
        views = {}
        for extractor in checkpoints.extractors:
            having, summaries = _having(listed, analyses.summaries(connection, extractor))
            if summaries:
                model = checkpoints.members.content[extractor.name]
                views[extractor.name] = View.of(having, np.stack(summaries), model)
        if fitted := state.get(connection, state.DESCRIPTOR_MODEL):
            model = Members.from_bytes(fitted).content[descriptors.VIEW]
            views[descriptors.VIEW] = View.of(
                *descriptors.matrix([track.descriptors for track in listed]), model
            )
        return cls(
            state.get(connection, state.REVISION),
            listed,
            Pool(number_artists(t.artist for t in listed), views),
        )

    @cached_property
    def index(self) -> dict[str, int]:
        return {track.id: number for number, track in enumerate(self.tracks)}

    @cached_property
    def by_content(self) -> dict[str | None, int]:
        return {track.content: number for number, track in enumerate(self.tracks) if track.content}

    @cached_property
    def judged(self) -> np.ndarray:
        """Whether each track has a view."""
        mask = np.zeros(len(self.tracks), bool)
        for view in self.pool.views.values():
            mask[view.tracks] = True
        return mask

    @cached_property
    def regions(self) -> list[str]:
        return sorted({track.region for track in self.tracks if track.region})

    def region(self, name: str) -> str:
        """The library's own spelling of a region."""
        for region in self.regions:
            if region_key(region) == region_key(parse_region(name)):
                return region
        remedy = (
            f"choose from {', '.join(self.regions)}" if self.regions else "add some with `tarab add trompa`"
        )
        raise TarabError(f"The library has no music from {name!r}; {remedy}.")

    def windows(
        self, connection: sa.Connection, checkpoints: Checkpoints, crowd: Crowd
    ) -> dict[str, "Windows"]:
        """What the `paper` committee reads. For descriptors it is pre-trained here, on `crowd`."""
        from tarab.active.paper import Windows
        from tarab.active.pretraining import pretrain

        size, views = len(self.tracks), {}
        for extractor in checkpoints.extractors:
            having, windows = _having(self.tracks, analyses.windows(connection, extractor))
            if windows:
                views[extractor.name] = Windows(
                    size, having, windows, checkpoints.members.paper[extractor.name]
                )
        if descriptors.VIEW in self.pool.views:
            having, values = descriptors.matrix([track.descriptors for track in self.tracks])
            counts = crowd.counts(size)[having]
            rated = np.flatnonzero(counts.any(axis=1))
            models = pretrain(list(values[rated, None]), counts[rated], rated)
            views[descriptors.VIEW] = Windows(size, having, list(values[:, None]), models)
        return views


def _having(listed: list[Track], stored: Mapping[str, np.ndarray]) -> tuple[np.ndarray, list[np.ndarray]]:
    found = {
        n: stored[track.content]
        for n, track in enumerate(listed)
        if track.content and track.content in stored
    }
    return np.array(list(found), int), list(found.values())


def crowd_of(answers: Mapping[tuple[int, str], str], index: Mapping[str, int]) -> Crowd:
    """Answers by (listener, track) as arrays."""
    rows = [
        (who, index[track], QUADRANTS.index(said)) for (who, track), said in answers.items() if track in index
    ]
    return Crowd(*np.array(rows, int).reshape(-1, 3).T)
