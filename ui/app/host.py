"""What all visitors share: the library, the work behind the pages, and how the app was started."""

import importlib
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from tarab.recommender.jobs import Jobs
from tarab.recommender.library import Library
from tarab.recommender.spotify import Connection, SignIns
from tarab.recommender.track import PRACTICE

ADDRESS = "127.0.0.1"
TROMPA = "trompa"
TITLES = {TROMPA: "The TROMPA-MER catalogue", PRACTICE: "The practice set", "starter": "The starter set"}


@dataclass(frozen=True)
class Host:
    library: Library
    folder: Path | None = None
    committee: str = "adaptive"
    study: bool = False
    connect: Callable[[str, str], Connection] = Connection
    """Makes a visitor's connection to Spotify from a client id and a redirect address."""
    jobs: Jobs = field(default_factory=Jobs)
    sign_ins: SignIns = field(default_factory=SignIns)

    def add(self, target: str, region: str | None = None) -> None:
        title = TITLES.get(target, target)
        self.jobs.start(title, lambda progress: self.library.add(target, region=region, progress=progress))

    def start(self) -> None:
        """Fetch whatever a first listener would miss."""
        sources = self.library.sources()
        if self.folder:
            self.add(str(self.folder.absolute()))
        elif sources <= {TROMPA, PRACTICE}:
            self.add(PRACTICE)
        if TROMPA not in sources and not self.library.config.offline:
            self.add(TROMPA)
        self.jobs.start("Your library", self.library.refresh)
        # modAL takes seconds to load, and a listener takes as long to type their name.
        threading.Thread(target=importlib.import_module, args=["tarab.active.adaptive"], daemon=True).start()
