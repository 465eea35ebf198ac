from types import SimpleNamespace

import numpy as np
import pytest

from tarab.active.fitting import Labels, fit_content
from tarab.active.pool import Pool, View
from tarab.research.datasets.dataset import classes_of


@pytest.fixture(scope="session")
def world():
    """300 tracks whose first two features are their arousal and valence. Only the first 200 have view b."""
    rng = np.random.default_rng(0)
    points = rng.uniform(-1, 1, (300, 2))
    views = {
        name: np.hstack([points, rng.normal(size=(300, 2))]) + rng.normal(0, 0.1, (300, 4)) for name in "ab"
    }
    counts = sum(np.eye(4)[classes_of(points + rng.normal(0, 0.3, points.shape))] for _ in range(5))
    labels = Labels.of(counts, np.arange(300) // 3, points)
    models = fit_content(views, labels)
    having = {"a": np.arange(300), "b": np.arange(200)}
    pool = Pool(
        np.arange(300) // 3,
        {name: View.of(rows, views[name][rows], models[name]) for name, rows in having.items()},
    )
    return SimpleNamespace(points=points, views=views, labels=labels, models=models, pool=pool)
