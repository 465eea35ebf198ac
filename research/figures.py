"""Drawing a report's tables."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import pandas as pd

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Draw = Callable[["Figure", pd.DataFrame], None]

# Okabe and Ito's colours, which stay apart for colour-blind readers.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_ACROSS = 3
_MAX_PANELS = 24


def _parts(table: pd.DataFrame, columns: Sequence[str]) -> list[tuple[str, pd.DataFrame]]:
    """The table split by whichever of `columns` vary, with a name for each part."""
    if not (varying := [column for column in columns if table[column].nunique() > 1]):
        return [("", table)]
    names = table[varying].apply(
        lambda row: ", ".join(v if isinstance(v, str) else f"{name} {v}" for name, v in row.items()), axis=1
    )
    return [(str(name), part) for name, part in table.groupby(names, sort=False)]


def _panels(
    figure: "Figure", table: pd.DataFrame, columns: Sequence[str]
) -> list[tuple["Axes", pd.DataFrame]]:
    parts = _parts(table, columns)[:_MAX_PANELS]
    across, down = min(len(parts), _ACROSS), -(-len(parts) // _ACROSS)
    figure.set_size_inches(max(6, 3.5 * across), 0.6 + 3 * down)
    return [
        (figure.add_subplot(down, across, n, title=name), part) for n, (name, part) in enumerate(parts, 1)
    ]


def lines(x: str, y: str, series: Sequence[str], panels: Sequence[str], *, diagonal: bool = False) -> Draw:
    """A line for each of `series`, with a band where the table has `y_low` and `y_high`."""

    def draw(figure: "Figure", table: pd.DataFrame) -> None:
        colours = {name: _COLOURS[n % len(_COLOURS)] for n, (name, _) in enumerate(_parts(table, series))}
        legend = {}
        for axes, panel in _panels(figure, table, panels):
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
        for axes, part in _panels(figure, table, panels):
            axes.plot(part[value], part[label], "o", color=_COLOURS[0])
            if f"{value}_low" in part:
                axes.hlines(part[label], part[f"{value}_low"], part[f"{value}_high"], color=_COLOURS[0])
            axes.set(xlabel=value, ylim=(len(part) - 0.5, -0.5))
            axes.grid(axis="x", alpha=0.3)

    return draw


def matrices(row: str, columns: Sequence[str], panels: Sequence[str]) -> Draw:
    """Counts as shaded cells."""

    def draw(figure: "Figure", table: pd.DataFrame) -> None:
        for axes, part in _panels(figure, table, panels):
            counts = part[list(columns)].to_numpy()
            axes.pcolormesh(counts, cmap="Blues", vmin=0, vmax=1.6 * counts.max())
            for i, values in enumerate(counts):
                for j, count in enumerate(values):
                    axes.text(j + 0.5, i + 0.5, str(count), ha="center", va="center")
            axes.set_xticks([j + 0.5 for j in range(len(columns))], columns)
            axes.set_yticks([i + 0.5 for i in range(len(part))], part[row])
            axes.set(xlabel="predicted", ylabel=row, ylim=(len(part), 0))

    return draw
