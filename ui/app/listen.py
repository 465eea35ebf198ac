"""The Listen page: one excerpt, and three taps to say how it sounds."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from tarab.errors import NothingToPlay
from tarab.recommender.emotions import EMOTIONS, quadrant_of
from tarab.recommender.record import ROUND
from tarab.recommender.track import Track
from tarab.ui.app.player import play
from tarab.ui.app.visit import PROBLEM, QUESTION, Visit, attempt

_TURN = "turn"  # counts the questions shown, so each has widgets of its own and a second click finds none


def _next(visit: Visit) -> Track | None:
    """None while better music is on its way than what is here: none at all, or only what was met."""
    busy = visit.host.jobs.busy  # read first: a job may end while the question is chosen
    try:
        track = visit.loop.ask()[0].track
    except NothingToPlay:
        if not busy:
            raise
        return None
    return None if busy and track.id in dict(visit.record.met()) else track


def _current(visit: Visit) -> Track | None:
    """The question stays while music is being added, though a better one may have arrived."""
    if QUESTION in st.session_state:
        track = visit.host.library.track(st.session_state[QUESTION])
        if visit.loop.scope.holds(track):
            return track
    if found := _next(visit):
        _show(found.id)
    return found


def _show(track: str) -> None:
    st.session_state[QUESTION] = track
    st.session_state[_TURN] = st.session_state.get(_TURN, 0) + 1


def _move_on(action: Callable[..., object], *arguments: Any, **options: Any) -> None:
    attempt(action, *arguments, **options)
    if PROBLEM not in st.session_state:
        st.session_state.pop(QUESTION, None)


def _undo(visit: Visit) -> None:
    if undone := visit.loop.undo():
        _show(undone.track)


@st.fragment(run_every=1)
def _wait(visit: Visit) -> None:
    st.info("The next excerpt is being prepared. This page goes on by itself.")
    if not visit.host.jobs.busy or _current(visit):
        st.rerun()


def _form(visit: Visit, track: Track, player: str, key: str) -> None:
    energy = st.segmented_control("How much energy does it have?", ["Calm", "Energetic"], key=f"energy {key}")
    mood = st.segmented_control("What is its mood?", ["Negative", "Positive"], key=f"mood {key}")
    if not (energy and mood):
        return
    quadrant = quadrant_of(energy == "Energetic", mood == "Positive")
    st.markdown("Which word fits best?")
    with st.container(horizontal=True):
        for word in (*EMOTIONS[quadrant], None):
            st.button(
                word.capitalize() if word else "None of these",
                f"{word} {key}",
                type="primary" if word else "secondary",
                on_click=_move_on,
                args=(visit.loop.answer, track.id, quadrant),
                kwargs={"emotion": word, "player": player},
            )


def show(visit: Visit) -> None:
    st.header("How does this sound to you?")
    if not (track := _current(visit)):
        _wait(visit)
        return
    done, key = len(visit.record.ratings) % ROUND, str(st.session_state[_TURN])
    st.progress(done / ROUND, f"Excerpt {done + 1} of {ROUND}")
    with st.container(border=True):
        player = play(visit, track, key, autoplay=True, blind=bool(visit.record.preferences.get("blind")))
    if player:
        st.caption("Say what the music expresses, whether or not you like it. There is no wrong answer.")
        _form(visit, track, player, key)
    st.divider()
    with st.container(horizontal=True):
        skip = visit.loop.skip, track.id
        st.button("Skip", f"skip {key}", on_click=_move_on, args=skip)
        st.button("It won’t play", f"mute {key}", on_click=_move_on, args=skip, kwargs={"unplayable": True})
        none = not visit.record.answers
        st.button("Undo last answer", f"undo {key}", disabled=none, on_click=attempt, args=(_undo, visit))
