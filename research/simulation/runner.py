"""Replaying many listeners on all cores. Each result is stored as it finishes, so a stopped run resumes."""

import hashlib
from collections.abc import Sequence
from concurrent.futures import as_completed
from dataclasses import replace
from pathlib import Path

import numpy as np
from loky import ProcessPoolExecutor, cpu_count

from tarab import active, research
from tarab.active.settings import Settings
from tarab.features.workers import ONE_THREAD
from tarab.files import replacing
from tarab.recommender.progress import Progress
from tarab.research.simulation.priors import Priors, coordinates_of
from tarab.research.simulation.protocol import Arm, Protocol
from tarab.research.simulation.replay import Replay, replay
from tarab.research.study import Study


def _fingerprint(study: Study) -> bytes:
    """Of the data and the code, so that a result is reused only where it would come out the same."""
    dataset, digest = study.dataset, hashlib.sha256()
    for package in (active, research):
        for file in sorted(Path(package.__path__[0]).rglob("*.py")):
            digest.update(file.read_bytes())
    digest.update(
        repr((dataset.listeners, dataset.regions.tolist(), study.versions, np.__version__)).encode()
    )
    for array in (dataset.table.to_numpy(float), dataset.groups, *study.summaries.values()):
        digest.update(array.tobytes())
    return digest.digest()


def _work(priors: Priors, files: dict[Arm, Path], protocol: Protocol, settings: Settings) -> None:
    for target, result in zip(files.values(), replay(priors, list(files), protocol, settings), strict=True):
        with replacing(target) as file:
            np.savez(file, **vars(result))


def run(
    study: Study, arms: Sequence[Arm], protocol: Protocol, settings: Settings, cache: Path, progress: Progress
) -> dict[Arm, list[Replay]]:
    """For each arm, a replay of each of the protocol's listeners."""
    listeners, shared = protocol.listeners(study.dataset), _fingerprint(study)

    def file_of(listener: int, arm: Arm) -> Path:
        key = hashlib.sha256(shared + repr((listener, arm, protocol, settings)).encode())
        return cache / f"{key.hexdigest()[:32]}.npz"

    missing = {
        listener: files
        for listener in sorted(listeners, key=lambda listener: -study.dataset.answered[listener])
        if (files := {arm: file for arm in arms if not (file := file_of(listener, arm)).exists()})
    }
    if missing:
        progress.start("Replaying listeners", len(missing))
        study, coordinates = replace(study, extractors={}), coordinates_of(study)
        workers = ProcessPoolExecutor(min(cpu_count(), len(missing)), timeout=20, env=ONE_THREAD)
        try:
            jobs = [
                workers.submit(_work, Priors(study, coordinates, listener), files, protocol, settings)
                for listener, files in missing.items()
            ]
            for job in as_completed(jobs):
                job.result()
                progress.advance()
        finally:
            workers.shutdown(kill_workers=True)
    return {arm: [Replay(**np.load(file_of(listener, arm))) for listener in listeners] for arm in arms}
