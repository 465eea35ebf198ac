"""A published table beside ours."""

from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from tarab.research.report import Section


@dataclass
class Findings:
    sections: list[Section] = field(default_factory=list)
    summary: list[dict[str, Any]] = field(default_factory=list)

    def beside(self, name: str, title: str, method: str, printed: pd.DataFrame, ours: pd.DataFrame) -> None:
        """Each published row over our row of the same label. A column that we lack stays empty."""
        ours = ours.reindex_like(printed).astype(float)
        both = pd.concat({"published": printed, "ours": ours}, names=["source", "group"]).swaplevel()
        table, gaps = both.loc[printed.index].reset_index(), (ours - printed).abs().stack().dropna()
        if "listeners" in table:
            table, gaps = (
                table.astype({"listeners": "Int64"}),
                gaps.drop("listeners", level=1, errors="ignore"),
            )
        method += f" The largest gap is {gaps.max():.4f}." if len(gaps) else ""
        self.sections.append(Section(name, title, method, table))
        self.summary.append(
            {"table": title, "values": len(gaps), "median_gap": gaps.median(), "largest_gap": gaps.max()}
        )

    def borrow(self, section: Section, name: str, title: str, more: str = "") -> None:
        self.sections.append(
            replace(section, name=name, title=title, method=f"{section.method} {more}".strip())
        )
