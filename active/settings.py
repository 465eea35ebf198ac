"""The numbers that shape the `adaptive` committee. `benchmarks/tune.py` chooses them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    votes: float = 4.0
    """How many of the crowd's answers the content model is worth."""
    habit: float = 10.0
    """After this many answers, half of a rater's habit is taken out of their votes."""
    trust: float = 3.0
    """The evidence at which a rater's weight has moved halfway from 1 to their record."""

    # Prior standard deviations of a listener's correction, in logits.
    bias: float = 0.3
    """Their lean on an axis, whatever the track."""
    gain: float = 0.2
    """How much more or less strongly they follow the prior on an axis."""
    cross: float = 0.1
    """How much the prior on one axis moves them on another."""
    taste: float = 0.4
    """What depends on where the track lies in a view."""
    peers: float = 0.1
    """How much they side with a group of raters who answer alike."""
    product: float = 0.6
    """The third axis's share of all these."""
    tails: float = 4.0
    """Degrees of freedom of the Student prior, whose heavy tails let an unusual listener be believed."""
