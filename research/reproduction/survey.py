"""The language survey's Tables 1 to 4, Figure 1, tests and correlations."""

import importlib.util
import itertools
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold

from tarab.recommender.config import Config
from tarab.recommender.progress import Progress
from tarab.research.agreement import alpha_table, languages, patterns
from tarab.research.annotations import Annotations, load_annotations
from tarab.research.annotations.model import ALL
from tarab.research.groups import classifiers, clusters, truths, windows
from tarab.research.groups.classifiers import MEASURES
from tarab.research.groups.scaling import standardise
from tarab.research.reproduction import printed
from tarab.research.reproduction.comparing import Findings

_AS_PRINTED = str.maketrans("≥≤", "><")
_THEIRS = [(10.0, 0.001)]  # C and gamma, in the authors' classifier.py


def _groups(survey: Annotations, neutral: str) -> dict[str, np.ndarray]:
    """The paper's, under the labels of its text."""
    found = {label.translate(_AS_PRINTED): rows for label, rows in survey.groups((), neutral).items()}
    return {label: found[label] for label in printed.SURVEY_GROUPS if label in found}


def _agreement(survey: Annotations, found: Findings) -> None:
    sung = survey.where("lyrics=yes")
    kept, dropped = (alpha_table(sung, _groups(sung, neutral)) for neutral in ("keep", "drop"))
    method = (
        f"Ordinal alpha over the {sung.table.track.nunique()} excerpts with lyrics. Neutral answers are kept on both "
        "sides, so > 3 is really ≥ 3, and < 3 is ≤ 3. Leaving them out, as the paper's text says, gives gaps of up "
        f"to {(dropped - printed.SURVEY_1).abs().max(axis=None):.3f}."
    )
    found.beside("survey_table_1", "Survey, Table 1: agreement by group", method, printed.SURVEY_1, kept)
    ours, method = alpha_table(survey, survey.groups("language")), "Ordinal alpha over all excerpts."
    found.beside("survey_table_2", "Survey, Table 2: agreement by language", method, printed.SURVEY_2, ours)


def _statistics(survey: Annotations, found: Findings) -> None:
    for section in languages.sections(survey, survey.rated, []):
        more = ""
        if section.name == "languages":
            table = section.table
            table["named_in_paper"] = table.variable.isin(printed.DIFFERING)
            table["both_below_0.01"] = table[["p_kruskal", "p_median"]].max(axis=1) < 0.01
            unlike = ", ".join(table.variable[table.named_in_paper != table["both_below_0.01"]]) or "none"
            more = (
                f"The paper's results name eight emotions as differing at p < 0.01. We disagree on: {unlike}. Its "
                "conclusion has only joy and peace as alike."
            )
        found.borrow(section, f"survey_{section.name}", f"Survey: {section.title.lower()}", more)
    for section in patterns.correlations(survey, survey.rated, []):
        r, pairs = section.table.set_index("variable"), []
        for group in printed.CORRELATED:
            pairs += [f"{a} and {b} {r.loc[a, b]:.2f}" for a, b in itertools.combinations(group, 2)]
        more = f"The paper reports these as positive, without values: {'; '.join(pairs)}."
        found.borrow(section, "survey_correlations", "Survey: correlations", more)
    for section in patterns.raters(survey, survey.rated, []):
        more = f"The highest share is {section.table.share.max():.2%} here, and 10.33% in the paper."
        found.borrow(section, "survey_raters", "Survey: outlying raters", more)


def _clusters(survey: Annotations, progress: Progress, found: Findings, quick: bool) -> None:
    installed = [name for name in clusters.MANIFOLDS if name != "umap" or importlib.util.find_spec(name)]
    manifolds, groups = [] if quick else installed, _groups(survey, "keep")
    plain = clusters.sections(survey, groups, manifolds, 0, progress, [], optimal=False)
    dropped = clusters.sections(survey, _groups(survey, "drop"), [], 0, progress, [], optimal=False)
    tables = [sections[0].table.set_index("group") for sections in (plain, dropped)]
    gaps = [(table - printed.SURVEY_3).filter(like=clusters.RAW).abs().max(axis=None) for table in tables]
    values, truth = standardise(survey.table[survey.rated].to_numpy()), survey.table.label.to_numpy()
    starts = [clusters.scores(values, truth, seed, starts=1)[0] for seed in range(20)]
    method = (
        f"{plain[0].method.partition(' Bold')[0]} The paper names categorical PCA, but its 97.4% is the share of "
        f"plain PCA. Neutral answers are kept: the largest gap in the raw columns is then {gaps[0]:.3f}, and "
        f"{gaps[1]:.3f} without them. Chance makes gaps too: over 20 single starts of K-means, the first ari_raw "
        f"runs from {min(starts):.3f} to {max(starts):.3f}."
    ) + " UMAP is not installed." * ("umap" not in installed)
    found.beside("survey_table_3", "Survey, Table 3: clusters", method, printed.SURVEY_3, tables[0])
    if not quick:
        found.borrow(plain[1], "survey_embeddings", "Survey: the embeddings of Table 3")
        optimal = clusters.sections(survey, groups, manifolds, 0, progress, [])[0]
        method = f"As the paper's text has it. {optimal.method.partition(', then')[0]}. All else is as above."
        title = "Survey, Table 3 with optimal scaling"
        found.beside(
            "survey_table_3_optimal", title, method, printed.SURVEY_3, optimal.table.set_index("group")
        )


def _labelled(table: pd.DataFrame) -> pd.DataFrame:
    return table.set_index(table.truth + " − " + table.against)


def _as_theirs(
    labels: dict[str, pd.DataFrame], heard: windows.Windows, split: classifiers.Split
) -> pd.DataFrame:
    """Means over the folds, in each of which a label that does not occur counts as zero."""
    predictions = classifiers.classify(heard, labels, split, grid=_THEIRS)
    folds = pd.concat(predictions.scores(fold) for fold in range(classifiers.FOLDS))
    scaled = folds[MEASURES].mul(folds.labels.to_numpy() / labels[ALL].shape[1], axis=0)
    return scaled.groupby(folds.truth.to_numpy(), sort=False).mean().reset_index(names="truth")


def _classifiers(
    labels: dict[str, pd.DataFrame], heard: windows.Windows, progress: Progress, found: Findings
) -> None:
    def in_runs(tracks: np.ndarray, count: int, _rng: object) -> np.ndarray:
        """Stratified by the metadata's label and not shuffled, so that neighbouring windows stay together."""
        classes, folds = (
            labels[truths.METADATA].loc[list(heard)].to_numpy().argmax(axis=1)[tracks],
            0 * tracks,
        )
        for fold, (_, held) in enumerate(StratifiedKFold(count).split(classes, classes)):
            folds[held] = fold
        return folds

    progress.start("Training classifiers")
    dealt, runs = (_as_theirs(labels, heard, split) for split in (classifiers.by_window, in_runs))
    theirs = pd.concat([runs[:1], dealt[1:]])
    gains = [f1[1] - f1[0] for f1 in (theirs.f1.to_numpy(), dealt.f1.to_numpy(), runs.f1.to_numpy())]
    method = (
        "As the authors' classifier.py has it: neutral answers left out, C = 10, gamma = 0.001, and means over "
        "folds and all eleven labels, in which one that no excerpt has counts as zero. Its folds are of windows, "
        "and of another kind for the metadata than for the rest. We keep neighbouring windows together for the "
        "metadata, as it does, and deal the others out at random in place of its iterative stratification. We fit "
        "the scaler and the components on training folds only. The two kinds of fold make "
        f"the gain in F1 of {ALL} over the metadata: it is {gains[0]:.3f} as here, {gains[1]:.3f} with both dealt out, "
        f"and {gains[2]:.3f} with both kept together."
    )
    ours = _labelled(classifiers.comparisons(labels, theirs))
    found.beside("survey_table_4", "Survey, Table 4: ground truths compared", method, printed.SURVEY_4, ours)
    for section in classifiers.sections(labels, {windows.PUBLISHED: heard}, 0, progress):
        title = f"Survey, Table 4 on equal folds: {section.title.lower()}"
        found.borrow(section, f"survey_{section.name}", title)


def rebuild(folder: Path, config: Config, progress: Progress, found: Findings, *, quick: bool) -> None:
    progress.start("Measuring agreement in the survey")
    survey = load_annotations("survey", origin=folder, config=config)
    _agreement(survey, found)
    _statistics(survey, found)
    _clusters(survey, progress, found, quick)
    groups = _groups(survey, "drop")
    every = truths.ground_truths(survey, groups, [])
    two = truths.ground_truths(survey, {name: groups[name] for name in (ALL, "understanding > 3")}, [])
    assert every and two
    found.borrow(
        truths.section(two),
        "survey_figure_1",
        "Survey, Figure 1: ground truths",
        "Neutral answers are left out.",
    )
    labels = every.labels()
    if quick or "features" not in survey.table:
        method = (
            "Neutral answers are left out. The gains need the folder features/, and a run that is not quick."
        )
        ours = _labelled(classifiers.comparisons(labels))
        found.beside(
            "survey_table_4", "Survey, Table 4: ground truths compared", method, printed.SURVEY_4, ours
        )
        return
    views = windows.read_views(survey, every.metadata.index, [windows.PUBLISHED], config, progress)
    _classifiers(labels, dict(views)[windows.PUBLISHED], progress, found)
