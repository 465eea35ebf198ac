"""Drawing a report's tables."""

import contextlib
import functools
import io
import re
import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Draw = Callable[["Figure", pd.DataFrame], None]

# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_ACROSS = 3
_MAX_PANELS = 24
_ROW = 0.21  # inches
_STYLE = {
    "text.parse_math": False,
    "svg.hashsalt": "tarab",
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
# For scripts that matplotlib's own font lacks: those of Linux, macOS and Windows.
_FALLBACKS = (
    *("Noto Sans CJK SC", "Noto Sans Arabic", "Noto Sans Devanagari", "Noto Sans Ethiopic", "Noto Sans Thai"),
    *(
        "PingFang SC",
        "Hiragino Sans GB",
        "Arial Unicode MS",
        "Microsoft YaHei",
        "Malgun Gothic",
        "Nirmala UI",
    ),
)
_FOREIGN = re.compile("[\u0530-\u1dff\u2e80-\U0003ffff]")
_DRAWING = threading.Lock()  # matplotlib's settings are shared by all threads


@functools.cache
def _fallbacks() -> list[str]:
    """Those that are installed, even if that was after matplotlib last listed the fonts."""
    from matplotlib.font_manager import findSystemFonts, fontManager

    for path in {*findSystemFonts()} - {font.fname for font in fontManager.ttflist}:
        with contextlib.suppress(OSError, RuntimeError):  # such as a font of bitmaps
            fontManager.addfont(path)
    return [name for name in _FALLBACKS if name in fontManager.get_font_names()]


def render(draw: Draw, table: pd.DataFrame, formats: Sequence[str]) -> dict[str, bytes]:
    """The figure in each of `formats`, svg or pdf. Both hold their glyphs, so they need no font to be shown."""
    import matplotlib
    from matplotlib.figure import Figure

    files, foreign = {}, _FOREIGN.search(table.select_dtypes(exclude="number").to_csv())
    style: Any = _STYLE | {"font.family": ["DejaVu Sans", *(_fallbacks() if foreign else ())]}
    with _DRAWING, matplotlib.rc_context(style):
        draw(figure := Figure(layout="constrained"), table)
        for kind in formats:
            figure.savefig(file := io.BytesIO(), format=kind, metadata=_UNDATED[kind])
            figure.set_layout_engine("none")  # it is laid out now
            files[kind] = file.getvalue()
    return files


def short(label: object) -> str:
    return str(label) if len(str(label)) <= 36 else f"{str(label)[:35]}…"


def _parts(table: pd.DataFrame, columns: Sequence[str]) -> list[tuple[str, pd.DataFrame]]:
    """The table split by whichever of `columns` vary, with a name for each part."""
    if not (varying := [column for column in columns if table[column].nunique() > 1]):
        return [("", table)]
    names = table[varying].apply(
        lambda row: ", ".join(v if isinstance(v, str) else f"{name} {v}" for name, v in row.items()), axis=1
    )
    return [(str(name), part) for name, part in table.groupby(names, sort=False)]


def panels_of(
    figure: "Figure", table: pd.DataFrame, columns: Sequence[str], *, rows: int = 0
) -> list[tuple["Axes", pd.DataFrame]]:
    """Each panel is high enough for so many labelled `rows`."""
    parts = _parts(table, columns)[:_MAX_PANELS]
    across, down = min(len(parts), _ACROSS), -(-len(parts) // _ACROSS)
    figure.set_size_inches(max(6, 3.5 * across), 0.6 + max(3, 0.8 + _ROW * rows) * down)
    return [
        (figure.add_subplot(down, across, n, title=name), part) for n, (name, part) in enumerate(parts, 1)
    ]


def lines(x: str, y: str, series: Sequence[str], panels: Sequence[str], *, diagonal: bool = False) -> Draw:
    """A line for each of `series`, with a band where the table has `y_low` and `y_high`."""

    def draw(figure: "Figure", table: pd.DataFrame) -> None:
        colours = {name: COLOURS[n % len(COLOURS)] for n, (name, _) in enumerate(_parts(table, series))}
        legend = {}
        for axes, panel in panels_of(figure, table, panels):
            for name, part in _parts(table, series):
                part = part[part.index.isin(panel.index)]
                legend[name] = axes.plot(part[x], part[y], ".-", color=colours[name])[0]
                if f"{y}_low" in part:
                    band = part[f"{y}_low"], part[f"{y}_high"]
                    axes.fill_between(part[x], *band, color=colours[name], alpha=0.12, linewidth=0)
            if diagonal:
                axes.axline((0.5, 0.5), slope=1, color="grey", linestyle=":")
            axes.set(xlabel=x.replace("_", " "), ylabel=y.replace("_", " "))
        if len(legend) > 1:
            figure.legend(legend.values(), legend, loc="outside lower center", ncols=5, frameon=False)

    return draw


def dots(label: str, value: str, panels: Sequence[str]) -> Draw:
    """A dot for each row, with a bar where the table has `value_low` and `value_high`."""

    def draw(figure: "Figure", table: pd.DataFrame) -> None:
        for axes, part in panels_of(figure, table, panels):
            axes.plot(part[value], part[label], "o", color=COLOURS[0])
            if f"{value}_low" in part:
                axes.hlines(part[label], part[f"{value}_low"], part[f"{value}_high"], color=COLOURS[0])
            axes.set(xlabel=value, ylim=(len(part) - 0.5, -0.5))
            axes.grid(axis="x", alpha=0.3)

    return draw


def matrices(row: str, columns: Sequence[str], panels: Sequence[str]) -> Draw:
    """Counts as shaded cells."""

    def draw(figure: "Figure", table: pd.DataFrame) -> None:
        for axes, part in panels_of(figure, table, panels):
            counts = part[list(columns)].to_numpy()
            axes.pcolormesh(counts, cmap="Blues", vmin=0, vmax=1.6 * counts.max())
            for i, values in enumerate(counts):
                for j, count in enumerate(values):
                    axes.text(j + 0.5, i + 0.5, str(count), ha="center", va="center")
            axes.set_xticks([j + 0.5 for j in range(len(columns))], columns)
            axes.set_yticks([i + 0.5 for i in range(len(part))], part[row])
            axes.set(xlabel="predicted", ylabel=row, ylim=(len(part), 0))

    return draw


def forest(label: str, value: str, panel: str) -> Draw:
    """Panels side by side that share their labels, with an interval for each and a line through the first."""

    def draw(figure: "Figure", table: pd.DataFrame) -> None:
        labels, parts = pd.Index(table[label].unique()), list(table.groupby(panel, sort=False))
        across = min(len(parts), 4)
        down = -(-len(parts) // across)
        figure.set_size_inches(2.4 + 2 * across, down * (1 + _ROW * len(labels)))
        ends = table.filter(regex=f"^{value}").stack().dropna()
        for n, (name, part) in enumerate(parts):
            axes, places = (
                figure.add_subplot(down, across, n + 1, title=name),
                labels.get_indexer(part[label]),
            )
            axes.axvline(part[value].iloc[0], color="grey", linestyle=":")
            axes.hlines(places, part[f"{value}_low"], part[f"{value}_high"], color=COLOURS[0])
            axes.plot(part[value], places, "o", color=COLOURS[0], markersize=4)
            named = [] if n % across else [short(name) for name in labels]
            axes.set_yticks(range(len(named)), named)
            axes.set(xlabel=value, ylim=(len(labels) - 0.5, -0.5))
            axes.set_xlim(min([0, *ends]) - 0.05, max([0, *ends]) + 0.05)

    return draw


def bars(label: str, value: str, panels: Sequence[str], *, most: int = 15) -> Draw:
    """A bar for the count in each of a panel's first rows."""

    def draw(figure: "Figure", table: pd.DataFrame) -> None:
        for axes, part in panels_of(figure, table, panels, rows=min(most, len(table))):
            part = part[:most]
            axes.barh(range(len(part)), part[value], tick_label=[*map(short, part[label])], color=COLOURS[0])
            axes.set(
                xlabel=value, xlim=(0, 1.05 * table[value].max() or 1), ylim=(max(len(part), 4) - 0.5, -0.5)
            )
            axes.locator_params(axis="x", integer=True)

    return draw


def shade(axes: "Axes", values: pd.DataFrame, **style: Any) -> Any:
    """A table as coloured cells, under the names of its rows and columns."""
    mesh = axes.pcolormesh(values.to_numpy(float), **style)
    axes.set_xticks(np.arange(values.shape[1]) + 0.5, map(short, values.columns), rotation=90)
    axes.set_yticks(np.arange(len(values)) + 0.5, map(short, values.index))
    axes.set_ylim(len(values), 0)
    return mesh
