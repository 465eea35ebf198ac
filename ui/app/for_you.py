"""The For you page: a recommendation for each quadrant, and whether the listener agrees."""

import streamlit as st

from tarab.recommender.emotions import EMOTIONS
from tarab.recommender.playlists import WRITERS
from tarab.recommender.record import ROUND
from tarab.recommender.store.offers import Offer
from tarab.recommender.track import Prediction
from tarab.ui.app import spotify, text
from tarab.ui.app.player import play
from tarab.ui.app.visit import Visit, attempt

_ANYWHERE = "Anywhere"


def _feedback(visit: Visit, offer: Offer, player: str, key: str) -> None:
    def answer(label: str, quadrant: str) -> None:
        arguments = visit.loop.answer, offer.track, quadrant
        st.button(label, f"{label} {key}", on_click=attempt, args=arguments, kwargs={"player": player})

    if given := visit.record.feedback(offer):
        agreed = given.quadrant == offer.quadrant
        st.success("You agreed." if agreed else f"Noted: to you it is {text.FEELS[given.quadrant].lower()}.")
    elif st.session_state.get(disagreed := f"disagreed {key}"):
        st.markdown("How does it sound to you?")
        for quadrant, label in text.FEELS.items():
            answer(label, quadrant)
    else:
        with st.container(horizontal=True):
            answer("Agree", offer.quadrant)
            st.button("Disagree", f"no {key}", on_click=st.session_state.update, args=({disagreed: True},))


def _card(visit: Visit, offer: Offer, heard: Prediction) -> None:
    key = f"{offer.quadrant} {offer.track} {offer.time}"
    text.quadrant_label(offer.quadrant)
    doubtful = heard.quadrant != offer.quadrant and not visit.record.feedback(offer)
    st.caption("The nearest that is left" if doubtful else ", ".join(EMOTIONS[offer.quadrant]).capitalize())
    if player := play(visit, heard.track, key):
        _feedback(visit, offer, player, key)


def _regions(visit: Visit, current: str | None) -> None:
    tracks = visit.host.library.models.catalogue().tracks
    regions = sorted({track.region for track in tracks if track.region and visit.loop.scope.holds(track)})
    if regions:
        key = f"region {current}"

        def choose() -> None:
            chosen = st.session_state.pop(key)
            attempt(visit.loop.recommend, region=None if chosen == _ANYWHERE else chosen)

        default = current if current in regions else _ANYWHERE
        options = [_ANYWHERE, *regions]
        st.pills(
            "From", options, default=default, required=True, format_func=text.plain, key=key, on_change=choose
        )


def show(visit: Visit, listen: st.Page) -> None:
    st.header("Music for you")
    if not (offers := visit.record.latest_offers):
        st.info(
            f"Rate {ROUND - len(visit.record.ratings) % ROUND} more, and your recommendations appear here."
        )
        st.page_link(listen, label="Go on listening", icon=":material/headphones:")
        return
    region, heard = offers[0].region, visit.loop.predict([offer.track for offer in offers])
    _regions(visit, region)
    for first in range(0, len(offers), 2):
        for column, offer, one in zip(st.columns(2), offers[first:], heard[first:], strict=False):
            with column.container(border=True, height="stretch"):
                _card(visit, offer, one)
    tracks = [one.track for one in heard]
    with st.container(horizontal=True):
        if st.button("Rate more excerpts", type="primary"):
            st.switch_page(listen)
        st.button("Four more", on_click=attempt, args=(visit.loop.recommend,), kwargs={"region": region})
        with st.popover("Download as a playlist"):
            for suffix, writer in WRITERS.items():
                st.download_button(suffix[1:].upper(), writer(tracks), f"tarab{suffix}", on_click="ignore")
    spotify.panel(visit, tracks)
