"""Words for the quadrants, and text from outside kept as text."""

import re
from html import escape

import streamlit as st

from tarab.recommender.track import Track
from tarab.text import path_text

FEELS = {
    "Q1": "Energetic and positive",
    "Q2": "Energetic and negative",
    "Q3": "Calm and negative",
    "Q4": "Calm and positive",
}
_COLOURS = {"Q1": "#E69F00", "Q2": "#D55E00", "Q3": "#0072B2", "Q4": "#009E73"}


def plain(text: str) -> str:
    """Markdown that shows `text` as it is. The word joiner keeps links and emoji from being found in it."""
    return re.sub(
        r"[!-/:-@\[-`{-~]", lambda mark: f"\\{mark[0]}" + "\u2060" * (mark[0] in ":@."), path_text(text)
    )


def quadrant_label(quadrant: str) -> None:
    dot = f'<span style="color:{_COLOURS[quadrant]}" aria-hidden="true">●</span>'
    st.html(f'<div style="font-size:1.15rem;font-weight:600">{dot} {FEELS[quadrant]}</div>')


def track_label(track: Track) -> None:
    about = " · ".join(str(part) for part in (track.artist, track.region, track.year) if part)
    st.html(f'<div class="track"><strong dir="auto">{escape(track.title)}</strong><br>{escape(about)}</div>')


def credit(track: Track) -> None:
    if words := ", ".join(filter(None, (track.credit, track.licence))):
        safe = track.link and track.link.startswith(("https://", "http://"))
        link = (
            f' <a href="{escape(track.link or "")}" target="_blank" rel="noreferrer">Source</a>'
            if safe
            else ""
        )
        st.html(f'<small class="credit">{escape(words)}.{link}</small>')
