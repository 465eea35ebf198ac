"""What a listener may say about themselves."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from tarab.recommender.details import MAX_REASONS
from tarab.ui.app.language import _


def fields(known: Mapping[str, Any]) -> dict[str, Any]:
    """For inside a form."""
    birthplace = st.text_input(_("Where you were born (optional)"), known.get("birthplace", ""), 80)
    first = st.text_input(_("Your first language (optional)"), known.get("language", ""), 80)
    others = st.text_input(
        _("Your other languages, with commas (optional)"), ", ".join(known.get("other_languages", ())), 200
    )
    listed = others.translate(str.maketrans("،，、;", ",,,,")).split(",")[:MAX_REASONS]  # noqa: RUF001
    return {"birthplace": birthplace, "language": first, "other_languages": listed}
