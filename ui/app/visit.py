"""One listener at one browser, for one run of a page."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import streamlit as st

from tarab.errors import TarabError
from tarab.recommender import players
from tarab.recommender.catalogue import Scope
from tarab.recommender.listening import Listening
from tarab.recommender.record import Record
from tarab.recommender.track import PRACTICE
from tarab.ui.app.host import Host

QUESTION, PROBLEM = "question", "problem"
"""Keys of the session's state: the id of the track being asked about, and what last went wrong."""

EVERYTHING, OWN = "All music", "My own music"
_OWN_SOURCES = frozenset({"folder", "playlist"})


def collections(host: Host) -> dict[str, Collection[str] | None]:
    """What a listener can choose to hear, with the sources of each."""
    sources = host.library.sources() | (_OWN_SOURCES if host.folder else set())
    parts = {
        OWN: sources & _OWN_SOURCES,
        "Catalogues and archives": sources - _OWN_SOURCES - {PRACTICE},
        "Practice set (synthetic)": sources & {PRACTICE},
    }
    return {EVERYTHING: None, **{name: part for name, part in parts.items() if part}}


def attempt(action: Callable[..., object], *arguments: Any, **options: Any) -> None:
    """For callbacks, which can't draw: a failure is shown at the top of the next run."""
    try:
        action(*arguments, **options)
    except TarabError as error:
        st.session_state[PROBLEM] = str(error)


@dataclass(frozen=True)
class Visit:
    host: Host
    loop: Listening
    record: Record
    online: bool

    @classmethod
    def of(cls, host: Host, name: str, sources: Collection[str] | None, online: bool) -> "Visit":
        record = host.library.listener(name).record()
        allowed = online and record.preferences.get("embeds") is not False
        scope = Scope(
            sources=frozenset(sources) if sources else None, players=players.installed() if allowed else ()
        )
        return cls(host, host.library.listener(name, committee=host.committee, scope=scope), record, online)

    def prefer(self, name: str, value: object) -> None:
        attempt(self.loop.prefer, **{name: value})
