"""Computing listeners' models from the checkpoints and the answers. Nothing here is stored."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tarab.active.correction import Design
from tarab.active.crowd import Crowd
from tarab.active.settings import Settings
from tarab.errors import TarabError
from tarab.recommender.catalogue import Catalogue, crowd_of
from tarab.recommender.checkpoints import Checkpoints
from tarab.recommender.emotions import QUADRANTS
from tarab.recommender.store import answers, state
from tarab.recommender.store.answers import Answer
from tarab.recommender.store.database import Database
from tarab.recommender.track import Prediction

if TYPE_CHECKING:
    from tarab.active.committee import Committee
    from tarab.active.paper import Windows

COMMITTEES = ("adaptive", "paper")
_PAPER_BATCH = 10  # answers between updates on the paper's platform


def check_committee(name: str) -> str:
    if name not in COMMITTEES:
        raise TarabError(f"There is no committee called {name!r}; choose from {', '.join(COMMITTEES)}.")
    return name


@dataclass(frozen=True)
class Model:
    """One listener's committee, taught."""

    catalogue: Catalogue
    committee: "Committee"
    counts: np.ndarray
    """Everyone else's blind answers about each track."""

    def predict(self, tracks: np.ndarray) -> np.ndarray:
        """(tracks, 4), NaN for a track without any view."""
        table = np.full((len(tracks), 4), np.nan)
        if (judged := self.catalogue.judged[tracks]).any():
            table[judged] = self.committee.predict_proba(tracks[judged])
        return table

    def everything(self) -> list[Prediction]:
        listed = self.catalogue.tracks
        return list(map(Prediction, listed, self.predict(np.arange(len(listed)))))


class Models:
    """Keeps what is costly for as long as the database says that it holds."""

    def __init__(self, database: Database, folder: Path) -> None:
        self._database, self._folder = database, folder
        self._lock = threading.Lock()
        self._catalogue: Catalogue | None = None
        self._prior = lru_cache(4)(self._load_prior)
        self._windows = lru_cache(1)(self._load_windows)

    @cached_property
    def checkpoints(self) -> Checkpoints:
        return Checkpoints.load(self._folder)

    def catalogue(self) -> Catalogue:
        with self._lock, self._database.read() as connection:
            if not self._catalogue or self._catalogue.revision != state.get(connection, state.REVISION):
                self._catalogue = Catalogue.load(connection, self.checkpoints)
            return self._catalogue

    def of(self, listener: int | None, history: Sequence[Answer], committee: str) -> Model:
        """The model of a listener with these answers. They are no part of their own crowd."""
        catalogue = self.catalogue()
        with self._database.read() as connection:
            crowd, design = self._prior(catalogue, listener, answers.revision(connection, without=listener))
        latest = {answer.track: QUADRANTS.index(answer.quadrant) for answer in history}
        pairs = [(catalogue.index[track], label) for track, label in latest.items()]
        tracks, classes = np.array(pairs, int).reshape(-1, 2).T
        members: Committee
        if check_committee(committee) == "paper":
            from tarab.active.paper import Paper

            members = Paper(self._windows(catalogue))
            for start in range(0, len(tracks), _PAPER_BATCH):
                members.learn(tracks[start:][:_PAPER_BATCH], classes[start:][:_PAPER_BATCH])
        else:
            from tarab.active.adaptive import Adaptive

            members = Adaptive(catalogue.pool, design)
            members.learn(tracks, classes)
        return Model(catalogue, members, crowd.counts(catalogue.pool.size))

    def _load_prior(
        self, catalogue: Catalogue, listener: int | None, _revision: object
    ) -> tuple[Crowd, Design]:
        with self._database.read() as connection:
            crowd = crowd_of(answers.crowd(connection), catalogue.index)
        crowd = crowd[crowd.raters != (listener or 0)]
        return crowd, Design.of(catalogue.pool, crowd, Settings())

    def _load_windows(self, catalogue: Catalogue) -> dict[str, "Windows"]:
        with self._database.read() as connection:
            published = crowd_of(answers.crowd(connection, published=True), catalogue.index)
            return catalogue.windows(connection, self.checkpoints, published)
