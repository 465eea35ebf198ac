"""Choosing where music is from."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from tarab.ui.app import language, words
from tarab.ui.app.language import _
from tarab.ui.app.parts import text
from tarab.ui.app.visit import Visit


def regions(visit: Visit, current: str | None, choose: Callable[[str | None], None]) -> None:
    """Offers those with music that can be played, if there are any."""
    catalogue, scope = visit.library.models.catalogue(), visit.loop.scope
    playing = [name for name in catalogue.regions if len(catalogue.within(replace(scope, region=name)))]
    labels = {"": _("Anywhere"), **{name: text.plain(words.region(name)) for name in playing}}
    key = f"region {current} {language.current()}"
    if playing:
        st.pills(
            _("Music from"),
            labels,
            default=current if current in labels else "",
            required=True,
            format_func=labels.__getitem__,
            key=key,
            on_change=lambda: choose(st.session_state.pop(key) or None),
            wrap=True,
        )
