"""TROMPA-MER and the language survey, as their authors publish them."""

from pathlib import Path

from tarab.recommender.config import Config
from tarab.recommender.emotions import EMOTIONS
from tarab.recommender.sources import trompa
from tarab.recommender.sources.folder import files_by_name
from tarab.recommender.tables import Row, read_table
from tarab.research.datasets.dataset import Dataset, Entry, Rating

SURVEY = (
    "Gómez-Cañón, Cano, Herrera and Gómez (2020), Joyful for you and tender for us; rated by the survey's "
    "participants. Licence: GPL-3.0, as its repository; the excerpts are commercial previews"
)
_COLUMNS = {"bitterness": "bitter", "sadness": "sad", "tenderness": "tender"}


def load_trompa(config: Config, folder: Path | None, audio: Path | None) -> Dataset:
    folder = folder or trompa.download(config)
    paths = files_by_name(audio) if audio else {}
    entries = [
        Entry(item.id, paths.get(item.id), item.artist, item.region or item.selection, item.descriptors)
        for item in trompa.read_items(folder)
        if item.id
    ]
    ratings = [Rating(vote.listener, vote.track, vote.quadrant) for vote in trompa.read_votes(folder)]
    credit = f"{trompa.CITATION}. Licence: {trompa.LICENCE}"
    return Dataset("trompa", credit, entries, ratings, repeats_qualify=True)


def _strongest(row: Row) -> str | None:
    """The quadrant whose emotions a participant rated highest on average; None for a tie."""
    with row.blamed():
        means = {
            quadrant: sum(row.number(_COLUMNS.get(word, word)) for word in words) / len(words)
            for quadrant, words in EMOTIONS.items()
        }
    best = [quadrant for quadrant, mean in means.items() if mean == max(means.values())]
    return best[0] if len(best) == 1 else None


def load_survey(folder: Path, audio: Path | None) -> Dataset:
    rows = read_table(folder / "data_ratings.all.csv", ("user", "language", "excerpt", "joy"))
    paths = files_by_name(audio or folder)
    entries = [Entry(name, paths.get(name.upper())) for name in sorted({row["excerpt"] for row in rows})]
    ratings = [Rating(f"{row['language']} {row['user']}", row["excerpt"], _strongest(row)) for row in rows]
    return Dataset("survey", SURVEY, entries, ratings)
