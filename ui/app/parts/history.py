"""A listener's answers, to look at, change or take back."""

import streamlit as st

from tarab.recommender.store.answers import Answer
from tarab.recommender.track import Track
from tarab.ui.app import language, words
from tarab.ui.app.language import _
from tarab.ui.app.parts import text
from tarab.ui.app.session import attempt
from tarab.ui.app.visit import Visit

_PAGE = 10


def _row(visit: Visit, answer: Answer, track: Track) -> None:
    def change() -> None:
        attempt(visit.loop.answer, track.id, st.session_state[key], edited=True)

    key, labels = (
        f"history {track.id} {answer.time} {language.current()}",
        {q: words.feel(q) for q in words.ON_THE_MAP},
    )
    word = next(
        (a.details["word"] for a in visit.record.answers if a.track == track.id and "word" in a.details), ""
    )
    liked = {1: _("Liked"), -1: _("Disliked")}.get(visit.record.likes.get(track.id, 0))
    said = " · ".join(
        filter(None, (answer.emotion and words.emotion(answer.emotion), word and text.typed(word), liked))
    )
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.html(f"{text.track(track)}{said}", width="stretch")
        controls = st.container(horizontal=True, vertical_alignment="center", width="content")
        controls.selectbox(
            _("How does it sound to you?"),
            labels,
            words.ON_THE_MAP.index(answer.quadrant),
            labels.__getitem__,
            key,
            on_change=change,
            label_visibility="collapsed",
            filter_mode=None,
            width=215,
        )
        controls.button(
            _("Delete"),
            f"delete {key}",
            type="tertiary",
            on_click=attempt,
            args=(visit.loop.withdraw, track.id),
        )


def show(visit: Visit) -> None:
    if not (answers := sorted(visit.record.latest.values(), key=lambda answer: -answer.time)):
        st.caption(_("Your answers appear here, and you can change them."))
        return
    pages = -(-len(answers) // _PAGE)
    page = st.number_input(_("Page"), 1, pages, width=150) if pages > 1 else 1
    shown = answers[(page - 1) * _PAGE :][:_PAGE]
    tracks = visit.library.find(answer.track for answer in shown)
    for answer in shown:
        _row(visit, answer, tracks[answer.track])
