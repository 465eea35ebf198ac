"""Choose the settings of `adaptive` on the listeners that the protocol never scores.

    python benchmarks/tune.py TROMPA_DIR EMOMUSIC_DIR [EMOMUSIC_AUDIO]

They have 12 to 79 answers. The score is the log loss on a listener's other tracks after 4 to 48 random
answers, as the mean over both datasets, with the crowd and without. Each setting is searched in turn.
"""

import sys
from dataclasses import replace

import numpy as np

from tarab.active.correction import Correction
from tarab.active.quadrants import softmax
from tarab.active.settings import Settings
from tarab.recommender.config import Config
from tarab.recommender.progress import Progress
from tarab.research.datasets import load_dataset
from tarab.research.metrics import log_loss
from tarab.research.simulation.priors import Priors, coordinates_of
from tarab.research.simulation.protocol import Protocol
from tarab.research.study import prepare

ORDERS = 6
STEPS = (4, 8, 12, 20, 32, 48)
CROWD_ONLY = ("votes", "habit", "trust", "peers")
OFF = {"habit": 1e9, "trust": 1e9, "peers": 0.0, "taste": 0.0, "cross": 0.0, "gain": 0.0, "tails": 1e9}


def unscored(dataset):
    study = prepare(dataset, [], Config.from_environment(), Progress())
    coordinates, answered = coordinates_of(study), study.dataset.answered
    chosen = np.flatnonzero((answered >= 12) & (answered < Protocol().min_answers))
    return [Priors(study, coordinates, listener) for listener in chosen]


def loss(listeners, crowd, settings):
    """A listener counts once for each step that they have the answers for."""
    losses = []
    for priors in listeners:
        tracks, classes = Protocol().answers(priors.study.dataset, priors.listener)
        correction = Correction(design := priors.design(crowd, settings))
        for seed in range(ORDERS):
            order = np.random.default_rng([priors.listener, seed]).permutation(len(tracks))
            for step in (step for step in STEPS if step + 4 <= len(tracks)):
                correction.fit(tracks[order[:step]], classes[order[:step]])
                rest = tracks[order[step:]]
                losses.append(
                    log_loss(classes[order[step:]], softmax((design.logits + correction.shift)[rest]))
                )
    return np.mean(losses)


def search(datasets):
    known = {}

    def score(settings):
        alone = replace(settings, **{name: getattr(Settings, name) for name in CROWD_ONLY})
        for key in {(True, settings), (False, alone)} - known.keys():
            known[key] = [loss(listeners, *key) for listeners in datasets]
        return np.mean([known[True, settings], known[False, alone]])

    best = Settings()
    for factor in (2, 1.4):
        for name in vars(best):
            for change in (factor, 1 / factor):
                while (
                    score(tried := replace(best, **{name: round(getattr(best, name) * change, 3)}))
                    < score(best) - 1e-4
                ):
                    best = tried
        print(f"{score(best):.4f} {best}", flush=True)
    for name, value in OFF.items():
        print(f"without {name}: log loss {score(replace(best, **{name: value})) - score(best):+.4f}")


if __name__ == "__main__":
    trompa, emomusic, *audio = sys.argv[1:]
    datasets = (
        load_dataset("trompa", origin=trompa),
        load_dataset("emomusic", origin=emomusic, audio=next(iter(audio), None)),
    )
    search([unscored(dataset) for dataset in datasets])
