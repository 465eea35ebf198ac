"""A made-up dataset in the layout of a TROMPA-MER export."""

import json

import numpy as np

from tarab.recommender.descriptors import PUBLISHED

SELECTIONS = ("africa", "latam", "mid_east", "choir")
TRACKS, RATERS = 120, 12


def number(track):
    return f"TST{1000 + track // 3}-{1 + track % 3:04}"


def spotify_id(track):
    return f"{track:022}"


def write_export(folder):
    """Raters follow energy and valence, with noise. Every third one hears all music as more negative."""
    rng = np.random.default_rng(0)
    values = {name: rng.random(TRACKS).round(3) for name in PUBLISHED}
    header = [
        "",
        "selection",
        "cdr_track_num",
        "composer_name",
        "artist_name",
        "track_name",
        "track_id",
        "year_rec",
    ]
    lines = [[*header, *PUBLISHED]]
    for t in range(TRACKS):
        about = [
            t,
            SELECTIONS[t % 4],
            number(t),
            f"Band {t // 3}",
            "not found",
            f"Song {t}",
            spotify_id(t),
            1990,
        ]
        lines.append([*about, *(values[name][t] for name in PUBLISHED)])
    notes = [
        {
            "userId": str(rater),
            "externalID": number(t),
            "timestamp": str(1_600_000_000 + TRACKS * rater + t),
            "arousalValue": "1" if values["energy"][t] + rng.normal(0, 0.15) > 0.5 else "-1",
            "valenceValue": "1"
            if values["valence"][t] + rng.normal(0, 0.15) > 0.4 + 0.5 * (rater % 3 == 0)
            else "-1",
        }
        for rater in range(RATERS)
        for t in range(TRACKS)
        if rng.random() < (0.85 if rater < 4 else 0.2)
    ]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "summary.csv").write_text("".join("\t".join(map(str, line)) + "\n" for line in lines))
    (folder / "data_07_03_2022.json").write_text(json.dumps({"annotations": notes}))
    return folder
