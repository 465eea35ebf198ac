"""Whether a group's single ratings fall into the four quadrants more cleanly than everyone's."""

import importlib.util
import warnings
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.manifold import TSNE, smacof
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score, pairwise_distances

from tarab.errors import TarabError
from tarab.recommender.emotions import QUADRANTS
from tarab.recommender.progress import Progress
from tarab.research import figures
from tarab.research.annotations import Annotations
from tarab.research.annotations.model import ALL, AXES
from tarab.research.groups.scaling import catpca, standardise
from tarab.research.report import MARGIN, Section, marked

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MANIFOLDS = {"mds": "MDS", "tsne": "t-SNE", "umap": "UMAP"}
RAW = "raw"
MAX_ROWS = 3000

_COMPONENTS = 10
_MIN_DISTINCT = 5


def check(manifolds: Sequence[str]) -> None:
    for name in manifolds:
        if name not in MANIFOLDS:
            raise TarabError(f"{name!r} is not a manifold method; choose {', '.join(MANIFOLDS)}.")
    if "umap" in manifolds and not importlib.util.find_spec("umap"):
        raise TarabError("UMAP is not installed; install Tarab with the extra `umap`, or choose mds or tsne.")


def _ratings(annotations: Annotations) -> pd.DataFrame:
    """The complete rows: of the rated emotions, or else of the two axes and the chosen word or quadrant."""
    table = annotations.table
    if annotations.rated:
        return table[annotations.rated].dropna()
    axes = table[[axis for axis in AXES if axis in table]]
    chosen = [name for name in ("emotion", "quadrant") if name in table][:1]
    return pd.concat([axes, *(pd.get_dummies(table[name], dtype=float) for name in chosen)], axis=1).dropna()


def _truth(annotations: Annotations) -> pd.Series:
    if "label" in annotations.table:
        return annotations.table.label.astype(object)
    heard = annotations.heard.dropna(subset="quadrant").astype({"track": object})
    counts = heard.groupby(["track", "quadrant"]).size().sort_values(kind="stable")
    return annotations.table.track.astype(object).map(dict(counts.index.tolist()))


def _embed(scores: np.ndarray, method: str, seed: int) -> np.ndarray:
    """In two dimensions, with the paper's settings. Equal rows are placed once, and so stay together."""
    distinct, places = np.unique(scores.round(9), axis=0, return_inverse=True)
    if method == "mds":
        placed = smacof(pairwise_distances(distinct), init=distinct[:, :2], n_init=1, eps=1e-4)[0]
    elif method == "tsne":
        placed = TSNE(perplexity=3, learning_rate=200, random_state=seed).fit_transform(distinct)
    else:
        from umap import UMAP

        near = min(10, len(distinct) - 1)
        with warnings.catch_warnings(action="ignore", category=FutureWarning):  # of a later version's layout
            placed = UMAP(n_neighbors=near, min_dist=0.8, random_state=seed, n_jobs=1).fit_transform(distinct)
    return placed[places.ravel()]


def scores(points: np.ndarray, truth: np.ndarray, seed: int, starts: int = 10) -> tuple[float, float]:
    """ARI and AMI of four K-means clusters."""
    found = KMeans(len(QUADRANTS), n_init=starts, random_state=seed).fit_predict(points)
    return adjusted_rand_score(truth, found), adjusted_mutual_info_score(truth, found)


def _draw(figure: "Figure", table: pd.DataFrame) -> None:
    panels = figures.panels_of(figure, table, ["method"])
    for axes, part in panels:
        for quadrant, colour in zip(QUADRANTS, figures.COLOURS, strict=False):
            axes.scatter([], [], 20, colour, label=quadrant)
        colours = part.label.map(dict(zip(QUADRANTS, figures.COLOURS, strict=False)))
        axes.scatter(part.x, part.y, 8, list(colours), alpha=0.6, linewidths=0, rasterized=True)
        axes.set(xticks=[], yticks=[], title=part.method.iloc[0])
    figure.legend(
        *panels[0][0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False
    )


def sections(
    annotations: Annotations,
    groups: Mapping[str, np.ndarray],
    manifolds: Sequence[str],
    seed: int,
    progress: Progress,
    notes: list[str],
    *,
    optimal: bool = True,
) -> list[Section]:
    labels, ratings = _truth(annotations), _ratings(annotations)
    ratings = ratings[labels[ratings.index].notna()]
    if len(ratings) > MAX_ROWS:
        notes.append(f"The clusters are of a random {MAX_ROWS:,} of the {len(ratings):,} answers.")
        ratings = ratings.sample(MAX_ROWS, random_state=seed)
    ratings, truth = ratings.loc[:, ratings.std() > 0], labels[ratings.index].to_numpy()
    if ratings.shape[1] < 2 or len(ratings.drop_duplicates()) < len(QUADRANTS):
        notes.append("Four clusters need two scales that vary and four different answers, so there are none.")
        return []
    values, components = ratings.to_numpy(float), min(_COMPONENTS, ratings.shape[1])
    reduced, _, kept = catpca(values, components, optimal=optimal)
    if manifolds and len(np.unique(reduced.round(9), axis=0)) < _MIN_DISTINCT:
        notes.append(f"There are fewer than {_MIN_DISTINCT} different answers, which make no manifold.")
        manifolds = ()
    spaces = {
        name: _embed(reduced, name, seed) for name in progress.over(manifolds, "Embedding", len(manifolds))
    }
    placed = [
        pd.DataFrame({"method": MANIFOLDS[name], "x": x, "y": y, "label": truth})
        for name, (x, y) in ((name, points.T) for name, points in spaces.items())
    ]
    spaces[RAW], rows = standardise(values), []
    for label, chosen in ((label, chosen[ratings.index]) for label, chosen in groups.items()):
        row: dict[str, Any] = {"group": label, "answers": chosen.sum()}
        distinct = min(len(np.unique(points[chosen], axis=0)) for points in spaces.values())
        if distinct < len(QUADRANTS) or len({*truth[chosen]}) < 2:
            row["note"] = "It needs four different answers, about tracks of two quadrants."
        for name, points in spaces.items() if "note" not in row else ():
            row[f"ari_{name}"], row[f"ami_{name}"] = scores(points[chosen], truth[chosen], seed)
        rows.append(row)
    table = pd.DataFrame(rows)
    if "note" in table:
        table["note"] = table.pop("note").fillna("")
    results = table.filter(regex="^a[rm]i_")
    against = "the metadata's quadrant"
    if "label" not in annotations.table:
        against = "its track's most chosen quadrant"
        notes.append(
            "The data has no label column, so clusters are scored against the listeners' own consensus."
        )
    method = (
        f"Single answers ({', '.join(ratings)}) are standardised and reduced by "
        f"{'categorical' if optimal else 'plain'} PCA to {components} components, which keep {kept:.1%} of the "
        "variance, then embedded once in two dimensions. K-means makes "
        f"four clusters of each group's points. The adjusted Rand index and adjusted mutual information compare "
        f"each answer's cluster with {against}. {RAW} is K-means on the standardised answers. Bold is over "
        f"{MARGIN} above {ALL}, and italics as far below."
    )
    found = [Section("clusters", "Clusters by group", method, table, marks=marked(results - results.iloc[0]))]
    if placed:
        method = f"A point for each answer, coloured by {against}."
        found.append(
            Section("embeddings", "The embeddings", method, pd.concat(placed, ignore_index=True), _draw)
        )
    return found
