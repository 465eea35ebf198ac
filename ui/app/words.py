"""The listener's words for the things that the library knows by a name of its own."""

from tarab.recommender import details, regions
from tarab.recommender.emotions import EMOTIONS
from tarab.ui.app.language import N_, _

_FEELS = {
    "Q1": N_("Energetic and positive"),
    "Q2": N_("Energetic and negative"),
    "Q3": N_("Calm and negative"),
    "Q4": N_("Calm and positive"),
}
ON_THE_MAP = ("Q2", "Q1", "Q3", "Q4")
"""As the map is read, from the top left."""

_EMOTIONS = {
    "joy": (N_("Joy"), N_("happy, cheerful, lively")),
    "power": (N_("Power"), N_("strong, heroic, triumphant")),
    "surprise": (N_("Surprise"), N_("astonished, amazed, startled")),
    "anger": (N_("Anger"), N_("furious, enraged, annoyed")),
    "fear": (N_("Fear"), N_("afraid, anxious, threatened")),
    "tension": (N_("Tension"), N_("nervous, restless, agitated")),
    "bitterness": (N_("Bitterness"), N_("resentful, disappointed, hurt")),
    "sadness": (N_("Sadness"), N_("sorrowful, gloomy, tearful")),
    "peace": (N_("Peace"), N_("serene, soothed, at rest")),
    "tenderness": (N_("Tenderness"), N_("affectionate, gentle, loving")),
    "transcendence": (N_("Transcendence"), N_("spiritual, inspired, uplifted")),
}
_PERCEIVED = (
    *(N_("Fast tempo"), N_("Slow tempo"), N_("Changes of tempo"), N_("It is loud"), N_("It is quiet")),
    *(N_("Changes of loudness"), N_("How notes are joined"), N_("How long notes are"), N_("Timbre")),
    *(N_("Vibrato"), N_("Major mode"), N_("Minor mode"), N_("Consonance"), N_("Dissonance"), N_("Harmony")),
    *(N_("The shape of the melody"), N_("The lyrics")),
)
_INDUCED = (
    *(N_("It gives me chills"), N_("It brings back a memory"), N_("It shows on my face")),
    *(N_("I want to dance or move"), N_("I see an image"), N_("I tap along"), N_("It gives me pleasure")),
    *(N_("I catch its emotion"), N_("It makes me expect something"), N_("It sets off a thought")),
    *(
        N_("I want to sing"),
        N_("I have learnt to react so"),
        N_("It stimulates me"),
        N_("It fills me with awe"),
    ),
)
REASONS = dict(zip((*details.PERCEIVED, *details.INDUCED), (*_PERCEIVED, *_INDUCED), strict=True))
_MOODS = (
    *(N_("Excited"), N_("Cheerful"), N_("Relaxed"), N_("At ease"), N_("Bored")),
    *(N_("Sad"), N_("Irritated"), N_("Tense"), N_("Neutral")),
)
MOODS = dict(zip(details.MOODS, _MOODS, strict=True))
_REGIONS = dict(
    zip(regions.REGIONS, (N_("West Africa"), N_("Latin America"), N_("Middle East")), strict=True)
)
_COLLECTIONS = {
    "all": N_("All music"),
    "own": N_("My own music"),
    "folder": N_("My own music"),
    "archives": N_("Catalogues and archives"),
    "practice": N_("Practice set (synthetic)"),
    "trompa": N_("The TROMPA-MER catalogue"),
    "starter": N_("The starter set"),
    "library": N_("Library"),
}


def feel(quadrant: str) -> str:
    return _(_FEELS[quadrant])


def emotion(word: str) -> str:
    return _(_EMOTIONS[word][0])


def synonyms(word: str) -> str:
    return _(_EMOTIONS[word][1])


def emotions_of(quadrant: str) -> str:
    return " · ".join(map(emotion, EMOTIONS[quadrant]))


def region(name: str) -> str:
    return _(_REGIONS[name]) if name in _REGIONS else name


def collection(name: str) -> str:
    """A campaign or a source. A folder is called by its path."""
    return _(_COLLECTIONS[name]) if name in _COLLECTIONS else name
