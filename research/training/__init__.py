"""Making a folder of checkpoints: the encoder without labels, then the members with them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tarab.checkpoints import ENCODER, MEMBERS
from tarab.errors import TarabError
from tarab.files import write_file
from tarab.recommender.checkpoints import AUDIO_VIEWS, Checkpoints
from tarab.recommender.config import Config
from tarab.recommender.library import StrPath
from tarab.recommender.progress import Progress
from tarab.research.comparison.sections import validated
from tarab.research.datasets import Dataset
from tarab.research.report import Report
from tarab.research.study import prepare
from tarab.research.training.card import CARD, card
from tarab.research.training.encoder import Distillation, train_encoder
from tarab.research.training.members import Trainer

__all__ = ["Distillation", "train"]


def train(
    dataset: Dataset,
    out: StrPath,
    *,
    distillation: Distillation | None = None,
    fresh: bool = False,
    seed: int = 0,
    command: Sequence[str] = (),
    config: Config | None = None,
    progress: Progress | None = None,
) -> Report:
    """Write checkpoints and their card into `out`. Run again, it resumes.

    Unless `fresh`, it fine-tunes the checkpoints in use. The encoder changes only with a `distillation`.
    """
    config, progress, out = (
        config or Config.from_environment(),
        progress or Progress(),
        Path(out).expanduser(),
    )
    if out.resolve() == config.checkpoints.resolve():
        raise TarabError(f"{out} holds the checkpoints in use; give another folder with --out.")
    # Members that have seen emoMusic's labels would flatter its scores.
    start = None if fresh or dataset.name == "emomusic" else Checkpoints.load(config.checkpoints).members
    dataset, heard = dataset.labelled(), {}
    if distillation:
        heard = train_encoder(
            dataset, distillation, None if fresh else config.checkpoints, out, seed, progress
        )
    else:
        write_file(out / ENCODER, (config.checkpoints / ENCODER).read_bytes())
    study = prepare(dataset, AUDIO_VIEWS, replace(config, checkpoints=out), progress, windows=True)
    trainer = Trainer.of(study, start, seed, progress)
    progress.start("Cross-validating")
    sections = list(validated(study, trainer.labels, trainer.content, seed))
    progress.start("Fitting the members")
    write_file(out / MEMBERS, trainer.members().to_bytes())
    title = f"Checkpoints trained on {dataset.name}"
    report = Report.on(study, title, sections, seed=seed, fine_tuned=start is not None, distillation=heard)
    write_file(out / CARD, card(report, command).encode())
    return report
