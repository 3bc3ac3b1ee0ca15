"""What stands between the evidence for a class and a call."""

from dataclasses import dataclass

from oncometric.schema.space import Space
from oncometric.stats.arrays import Floats, Ints


@dataclass(frozen=True)
class Calibration:
    """Temperature scaling, and a conformal threshold on its probabilities.

    smoothing : the share of probability that is spread evenly, since few samples cannot justify certainty
    candidate_probability : a class with less than this is ruled out
    coverage : what the held-out samples can promise, which for few of them is less than was asked
    """

    temperature: float
    smoothing: float
    candidate_probability: float
    coverage: float


@dataclass(frozen=True)
class Limits:
    """The thresholds of the checks. One that no held-out sample could set is infinite.

    neighbour : within which a similar patient is close
    usual_shift : the median `shift` of held-out samples
    """

    detected: float
    shift: float
    off_axis: float
    off_centre: float
    likeness: float
    class_size: float
    neighbour: float
    usual_shift: float


@dataclass(frozen=True)
class Classifier:
    """A space, with what its held-out samples showed.

    held_out : (n, classes), the evidence for each training sample from a fit that left it out; else NaN
    held_out_neighbours : (n, 10), the rows of its most similar patients in that fit; else −1
    """

    space: Space
    calibration: Calibration
    limits: Limits
    held_out: Floats
    held_out_neighbours: Ints
