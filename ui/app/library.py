"""The Library page: what is here, adding more, and what failed."""

from collections import Counter

import streamlit as st

from tarab.recommender.adding import Outcome
from tarab.recommender.track import PRACTICE
from tarab.text import path_text
from tarab.ui.app.host import TROMPA, Host
from tarab.ui.app.text import plain

_SETS = {
    "starter": (
        "Download the starter set",
        "Two dozen openly licensed tracks a region, which then play offline.",
    ),
    TROMPA: ("Download TROMPA-MER", "1,158 tracks that play through Spotify and Muziekweb."),
    PRACTICE: ("Make the practice set", "60 short synthetic pieces, with no network."),
}


def _add(host: Host) -> None:
    st.subheader("Add music")
    with st.form("add", border=False):
        target = st.text_input("A folder, a playlist, or an Internet Archive or Wikimedia Commons address")
        region = st.text_input("Its region, if you know it", max_chars=60)
        if st.form_submit_button("Add", type="primary") and target.strip():
            host.add(target.strip().strip('"'), region.strip() or None)
    for name, (label, about) in _SETS.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(label, on_click=host.add, args=(name,))
            st.caption(about)


def show(host: Host) -> None:
    st.header("Library")
    counts = Counter((track.source, track.region or "") for track in host.library.models.catalogue().tracks)
    if counts:
        rows = [
            {"Source": source, "Region": region, "Tracks": n}
            for (source, region), n in sorted(counts.items())
        ]
        st.dataframe(rows, hide_index=True)
    else:
        st.info("There is no music here yet.")
    _add(host)
    failures = {path_text(file.path): file.failure for file in host.library.failures()}
    for job in host.jobs.all():
        failures |= {path_text(failure.path): failure.reason for failure in list(job.progress.failures)}
        if isinstance(job.result, Outcome):
            st.caption(plain(f"{job.title}: {job.result}"))
    if failures:
        st.subheader(f"Could not be added ({len(failures):,})")
        st.dataframe([{"Why": why, "File": path} for path, why in failures.items()], hide_index=True)
