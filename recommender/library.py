"""A library of music, listeners and answers: the door to everything in this package."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from tarab.errors import AudioError, TarabError
from tarab.recommender import adding, players, sources
from tarab.recommender.adding import Outcome
from tarab.recommender.config import Config
from tarab.recommender.listening import Listening
from tarab.recommender.models import Models
from tarab.recommender.progress import Progress
from tarab.recommender.ranking import Scope
from tarab.recommender.regions import parse_region
from tarab.recommender.scan import scan
from tarab.recommender.store import analyses, listeners, tracks
from tarab.recommender.store.database import Database
from tarab.recommender.track import Prediction, Track
from tarab.text import path_text

StrPath = str | os.PathLike[str]


class Library:
    """The library in `home`, or where the environment says. It is made on first use. Threads may share it."""

    def __init__(self, home: StrPath | Config | None = None) -> None:
        if isinstance(home, Config):
            self.config = home
        elif home is None:
            self.config = Config.from_environment()
        else:
            self.config = replace(
                Config.from_environment(), home=Path(home).expanduser().absolute(), database_url=None
            )
        url = self.config.database_url
        self.database = Database(url) if url else Database.at(self.config.home / "library.sqlite")
        self.models = Models(self.database, self.config.checkpoints)

    def add(
        self,
        target: StrPath,
        *,
        origin: StrPath | None = None,
        audio: StrPath | None = None,
        region: str | None = None,
        limit: int | None = None,
        progress: Progress | None = None,
    ) -> Outcome:
        """Add a folder, a file, a playlist, an archive's address, or `trompa`, `starter` or `practice`."""
        folders = (Path(folder).expanduser() if folder else None for folder in (origin, audio))
        request = sources.Request(
            os.fspath(target), self.config, parse_region(region) if region else None, limit, *folders
        )
        source = sources.find_source(request.target)
        return adding.add(
            self.database, source, request, self.models.checkpoints.extractors, progress or Progress()
        )

    def refresh(self, progress: Progress | None = None) -> None:
        """Analyse again the files whose features are of an earlier version."""
        extractors = self.models.checkpoints.extractors
        with self.database.read() as connection:
            paths = [path for path in analyses.outdated(connection, extractors) if path.exists()]
        if paths:
            list(scan(self.database, paths, extractors, progress or Progress()))

    def tracks(self, *, committee: str = "adaptive") -> list[Prediction]:
        """Every track, as the general model hears it: by its views and the crowd."""
        return self.models.of(None, [], committee).everything()

    def track(self, reference: StrPath) -> Track:
        """The track with this id, or with the audio of this file."""
        return self.find([os.fspath(reference)], required=True)[os.fspath(reference)]

    def find(
        self, references: Iterable[str], *, beside: Path = Path(), required: bool = False
    ) -> dict[str, Track]:
        """The tracks for ids in any letter case, and for paths, which may be relative to `beside`."""
        catalogue, found = self.models.catalogue(), {}
        for reference in references:
            known = (catalogue.index.get(text) for text in (reference, reference.upper(), reference.lower()))
            number = next((number for number in known if number is not None), None)
            if number is None:
                number = catalogue.by_content.get(self._content(beside / os.path.expanduser(reference)))  # noqa: PTH111
            if number is not None:
                found[reference] = catalogue.tracks[number]
            elif required:
                problem = f"No track in the library has the id or path {path_text(reference)!r}"
                raise TarabError(f"{problem}; `tarab tracks` lists them, and `tarab add` adds one.")
        return found

    def _content(self, path: Path) -> str | None:
        from tarab.features.decode import open_file

        try:
            with open_file(path) as recording:
                return recording.identity()
        except (AudioError, ValueError):
            return None

    def excerpt(self, track: Track) -> bytes:
        """The very stretch of its file that was analysed, as FLAC."""
        from tarab.features.excerpt import playable

        if not track.path or not track.content:
            raise AudioError("it has no file")
        with self.database.read() as connection:
            span = analyses.spans(connection, track.content)[track.content]
        return playable(track.path, span)

    def listener(self, name: str, *, committee: str = "adaptive", scope: Scope | None = None) -> Listening:
        """A listener's loop. A new name is a listener with no answers, who is stored at their first."""
        scope = scope or Scope(players=() if self.config.offline else players.installed())
        return Listening(name, self.database, self.models, self.track, committee=committee, scope=scope)

    def listeners(self) -> list[str]:
        """This library's own. A dataset's participants are only its crowd."""
        with self.database.read() as connection:
            return [listener.name for listener in listeners.local(connection)]

    def sources(self) -> set[str]:
        with self.database.read() as connection:
            return tracks.sources(connection)

    def failures(self) -> list[analyses.File]:
        """The files that could not be analysed when they were last scanned."""
        with self.database.read() as connection:
            return analyses.failures(connection)
