"""Perceived against induced emotion, for the guide and for studies."""

import streamlit as st

from tarab.ui.app.language import _


def perceived_or_induced() -> None:
    st.subheader(_("What the music expresses, and what you feel"))
    st.markdown(
        _(
            "A lullaby can sound peaceful and still make you sad, because of who once sang it to you. The peace is "
            "the *perceived* emotion: what you recognise in the music. The sadness is the *induced* emotion: what "
            "happens in you. Tarab asks for the perceived one. People differ even there, and that is what it learns."
        )
    )
