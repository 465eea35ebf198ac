"""One listener's loop: questions, answers and recommendations."""

import itertools
import secrets
import time
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
import sqlalchemy as sa

from tarab.active import strategies
from tarab.errors import NothingToPlay, TarabError
from tarab.recommender import ranking
from tarab.recommender.emotions import QUADRANTS, parse_emotion, parse_quadrant
from tarab.recommender.models import Model, Models
from tarab.recommender.ranking import Scope
from tarab.recommender.store import answers, listeners, offers
from tarab.recommender.store.answers import BLIND, FEEDBACK, REVISED, Answer
from tarab.recommender.store.database import Database
from tarab.recommender.store.listeners import Listener
from tarab.recommender.store.offers import Offer
from tarab.recommender.track import Prediction, Question, Recommendation, Track

ROUND = 10
"""Answers between one set of recommendations and the next."""
MAX_TRACKS = 1000

P = TypeVar("P", bound=Prediction)


@dataclass(frozen=True)
class Record:
    """All that the library holds about a listener. A name that it has not met has an empty record."""

    listener: Listener | None = None
    answers: Sequence[Answer] = ()
    recommended: Sequence[Offer] = ()
    skipped: Sequence[tuple[str, float]] = ()

    @property
    def ratings(self) -> list[Answer]:
        """The answers to questions, without feedback on recommendations."""
        return [answer for answer in self.answers if answer.kind != FEEDBACK]

    @property
    def latest_offers(self) -> list[Offer]:
        return [offer for offer in self.recommended if offer.time == self.recommended[-1].time]

    @property
    def due(self) -> bool:
        """Whether a round has been completed since the last recommendations."""
        last = self.recommended[-1].time if self.recommended else -np.inf
        return len(self.ratings) // ROUND > sum(answer.time <= last for answer in self.ratings) // ROUND

    def feedback(self, offer: Offer) -> Answer | None:
        later = (a for a in reversed(self.answers) if a.track == offer.track and a.time >= offer.time)
        return next(later, None)

    @property
    def preferences(self) -> Mapping[str, Any]:
        return self.listener.preferences if self.listener else {}

    def met(self) -> list[tuple[str, float]]:
        answered = [(answer.track, answer.time) for answer in self.answers]
        return [*answered, *((offer.track, offer.time) for offer in self.recommended), *self.skipped]


def _by_quadrant(values: np.ndarray) -> dict[str, float] | None:
    return None if np.isnan(values).any() else dict(zip(QUADRANTS, values.tolist(), strict=True))


class Listening:
    """Every call reads the database, and a call that writes has committed when it returns."""

    def __init__(
        self,
        name: str,
        database: Database,
        models: Models,
        find: Callable[[str], Track],
        *,
        committee: str,
        scope: Scope,
    ) -> None:
        self._key = listeners.name_key(name)
        self.name, self.scope = name, scope
        self._database, self._models, self._find, self._committee = database, models, find, committee

    def record(self) -> Record:
        with self._database.read() as connection:
            if not (listener := listeners.find(connection, self.name)):
                return Record()
            return Record(
                listener,
                answers.of_listener(connection, listener.id),
                offers.recommended(connection, listener.id),
                offers.skipped(connection, listener.id),
            )

    def join(self, *, study: bool = False) -> str:
        """Make the listener if they are new, and return their name as it was first spelt.

        In a `study`, draw their strategy if they have none yet.
        """
        with self._database.write() as connection:
            self._id(connection)
            listener = listeners.find(connection, self.name)
            assert listener
            if study and not listener.strategy:
                listeners.update(connection, listener.id, strategy=secrets.choice(strategies.CONSENSUS))
        return listener.name

    def prefer(self, **preferences: Any) -> None:
        with self._database.write() as connection:
            before = listeners.find(connection, self.name)
            merged = {**(before.preferences if before else {}), **preferences}
            listeners.update(connection, self._id(connection), preferences=merged)

    def tracks(self) -> list[Prediction]:
        """The whole library, as this listener's model hears it."""
        return self._model(self.record()).everything()

    def predict(self, tracks: Sequence[str]) -> list[Prediction]:
        """Some tracks, by id or path, as this listener's model hears them."""
        found, model = list(map(self._find, tracks)), self._model(self.record())
        rows = np.array([model.catalogue.index[track.id] for track in found], int)
        return list(map(Prediction, found, model.predict(rows)))

    def ask(self, n: int = 1, *, strategy: str | None = None, balanced: bool = True) -> list[Question]:
        """The next questions. Until an answer or a skip, they stay the same."""
        record = self.record()
        assigned = record.listener.strategy if record.listener else None
        if assigned and strategy not in (None, assigned):
            raise TarabError(f"A study assigned {self.name} the strategy {assigned} for good; name no other.")
        name, model = strategies.check(strategy or assigned or strategies.DEFAULT), self._model(record)

        def choose(tracks: np.ndarray, tier: np.ndarray) -> list[Question]:
            questions: list[Question] = []
            for level in np.unique(np.sort(tier)[:n]):
                among = tracks[tier == level]
                _, chosen, reasons = model.committee.query(
                    among,
                    return_metrics=True,
                    strategy=name,
                    counts=model.counts[among],
                    n=n - len(questions),
                    seed=[zlib.crc32(self._key.encode())],
                    balanced=balanced,
                    answered=len(record.answers) + len(questions),
                )
                rows = chosen, model.predict(chosen), model.committee.vote_proba(chosen), reasons
                for track, chances, votes, (*table, score) in zip(*rows, strict=True):
                    seats = zip(model.committee.seats, map(_by_quadrant, votes), strict=True)
                    why = _by_quadrant(np.array(table)), float(score) if np.isfinite(score) else None
                    voted = {str(seat): vote for seat, vote in seats if vote}
                    questions.append(Question(model.catalogue.tracks[track], chances, name, *why, voted))
            return questions

        return self._offer(model, record, self.scope, n, choose)

    def answer(
        self, track: str, quadrant: str, *, emotion: str | None = None, player: str | None = None
    ) -> Answer:
        """Record an answer about a track id or a path.

        It is feedback if the track was recommended, revised if it was answered before, and otherwise blind.
        """
        found, quadrant = self._find(track).id, parse_quadrant(quadrant)
        emotion = parse_emotion(emotion) if emotion else None
        with self._database.write() as connection:
            listener = self._id(connection)
            history = answers.of_listener(connection, listener)
            if any(offer.track == found for offer in offers.recommended(connection, listener)):
                kind = FEEDBACK
            else:
                kind = REVISED if any(earlier.track == found for earlier in history) else BLIND
            now = max(time.time(), history[-1].time if history else 0)  # the latest even if a clock was wrong
            answer = Answer(listener, found, quadrant, kind, now, emotion, player)
            answers.add(connection, [answer])
        return answer

    def undo(self) -> Answer | None:
        """Take back the latest answer, and return it."""
        with self._database.write() as connection:
            listener = listeners.find(connection, self.name)
            if not listener or not (history := answers.of_listener(connection, listener.id)):
                return None
            answers.remove(connection, history[-1])
        return history[-1]

    def skip(self, track: str, *, unplayable: bool = False) -> None:
        """Move on without an answer."""
        found = self._find(track).id
        with self._database.write() as connection:
            offers.skip(connection, self._id(connection), found, unplayable=unplayable)

    def recommend(
        self, n: int | None = None, *, region: str | None = None, quadrant: str | None = None
    ) -> list[Recommendation]:
        """`n` tracks, dealt to the quadrants in turn or all for one; by default one a quadrant."""
        classes = [QUADRANTS.index(parse_quadrant(quadrant))] if quadrant else range(4)
        n, record = len(classes) if n is None else n, self.record()
        model = self._model(record)
        scope = replace(self.scope, region=model.catalogue.region(region)) if region else self.scope

        def choose(tracks: np.ndarray, tier: np.ndarray) -> list[Recommendation]:
            chances = model.predict(tracks)
            best = ranking.best_for(list(itertools.islice(itertools.cycle(classes), n)), chances, tier)
            return [
                Recommendation(model.catalogue.tracks[tracks[row]], chances[row], QUADRANTS[q])
                for row, q in best
            ]

        picks = self._offer(model, record, scope, n, choose)
        with self._database.write() as connection:
            offers.recommend(
                connection, self._id(connection), ((p.track.id, p.wanted) for p in picks), scope.region
            )
        return picks

    def _id(self, connection: sa.Connection) -> int:
        return listeners.ensure(connection, [self.name])[self.name]

    def _model(self, record: Record) -> Model:
        return self._models.of(
            record.listener.id if record.listener else None, record.answers, self._committee
        )

    def _offer(
        self,
        model: Model,
        record: Record,
        scope: Scope,
        n: int,
        choose: Callable[[np.ndarray, np.ndarray], list[P]],
    ) -> list[P]:
        """What `choose` picks among the tracks that can be played. Files are looked for once one is gone."""
        if not 1 <= n <= MAX_TRACKS:
            raise TarabError(f"{n} tracks were asked for; ask for 1 to {MAX_TRACKS:,}.")
        listed, tier = model.catalogue.tracks, ranking.tiers(model.catalogue, record.met())
        tracks = np.flatnonzero(model.catalogue.judged & np.array([scope.holds(t) for t in listed], bool))
        picks = choose(tracks, tier[tracks]) if len(tracks) else []
        if not all(scope.plays(pick.track) for pick in picks):
            tracks = tracks[[scope.plays(listed[track]) for track in tracks]]
            picks = choose(tracks, tier[tracks]) if len(tracks) else []
        if not picks:
            raise NothingToPlay(
                "None of this music can be played now; connect its drive or the network, or run `tarab add`."
                if listed
                else "The library is empty; add music with `tarab add FOLDER`, `trompa` or `practice`."
            )
        return picks
