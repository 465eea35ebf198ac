"""Whether listeners of different languages rate differently."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from tarab.research.annotations import Annotations
from tarab.research.report import Section

_MAX_LANGUAGES = 12


def _omnibus(values: pd.Series, table: pd.DataFrame) -> dict[str, Any]:
    from scipy import stats

    def samples(series: pd.Series, languages: Any) -> list[np.ndarray]:
        return [part.to_numpy() for _, part in series.groupby(languages, observed=True)]

    parts = samples(values, table.language)
    if len(parts) < 2 or values.nunique() < 2:
        return {"note": "It needs two languages, and ratings that differ."}
    row = dict(zip(("H", "p_kruskal"), stats.kruskal(*parts), strict=True)) | {"df": len(parts) - 1}
    ties = "below" if values.max() > values.median() else "above"
    row["chi2"], row["p_median"], *_ = stats.median_test(*parts, ties=ties)
    means = values.groupby([table.language, table.listener], observed=True).mean()
    if means.nunique() > 1:
        row["p_listeners"] = stats.kruskal(*samples(means, means.index.get_level_values(0))).pvalue
    return row


def _dunn(values: pd.Series, languages: pd.Series) -> Iterator[dict[str, Any]]:
    from scipy import stats
    from statsmodels.stats.multitest import multipletests

    ranks = values.rank()
    groups = ranks.groupby(languages, observed=True).agg(["mean", "size"])
    means, pairs = (
        values.groupby(languages, observed=True).mean(),
        list(itertools.combinations(groups.index, 2)),
    )
    if not pairs or values.nunique() < 2:
        return
    first, second = (groups.loc[list(side)].to_numpy().T for side in zip(*pairs, strict=True))
    z = (first[0] - second[0]) / np.sqrt(ranks.var() * (1 / first[1] + 1 / second[1]))
    p = 2 * stats.norm.sf(np.abs(z))
    for (one, other), *test in zip(pairs, z, p, multipletests(p, method="holm")[1], strict=True):
        named = {"language": one, "against": other, "mean_difference": means[one] - means[other]}
        yield named | dict(zip(("z", "p", "p_holm"), test, strict=True))


def sections(annotations: Annotations, variables: list[str], notes: list[str]) -> list[Section]:
    if "language" not in (table := annotations.table) or not variables:
        return []
    speakers = table.groupby("language", observed=True).listener.nunique().nlargest(_MAX_LANGUAGES)
    if len(compared := speakers.index[speakers > 1]) < 2:
        notes.append("Fewer than two languages have two listeners each, so languages are not compared.")
        return []
    table = table.loc[table.language.isin(compared), ["listener", "language", *variables]]
    tests = pd.DataFrame(
        [{"variable": name, "note": "", **_omnibus(table[name].dropna(), table)} for name in variables],
        columns=["variable", "df", "H", "p_kruskal", "chi2", "p_median", "p_listeners", "note"],
    )
    pairs = [
        {"variable": name} | row for name in variables for row in _dunn(table[name].dropna(), table.language)
    ]
    return [
        Section(
            "languages",
            "Do ratings differ between languages?",
            f"Kruskal-Wallis (H) and Mood's median test (chi2) across {', '.join(compared)}: the commonest "
            "languages with two listeners or more. Both take each rating as independent, which overstates the "
            "evidence, so p_listeners repeats the first on each listener's mean. Where languages rated different "
            "tracks, the tracks may be the cause.",
            tests.astype({"df": "Int64"}),
        ),
        Section(
            "language_pairs",
            "Pairs of languages",
            "Dunn's test on the same ranks, two-sided. p_holm corrects for the pairs of one variable.",
            pd.DataFrame(pairs),
        ),
    ]
