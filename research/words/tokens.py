"""Counting the words of free text in any script, and the reasons that the form offers."""

import functools
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import regex

from tarab.recommender.details import INDUCED, PERCEIVED

_WORD = regex.compile(
    r"\p{Han}+|(?:(?!\p{Han})[\p{L}\p{N}])(?:(?!\p{Han})[\p{L}\p{M}\p{N}\u200c]|['’·](?=\p{L}))*"
)
_HAN = regex.compile(r"\p{Han}")
# Accents on Latin and Greek letters, but not that of ñ; Arabic and Hebrew vowel marks, hamza on alef, tatweel.
# Marks of other scripts are vowels or make other letters.
_MARKS = regex.compile(
    r"(?<=[\p{Latin}\p{Greek}]\p{Mn}*)(?!(?<=n)\u0303)\p{Mn}"
    r"|[\u0591-\u05c7\u0640\u064b-\u0652\u0670]|(?<=\u0627\p{Mn}*)[\u0653-\u0655]"
)


@functools.lru_cache(100_000)
def key(word: str) -> str:
    """What two spellings of one word share."""
    return _MARKS.sub("", unicodedata.normalize("NFKD", word.casefold().replace("’", "'")))


def _phrase(text: str) -> str:
    return " ".join(text.replace("_", " ").lower().split())


KINDS = {_phrase(code): "perceived" for code in PERCEIVED} | {_phrase(code): "induced" for code in INDUCED}
"""Of each reason that the form offers, as it is counted."""


def parts(text: str) -> list[str]:
    """The items of a list, in lower case."""
    return list(filter(None, map(_phrase, regex.split("[|,;]", unicodedata.normalize("NFC", text)))))


def tokens(text: str, *, reasons: bool = False) -> Iterator[str]:
    """In lower case. Among `reasons`, one that the form offers stays whole."""
    for part in parts(text):
        if reasons and part in KINDS:
            yield part
            continue
        for word in _WORD.findall(part):
            if _HAN.match(word):
                import rjieba

                yield from rjieba.cut(word)
            elif key(word):
                yield word


def count_words(*corpora: Iterable[object], reasons: bool = False) -> list[Counter[str]]:
    """For each corpus of texts, the count of each word under its commonest spelling in them all."""
    counts: list[Counter[str]] = [Counter() for _ in corpora]
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for count, texts in zip(counts, corpora, strict=True):
        for text, times in Counter(text for text in texts if isinstance(text, str)).items():
            for word in tokens(text, reasons=reasons):
                count[key(word)] += times
                spellings[key(word)][word] += times
    return [
        Counter({spellings[word].most_common(1)[0][0]: n for word, n in count.items()}) for count in counts
    ]
