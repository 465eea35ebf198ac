"""The numbers that shape the `adaptive` committee. `benchmarks/tune.py` chooses them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    votes: float = 6.0
    """How many of the crowd's answers the content model is worth."""
    artist: float = 2.0
    """After this many well-rated tracks of an artist, half of what they share passes to the others."""
    trust: float = 1.5
    """The evidence at which a rater's weight has moved halfway from 1 to their record."""

    # Prior standard deviations of a listener's correction, in logits.
    bias: float = 0.4
    """Their lean on an axis, whatever the track."""
    gain: float = 0.25
    """How much more or less strongly they follow the prior on an axis."""
    cross: float = 0.25
    """How much the prior on one axis moves them on another."""
    taste: float = 0.2
    """What depends on where the track lies in a view."""
    peers: float = 0.05
    """How much they side with a group of raters who answer alike."""
    product: float = 0.6
    """The third axis's share of all these."""
    guess: float = 20.0
    """How many of the crowd's raters `bias`, `gain` and `cross` are worth, against how those differ."""
    tails: float = 2.0
    """Degrees of freedom of the Student prior, whose heavy tails let an unusual listener be believed."""
