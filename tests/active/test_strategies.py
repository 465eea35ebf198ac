from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tarab.active.quadrants import entropy
from tarab.active.strategies import STRATEGIES, choose, pick, tabulate

MACHINE = np.array([[0.7, 0.1, 0.1, 0.1], [0.25, 0.25, 0.25, 0.25], [0.1, 0.1, 0.2, 0.6]])
COUNTS = np.array([[1, 2, 3, 0], [0, 0, 0, 0], [0, 0, 0, 4]])


def judge(table):
    return SimpleNamespace(predict_proba=lambda rows: table[rows], information=lambda rows: table[rows, 0])


def tabulated(strategy):
    return tabulate(judge(MACHINE), np.arange(3), strategy, COUNTS, np.random.default_rng(0))


def test_entropy_has_the_papers_values():
    assert entropy(np.array([[1 / 4] * 4, [1 / 6, 2 / 6, 3 / 6, 0]])) == pytest.approx(
        [1.386, 1.011], abs=5e-4
    )


def test_mc_is_the_committee_and_hc_the_crowd_with_unrated_tracks_last():
    assert np.array_equal(tabulated("mc")[0], MACHINE)
    assert tabulated("hc")[1] == pytest.approx([1.011, -np.inf, 0], abs=5e-4)


def test_mix_is_their_mean_and_mc_without_a_crowd():
    table, _ = tabulated("mix")
    assert table[1:] == pytest.approx(np.array([[0.25] * 4, [0.05, 0.05, 0.1, 0.8]]))


def test_balance_takes_each_quadrant_in_turn_and_fills_a_shortfall():
    table, scores = np.eye(4)[[0, 0, 0, 1, 1, 3]], np.array([0.9, 0.8, 0.7, 0.1, 0.2, 0.05])
    assert list(pick(table, scores, 4, np.random.default_rng(0), balanced=True)) == [0, 4, 5, 1]
    assert list(pick(table, scores, 4, np.random.default_rng(0), balanced=False)) == [0, 1, 2, 4]
    assert list(pick(table, scores, 1, np.random.default_rng(0), balanced=True, turn=5)) == [4]


def test_ties_break_by_the_seed():
    picks = [
        pick(np.eye(4)[[0] * 9], np.ones(9), 1, np.random.default_rng(s), balanced=True)[0] for s in range(30)
    ]
    assert len(set(picks)) > 5


@given(st.sampled_from(STRATEGIES), st.integers(1, 30), st.integers(1, 40), st.booleans(), st.integers(0, 99))
def test_every_strategy_gives_as_many_different_tracks_as_it_can(strategy, size, n, balanced, seed):
    rng = np.random.default_rng(seed)
    committee, counts = judge(rng.dirichlet(np.ones(4), size)), rng.poisson(0.3, (size, 4))
    options = {"strategy": strategy, "counts": counts, "n": n, "seed": [seed], "balanced": balanced}
    rows, _ = choose(committee, np.arange(size), **options)
    assert len(set(rows)) == len(rows) == min(n, size)
    assert np.array_equal(rows, choose(committee, np.arange(size), **options)[0])
