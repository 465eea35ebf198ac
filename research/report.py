"""What a study found: tables and figures, written as CSV, SVG and one self-contained HTML page."""

import base64
import io
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from tarab.files import write_file
from tarab.recommender.tables import write_table
from tarab.research.study import Study

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PAGE = "report.html"
_PACKAGES = ("tarab", "numpy", "scipy", "scikit-learn", "torch", "opensmile", "modAL-python", "statsmodels")
_STYLE: Any = {
    "text.parse_math": False,
    "svg.hashsalt": "tarab",
    "axes.spines.top": False,
    "axes.spines.right": False,
}


@dataclass(frozen=True)
class Section:
    """`name` names its files, and its key in `--json`."""

    name: str
    title: str
    method: str
    table: pd.DataFrame
    draw: Callable[["Figure", pd.DataFrame], None] | None = None

    def rows(self) -> list[dict[str, Any]]:
        """With None for what is undefined."""
        return json.loads(self.table.to_json(orient="records"))

    def svg(self) -> bytes | None:
        if not self.draw:
            return None
        import matplotlib
        from matplotlib.figure import Figure

        with matplotlib.rc_context(_STYLE):
            self.draw(figure := Figure(layout="constrained"), self.table)
            figure.savefig(file := io.BytesIO(), format="svg", metadata={"Date": None})
        return file.getvalue()


@dataclass(frozen=True)
class Report:
    title: str
    about: Mapping[str, Any]
    sections: list[Section] = field(default_factory=list)

    @classmethod
    def on(cls, study: Study, title: str, sections: list[Section], **settings: Any) -> "Report":
        """With all that is needed to rerun it, and the tracks that it had to leave out."""
        dataset = study.dataset
        left = pd.DataFrame([failure.row() for failure in dataset.failures])
        sections = [*sections, Section("left_out", "Tracks left out", "These are in no figure above.", left)]
        about = {
            "dataset": dataset.name,
            "credit": dataset.credit,
            "tracks": len(dataset.entries),
            **settings,
        }
        about |= {"views": dict(study.versions), "versions": {name: version(name) for name in _PACKAGES}}
        return cls(title, about, [section for section in sections if not section.table.empty])

    def __getitem__(self, name: str) -> pd.DataFrame:
        return {section.name: section.table for section in self.sections}[name]

    def json(self) -> dict[str, Any]:
        return {"about": self.about, **{section.name: section.rows() for section in self.sections}}

    def files(self) -> dict[str, bytes]:
        """The figures and the page, by file name."""
        import jinja2

        figures = {section.name: svg for section in self.sections if (svg := section.svg())}
        template = jinja2.Template(Path(__file__).with_name(PAGE).read_text("utf-8"), autoescape=True)
        page = template.render(
            report=self, figures={n: base64.b64encode(s).decode() for n, s in figures.items()}
        )
        return {**{f"{name}.svg": svg for name, svg in figures.items()}, PAGE: page.encode()}

    def write(self, folder: Path | str) -> Path:
        """Write everything into a folder, and return the page."""
        for section in self.sections:
            write_table(Path(folder, f"{section.name}.csv"), list(section.table), section.rows())
        for name, data in self.files().items():
            write_file(Path(folder, name), data)
        return Path(folder, PAGE)
