"""Which tracks may be put before a listener, in which order of need, and which of them to recommend."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from tarab.recommender.catalogue import Catalogue
from tarab.recommender.players import Player, embeds_for
from tarab.recommender.track import PRACTICE, Track

FRESH_TIERS = 3
"""Tiers from here on hold tracks that the listener has met."""


@dataclass(frozen=True)
class Scope:
    """A part of the library. The default is all of it."""

    region: str | None = None
    sources: Collection[str] | None = None
    players: Sequence[Player] = ()
    """Those that may play a track without a file."""

    def holds(self, track: Track) -> bool:
        wanted = self.region in (None, track.region) and (
            self.sources is None or track.source in self.sources
        )
        return wanted and bool(track.path or embeds_for(track, self.players))

    def plays(self, track: Track) -> bool:
        """Unlike `holds`, this looks on the disk."""
        return track.on_disk or bool(embeds_for(track, self.players))


def tiers(catalogue: Catalogue, met: Iterable[tuple[str, float]]) -> np.ndarray:
    """A track is offered only when every lower tier is used up.

    Tier 0 is new music, 1 a catalogue's selections that are no region, and 2 the practice set. Then
    follow the tracks that were `met`, given with a time: the half that was met longer ago, then the rest.
    """
    tier = np.array([2 if t.source == PRACTICE else 1 if t.selection else 0 for t in catalogue.tracks], int)
    newest_first = dict.fromkeys(track for track, _ in sorted(met, key=lambda event: -event[1]))
    for order, track in enumerate(newest_first):
        tier[catalogue.index[track]] = FRESH_TIERS + (2 * order < len(newest_first))
    return tier


def best_for(wanted: Sequence[int], chances: np.ndarray, tier: np.ndarray) -> list[tuple[int, int]]:
    """A (row, quadrant) for each wanted quadrant, or for as many as there are rows.

    Each takes the unused row of the lowest tier that is most likely to be heard so. Rows whose most
    probable quadrant it is are dealt first, so no quadrant loses its only track to another's second best.
    """
    likeliest, free = chances.argmax(axis=1), np.ones(len(tier), bool)
    chosen: dict[int, int] = {}
    for level in np.unique(np.sort(tier)[: len(wanted)]):
        for strict in (True, False):
            for slot, quadrant in enumerate(wanted):
                rows = np.flatnonzero(free & (tier == level) & ((likeliest == quadrant) | (not strict)))
                if slot not in chosen and len(rows):
                    chosen[slot] = int(rows[chances[rows, quadrant].argmax()])
                    free[chosen[slot]] = False
    return [(chosen[slot], wanted[slot]) for slot in sorted(chosen)]
