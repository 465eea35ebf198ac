"""Saying how an excerpt sounds: a quadrant, then a word, or the full form."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from tarab.recommender import details
from tarab.recommender.emotions import EMOTIONS
from tarab.ui.app import words
from tarab.ui.app.language import N_, _
from tarab.ui.app.parts import text

Submit = Callable[..., None]
"""Takes the quadrant, and the rest of the answer by name."""

_STANCES = N_("Do you like it?"), N_("Did you know it before?"), N_("Do you understand the lyrics?")
_WHY = N_("Why that much energy?"), N_("Why positive or negative?"), N_("Why that word?")


def tiles(key: str, choose: Callable[[str], None], *, shortcuts: bool = False, hints: bool = True) -> None:
    with st.container(key=f"tiles-{key}"):
        for number, quadrant in enumerate(words.ON_THE_MAP, 1):
            st.button(
                f"**{words.feel(quadrant)}**" + (f" *{words.emotions_of(quadrant)}*" if hints else ""),
                f"tile-{quadrant}-{key}",
                on_click=choose,
                args=(quadrant,),
                width="stretch",
                wrap=True,
                shortcut=str(number) if shortcuts else None,
            )


def _quick(key: str, quadrant: str, submit: Submit) -> None:
    st.markdown(_("Which word fits best?"))
    with st.container(horizontal=True):
        for number, word in enumerate((*EMOTIONS[quadrant], None), 1):
            st.button(
                words.emotion(word) if word else _("None of these"),
                f"{word} {key}",
                type="primary" if word else "secondary",
                on_click=submit,
                args=(quadrant,),
                kwargs={"emotion": word},
                shortcut=str(number if word else 0),
            )


def _full(key: str, quadrant: str, submit: Submit) -> None:
    # One alphabetical list, so that nothing hints at which reasons are perceived and which induced.
    codes = {_(label): code for code, label in words.REASONS.items()}
    emotions, answers = {w: words.emotion(w) for w in EMOTIONS[quadrant]}, {True: _("Yes"), False: _("No")}

    def send() -> None:
        given: dict[str, Any] = {
            n: st.session_state[f"{n} {key}"] for n in ("word", "emotion", *details.STANCES)
        }
        for name in details.REASONS:
            given[name] = [
                codes.get(one, one[: details.MAX_TEXT]) for one in st.session_state[f"{name} {key}"]
            ]
        submit(quadrant, **given)

    with st.form(f"full {key}", border=False, enter_to_submit=False):
        st.text_input(_("One word for its emotion, in your own language"), max_chars=60, key=f"word {key}")
        st.radio(
            _("Which word fits best?"),
            emotions,
            None,
            emotions.__getitem__,
            f"emotion {key}",
            horizontal=True,
        )
        for name, label in zip(details.REASONS, _WHY, strict=True):
            st.multiselect(
                _(label),
                sorted(codes),
                key=f"{name} {key}",
                placeholder=_("Choose reasons, or type your own"),
                accept_new_options=True,
                max_selections=details.MAX_REASONS,
                select_all=False,
            )
        for column, name, label in zip(st.columns(3), details.STANCES, _STANCES, strict=True):
            column.radio(_(label), answers, None, answers.__getitem__, f"{name} {key}", horizontal=True)
        st.form_submit_button(_("Save my answer"), type="primary", on_click=send)


def form(key: str, submit: Submit, *, full: bool) -> str | None:
    """Returns the quadrant, once it has been tapped."""
    chosen, quadrant = st.session_state.get("chosen", (None, None))
    if chosen != key:
        tiles(key, lambda quadrant: st.session_state.update(chosen=(key, quadrant)), shortcuts=True)
        return None
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.html(text.feel(quadrant), width="stretch")
            st.button(
                _("Change"),
                f"change {key}",
                on_click=st.session_state.pop,
                args=("chosen", None),
                type="tertiary",
            )
        (_full if full else _quick)(key, quadrant, submit)
    return quadrant
