"""Around every page: who is listening, their settings, and the way between pages."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from tarab.errors import TarabError
from tarab.recommender.record import ROUND
from tarab.recommender.store.listeners import MAX_NAME, RESEARCH
from tarab.ui.app import compare, for_you, library, listen, network, text, work
from tarab.ui.app.host import Host
from tarab.ui.app.visit import EVERYTHING, OWN, PROBLEM, QUESTION, Visit, attempt, collections

_NAME = "listener"
_CHOICES = {
    "embeds": "Allow players from Spotify and Muziekweb",
    "blind": "Hide titles while I rate",
    RESEARCH: "My answers may be used in research, without my name",
}


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except TarabError as error:
        st.warning(text.plain(str(error)))


def _join(host: Host, name: str) -> None:
    st.session_state[_NAME] = host.library.listener(name).join()


def _leave() -> None:
    st.session_state.clear()
    st.query_params.clear()


def _welcome(host: Host) -> None:
    st.title("Tarab")
    st.markdown(
        f"Say how {ROUND} short excerpts sound to you, and get music that feels the way *you* hear it."
    )
    with st.form("join", border=False):
        name = st.text_input("Your name or nickname", max_chars=MAX_NAME)
        st.caption("Your answers stay on this computer. Give the same name next time to go on.")
        if st.form_submit_button("Start listening", type="primary"):
            _join(host, name)
            st.rerun()


def _settings(host: Host, name: str) -> Visit:
    st.text(f"Listening as {name}")
    parts, key = collections(host), "collection"
    if st.session_state.get(key) not in parts:
        st.session_state[key] = OWN if host.folder else EVERYTHING
    chosen = st.radio("Music", list(parts), key=key, on_change=st.session_state.pop, args=(QUESTION, None))
    visit = Visit.of(host, name, parts[chosen], not host.library.config.offline and network.online())
    for choice, label in _CHOICES.items():
        value = bool(visit.record.preferences.get(choice))
        st.checkbox(label, value, f"{choice} {value}", on_change=visit.prefer, args=(choice, not value))
    st.button("Change listener", on_click=_leave)
    return visit


def _listening(host: Host, page: st.Page, first: st.Page, second: st.Page) -> None:
    if _NAME not in st.session_state and (named := st.query_params.get(_NAME)):
        attempt(_join, host, named)
    if not (name := st.session_state.get(_NAME)):
        _welcome(host)
        return
    st.query_params[_NAME] = name  # so that a reload keeps the listener
    with st.sidebar:
        visit = _settings(host, name)
    if visit.record.due:
        visit.loop.recommend()
        st.switch_page(second)
    if page is first:
        listen.show(visit)
    else:
        for_you.show(visit, first)


def show(host: Host) -> None:
    st.set_page_config("Tarab", "🎶")

    def listening() -> None:
        _listening(host, page, first, second)

    first = st.Page(listening, title="Listen", default=True)
    second = st.Page(listening, title="For you", url_path="for-you")
    others = [
        st.Page(lambda: library.show(host), title="Library", url_path="library"),
        st.Page(lambda: compare.show(host), title="Compare", url_path="compare"),
    ]
    page = st.navigation([first, second, *others], position="top")
    with st.container():  # always there, so that a message never moves the player, which would restart it
        if problem := st.session_state.pop(PROBLEM, None):
            st.warning(text.plain(problem))
    with st.container(), _explained():
        page.run()
    work.status(host.jobs)
