from pathlib import Path

import numpy as np
import pytest

from support import research_data
from tarab.errors import TarabError
from tarab.research.datasets import load_dataset
from tarab.research.simulation import Protocol


def sheet(text, **options):
    Path("labels.csv").write_text(text)
    return load_dataset("labels.csv", **options)


@pytest.mark.parametrize(
    ("name", "folder", "listeners", "answers"),
    [("trompa", "trompa-mer", 36, 3289), ("emomusic", "emomusic", 19, 4158)],
)
def test_the_protocol_takes_the_published_listeners(name, folder, listeners, answers):
    dataset = load_dataset(name, origin=research_data(folder))
    chosen = Protocol().listeners(dataset)
    assert (len(chosen), dataset.answered[chosen].sum()) == (listeners, answers)


def test_emomusics_swapped_ratings_are_put_right():
    dataset = load_dataset("emomusic", origin=research_data("emomusic"))
    published, recomputed = dataset.labels()[1].targets, dataset.labels(without=0)[1].targets
    assert min(np.corrcoef(published[:, axis], recomputed[:, axis])[0, 1] for axis in (0, 1)) > 0.98
    assert sum(entry.test for entry in dataset.entries) == 125


def test_the_survey_has_its_participants_and_audio():
    dataset = load_dataset("survey", origin=research_data("language-survey"))
    assert (len(dataset.listeners), sum(entry.path.exists() for entry in dataset.entries)) == (126, 22)


def test_the_deam_release_is_read_with_each_years_own_axes(tmp_path):
    files = {
        "a/static_annotations_averaged_songs_1_2000.csv": "song_id, valence_mean, arousal_mean\n2,3,7\n1001,9,1\n",
        "a/static_annotations_averaged_songs_2000_2058.csv": "song_id, valence_mean, arousal_mean\n2001,5,5\n",
        "b/static_annotations_songs_1_2000.csv": "workerID, SongId, Valence, Arousal\nw,2,7,3\nw,1001,9,1\n",
        "metadata/metadata_2014.csv": "Id,Artist,last.fm labels\n1001,Trio,calm,soft,slow\n",
        "MEMD_audio/1001.mp3": "",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    dataset = load_dataset("emomusic", origin=tmp_path)
    assert [entry.mean for entry in dataset.entries] == [(0.5, -0.5), (-1, 1), (0, 0)]
    assert [rating.quadrant for rating in dataset.ratings] == ["Q2", "Q4"]
    assert (dataset.entries[1].artist, dataset.entries[1].path.name) == ("Trio", "1001.mp3")


def test_a_mean_at_the_midpoint_is_low_and_a_single_rating_there_has_no_quadrant():
    assert list(sheet("file,arousal,valence\na,3,4\n", scale=(1, 5)).labels()[1].counts[0]) == [0, 0, 0, 1]
    rated = sheet("listener,file,arousal,valence\nAna,a,3,4\nBo,a,5,4\n", scale=(1, 5))
    assert (list(rated.labels()[1].counts[0]), list(rated.labels()[1].targets[0])) == (
        [1, 0, 0, 0],
        [0.5, 0.5],
    )


def test_a_listeners_last_answer_counts_and_can_be_left_out():
    dataset = sheet("listener,file,quadrant\nAna,a,Q1\nana,./a,Q2\nBo,a,Q3\n")
    assert [list(dataset.labels(without)[1].counts[0]) for without in (None, 0)] == [
        [0, 1, 1, 0],
        [0, 0, 1, 0],
    ]


@pytest.mark.parametrize(
    ("scale", "cause"),
    [(None, "--scale MIN MAX"), ((1, 5), "row 2: 7 lies outside"), ((9, 1), "MIN below MAX")],
)
def test_the_scale_is_never_guessed(scale, cause):
    with pytest.raises(TarabError, match=cause):
        sheet("file,arousal,valence\na,7,4\n", scale=scale)


def test_the_library_gives_only_the_willing_listeners_blind_answers(practice, pieces):
    for name, quadrant in (("Willing", "Q1"), ("Willing", "Q2"), ("Private", "Q3")):
        practice.listener(name).answer(str(pieces[0]), quadrant)
    with pytest.raises(TarabError, match="agreed to research"):
        load_dataset("library")
    practice.listener("Willing").prefer(research=True)
    assert [(rating.listener, rating.quadrant) for rating in load_dataset("library").ratings] == [
        ("L1", "Q1")
    ]
