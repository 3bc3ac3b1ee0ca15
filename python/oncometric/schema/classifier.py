"""What stands between the evidence for a class and a call."""

from dataclasses import dataclass

import pandas as pd

from oncometric.schema.space import Space
from oncometric.stats.arrays import Floats, Ints, Mask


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
class Hierarchy:
    """What a sample can be called: each class, then each group of classes, the most specific first.

    members : (classes + groups, classes), the classes that each stands for
    """

    groups: pd.Index
    members: Mask


@dataclass(frozen=True)
class ClassProfiles:
    """Each class, gene by gene, in centred log₂ values.

    log_units : (genes,), which take a preprocessed profile to those values
    means, variances, highest : (classes, genes)
    pooled_variances : (genes,), within the classes
    """

    log_units: Floats
    means: Floats
    variances: Floats
    highest: Floats
    pooled_variances: Floats


@dataclass(frozen=True)
class Typicality:
    """Atypicality is a weighted sum of signs, each less its usual value and kept within its bounds.

    weights, usual, lowest, highest : (signs,)
    usual_alignment : (classes + groups,)
    """

    weights: Floats
    usual: Floats
    lowest: Floats
    highest: Floats
    usual_alignment: Floats


@dataclass(frozen=True)
class Markers:
    """The search for two classes in one sample.

    genes, weights : (markers,), their places among the kept genes, and what a squared difference in each counts
    discounted : (samples, markers), the directions in which one class varies, whose squares are taken off again
    least_noise : the least squared distance that a gain is measured against
    logits : the shares that are tried, as evenly spaced log odds
    """

    genes: Ints
    weights: Floats
    discounted: Floats
    least_noise: float
    logits: Floats


@dataclass(frozen=True)
class Mixtures:
    """When a sample is a mixture, and when normal tissue shows signs of tumour.

    normal : (classes,), which are healthy tissue
    gain_limits : (classes,), by how much a mixture must fit better than each
    usual_leads, lead_spreads : (classes, classes), of each normal class over each tumour, on its held-out samples
    background_noise : the variance of the other part of a mixture, over that of the part to be recovered
    least_leaning : towards a tumour, in standard deviations, for it to be called in what is nearest to normal tissue
    drift_penalty : added to the atypicality of a main part that lies halfway to another class
    dilution_penalty : added to that of a main part with no share at all
    """

    markers: Markers
    normal: Mask
    gain_limits: Floats
    usual_leads: Floats
    lead_spreads: Floats
    background_noise: float
    least_leaning: float
    drift_penalty: float
    dilution_penalty: float


@dataclass(frozen=True)
class Replicates:
    """How a rerun of a training sample is told from another patient.

    genes, weights : (some genes,), their places among the kept genes, and the factor on each
    ratio, gap : a rerun's squared distance is under these shares of an unrelated one's, and of the next sample's
    most : the most reruns of one sample that can be told
    unrelated : the usual squared distance between near patients, for a class too small to show its own
    """

    genes: Ints
    weights: Floats
    ratio: float
    gap: float
    most: int
    unrelated: float


@dataclass(frozen=True)
class Limits:
    """The thresholds of the checks, by their names. One that no held-out sample could set is infinite.

    neighbour : within which a similar patient is close
    usual_shift : the median `shift` of held-out samples
    """

    detected: float
    shift: float
    contrast: float
    unknown: float
    mixture_fit: float
    tumour_share: float
    tumour_type: float
    guessing: float
    class_size: float
    typicality: float
    tumour_signs: float
    neighbour: float
    usual_shift: float


@dataclass(frozen=True)
class Classifier:
    """A space, with what its held-out samples showed.

    guessing : the p-value of the held-out evidence, had the labels been dealt at random
    confounded : (classes,), those that cannot be told from a batch, unless the user accepted that
    held_out : (n, classes), the evidence for each training sample from a fit that left it out; else NaN
    held_out_neighbours : (n, 10), the rows of its most similar patients in that fit; else −1
    confirmed : (n,), where that fit predicted its label, and found it typical
    """

    space: Space
    calibration: Calibration
    hierarchy: Hierarchy
    class_profiles: ClassProfiles
    typicality: Typicality
    mixtures: Mixtures
    replicates: Replicates
    limits: Limits
    guessing: float
    confounded: Mask
    held_out: Floats
    held_out_neighbours: Ints
    confirmed: Mask
