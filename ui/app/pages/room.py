"""The second screen: how the room has heard each track."""

import streamlit as st

from tarab.ui.app.host import Host
from tarab.ui.app.language import _
from tarab.ui.app.parts import text


@st.fragment(run_every=2)
def show(host: Host) -> None:
    st.header(_("How the room hears it"))
    if not (heard := host.room.heard()):
        st.info(_("Nobody has listened yet. Be the first!"))
        return
    tracks = host.library.find(heard)
    # One answer alone would be the last visitor's.
    waiting = f"<small>{_('One answer so far. The next one reveals both.')}</small>"
    cells = (
        f"<div>{text.track(track)}{text.bar(heard[key]) if sum(heard[key]) > 1 else waiting}</div>"
        for key, track in tracks.items()
    )
    st.markdown(_("Answers so far: {count}", count=sum(map(sum, heard.values()))))
    st.html(f'<div class="room">{"".join(cells)}</div>')
