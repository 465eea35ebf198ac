"""The Compare page: `tarab compare` in the browser."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import streamlit as st

from tarab.recommender.checkpoints import AUDIO_VIEWS
from tarab.recommender.config import Config
from tarab.recommender.descriptors import VIEW
from tarab.recommender.jobs import Jobs
from tarab.recommender.progress import Progress
from tarab.recommender.tables import csv_bytes
from tarab.ui.app import work
from tarab.ui.app.host import Host
from tarab.ui.app.text import plain

if TYPE_CHECKING:
    from tarab.research.report import Report

_JOB = "The comparison"
_Choice = tuple[str, str, float | None, float | None]


def _fields(label: str, key: str) -> _Choice:
    about = "The path of a CSV or XLSX file of labels, or emomusic, trompa, survey or library."
    name = st.text_input(label, placeholder="labels.csv, emomusic, trompa, survey or library", help=about)
    folder, low, high = st.columns([2, 1, 1])
    return (
        name.strip().strip('"'),
        folder.text_input("Its folder, for a named dataset", key=f"folder {key}").strip().strip('"'),
        low.number_input("Lowest rating", value=None, key=f"low {key}"),
        high.number_input("Highest rating", value=None, key=f"high {key}"),
    )


def _run(
    choices: Sequence[_Choice], views: Sequence[str], config: Config, progress: Progress
) -> tuple["Report", dict[str, bytes]]:
    from tarab.research.comparison import compare
    from tarab.research.datasets import load_dataset

    first, *others = (
        load_dataset(
            name, origin=folder, scale=None if low is None or high is None else (low, high), config=config
        )
        for name, folder, low, high in choices
        if name
    )
    report = compare(first, views=views, test_on=next(iter(others), None), config=config, progress=progress)
    return report, report.files()


def _results(report: "Report", files: dict[str, bytes]) -> None:
    st.subheader(plain(report.title))
    st.download_button("Download the report", files["report.html"], "report.html", on_click="ignore")
    for section in report.sections:
        st.markdown(f"**{plain(section.title)}**")
        st.caption(plain(section.method))
        if figure := files.get(f"{section.name}.svg"):
            st.image(figure.decode(), width="stretch")
        with st.expander("Table", expanded=not figure):
            st.dataframe(section.table.round(3), hide_index=True)
            data = csv_bytes(list(section.table), section.rows())
            st.download_button("CSV", data, f"{section.name}.csv", key=section.name, on_click="ignore")


def show(host: Host) -> None:
    st.header("Compare features")
    st.markdown("Handcrafted against learned features, on the same folds and with the same tuning.")
    jobs: Jobs = st.session_state.setdefault("studies", Jobs())
    with st.form("compare"):
        choices = [_fields("Dataset", "train")]
        views = st.multiselect(
            "Views",
            [*AUDIO_VIEWS, VIEW],
            placeholder="Those that the dataset has",
            accept_new_options=True,
            help="You can also type musicnn:WHEEL, hf:MODEL@LAYER or file:PATH.",
        )
        with st.expander("Also test on another dataset"):
            choices.append(_fields("Test set", "test"))
        if st.form_submit_button("Compare", type="primary"):
            if choices[0][0]:
                jobs.start(_JOB, lambda progress: _run(choices, views, host.library.config, progress))
            else:
                st.warning("Name a dataset first.")
    if not (job := jobs.get(_JOB)):
        return
    if job.running:
        work.status(jobs)
    elif isinstance(job.result, tuple):
        _results(*job.result)
    else:
        st.warning(plain(job.error or ""))
