import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from support import research_data
from support.sound import tone
from tarab.features import smile
from tarab.features.audio import RATE, Audio
from tarab.features.extractors import pack_windows, unpack_windows


def table(samples):
    return pd.DataFrame(smile.windows(Audio(samples, RATE)), columns=smile.columns())


def test_a_tone_has_its_energy_and_zero_crossings():
    found = table(tone(5, 400, 0.5, RATE))
    assert found.shape == (8, 260)
    assert found["pcm_zcr_sma_amean"].median() == pytest.approx(2 * 400 / RATE, rel=0.02)
    assert found["pcm_RMSenergy_sma_amean"].median() == pytest.approx(0.5 / np.sqrt(2), rel=0.02)


def test_a_peak_above_full_scale_does_not_wrap():
    assert table(tone(3, 400, 1.5, RATE))["pcm_zcr_sma_amean"].median() == pytest.approx(
        2 * 400 / RATE, rel=0.02
    )


def test_pitch_deltas_do_not_depend_on_the_place_in_the_clip():
    time = np.arange(20 * RATE) / RATE
    phase = 2 * np.pi * 200 * time + 10 * np.sin(2 * np.pi * 2 * time)
    spread = table(sum(0.2 / k * np.sin(k * phase) for k in range(1, 6)))["F0final_sma_de_stddev"]
    assert spread.iloc[-3] == pytest.approx(spread.iloc[2], rel=0.05)
    assert spread.iloc[2] > 0.5


def test_the_authors_settings_give_the_authors_features():
    folder = research_data("opensmile-reference")
    wanted = pd.read_csv(folder / "test_mp3.csv", sep=";")[smile.columns()]
    found = smile.published_windows(folder / "test.mp3")
    assert found.shape == wanted.shape
    errors = (wanted - found).abs() / wanted.std()
    assert (errors.max() <= 0.003).sum() >= 257
    assert errors.median().max() <= 0.001


@given(arrays(np.float32, st.tuples(st.integers(1, 59), st.just(3)), elements=st.integers(-1000, 1000)))
def test_stored_windows_keep_a_thirtieth_of_a_standard_deviation(windows):
    assert (np.abs(unpack_windows(pack_windows(windows)) - windows) <= windows.std(axis=0) / 30 + 1e-3).all()
