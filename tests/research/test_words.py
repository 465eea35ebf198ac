from collections import Counter

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial.distance import jensenshannon

import tarab
from tarab.research.annotations import Annotations
from tarab.research.words.shifts import shift
from tarab.research.words.tokens import count_words

COUNTS = st.dictionaries(st.sampled_from("abcde"), st.integers(1, 50), min_size=1).map(Counter)


@given(COUNTS, COUNTS)
def test_contributions_add_up_to_the_whole_difference(first, second):
    p, q = ([counts[word] for word in "abcde"] for counts in (first, second))
    entropy, proportion, divergence = (
        shift(first, second, measure).contribution for measure in ("entropy", "proportion", "jensen-shannon")
    )
    assert entropy.sum() == pytest.approx(stats.entropy(q, base=2) - stats.entropy(p, base=2))
    assert proportion.sum() == pytest.approx(0)
    assert divergence.abs().sum() == pytest.approx(jensenshannon(p, q, base=2) ** 2)


@pytest.mark.parametrize(
    ("texts", "counts"),
    [
        (["Alegría", "alegria!", "ALEGRI\u0301A"], {"alegría": 3}),
        (["pena", "peña", "il·lusió, l’amor"], {"pena": 1, "peña": 1, "il·lusió": 1, "l’amor": 1}),
        (["حُزْن", "حزن", "حـــزن، حزن", "أمل", "أمل امل"], {"حزن": 4, "أمل": 3}),
        (["平静的音乐", "很平静ok"], {"平静": 2, "的": 1, "音乐": 1, "很": 1, "ok": 1}),
        (["शांति", "शांत"], {"शांति": 1, "शांत": 1}),
    ],
)
def test_spellings_of_a_word_count_as_one(texts, counts):
    assert count_words(texts) == [counts]


@pytest.fixture
def answers():
    rows = {
        "listener": list("ABC"),
        "track": "a",
        "quadrant": ["Q1", "Q4", "Q3"],
        "word": ["快乐", "paz", "حزن"],
        "reasons_arousal": ["Fast_tempo|Timbre", "fast tempo,Feel_pleasure", "the harmony is odd"],
        "reasons_emotion": ["Memories_of_somebody/something", None, None],
    }
    return Annotations.of("made up", "Nobody", pd.DataFrame(rows))


def test_reasons_and_free_words_are_compared_as_in_the_paper(answers):
    report = tarab.words(answers, measure="proportion")
    assert list(report["free_words"].contribution) == [1, -0.5, -0.5]
    assert report["reasons"].set_index("word")["first"]["fast tempo"] == 2
    kinds = report["reason_kinds"].set_index("reasons_for")
    assert list(kinds.loc["arousal"]) == [3, 1, 1, 0.75, 0.25]
    assert kinds.induced_share["emotion"] == 1


def test_any_two_groups_are_compared_and_an_empty_one_is_named(answers):
    table = tarab.words(answers, first="listener=B")["free_words"].set_index("word")
    assert (list(table.loc["paz", ["first", "second"]]), table.second.sum()) == ([1, 0], 2)
    notes = tarab.words(answers, first="listener=B", second="quadrant=Q2").notes
    assert "There are no free words for quadrant=Q2, so free words are not compared." in notes
