"""What a model needs to answer for samples from another lab or platform."""

from dataclasses import dataclass
from enum import StrEnum

from oncometric.stats.arrays import Floats, Ints, Mask


class Route(StrEnum):
    """How a query was called."""

    SAME_SITE = "same_site"
    SHARED_GENES = "shared_genes"
    OTHER_SITE = "other_site"
    ADAPTED = "adapted"
    CENTRED = "centred"
    SUMMARIES = "summaries"

    @property
    def description(self) -> str:
        return _DESCRIPTIONS[self]


_DESCRIPTIONS = {
    Route.SAME_SITE: "Classified as measured in the same way as the training samples.",
    Route.SHARED_GENES: "Classified by the model refitted on the genes that were measured in this sample's file.",
    Route.OTHER_SITE: "Classified alone as from another lab or platform, by marker genes and with wider doubt.",
    Route.ADAPTED: "Classified by a model that was adapted to this lab or platform, on earlier samples from it.",
    Route.CENTRED: "Classified with the lab's effect estimated from all samples of this run, so it depends on them.",
    Route.SUMMARIES: "Classified by the marker genes of an exported model, which holds no patients to compare with.",
}


@dataclass(frozen=True)
class MarkerSettings:
    """The constants of the marker metric. `model.sites.markers.SETTINGS` has their values and reasons."""

    site_variance: float
    noise_margin: float
    even_share: float
    least_distinct: float
    spread: float
    gene_noise: float
    attenuation: float
    attenuation_spread: float
    freedom: float
    class_share: float
    level_share: float
    least_resemblance: float
    least_baseline: float
    centred_baseline: float
    least_detected: float
    least_likeness: float
    same_sample: float
    most_shift: float
    least_contrast: float
    least_contrast_elsewhere: float


@dataclass(frozen=True)
class Support:
    """What a training cohort can bear out, on any route. The fields are those of `Classifier` and its `Limits`."""

    guessing: float
    guessing_level: float
    confounded: Mask


@dataclass(frozen=True)
class ClassSummary:
    """Log values by class.

    means : (classes, genes)
    variances : (genes,), within a class, once each sample's own level is taken off
    sizes : (classes,), in patients
    """

    means: Floats
    variances: Floats
    sizes: Ints


@dataclass(frozen=True)
class Markers:
    """Class summaries, and where held-out samples lay along the contrasts of their means.

    centres : (classes, classes − 1)
    covariance : (classes − 1, classes − 1), about those centres
    length : of a usual sample's deviation from the baseline, in the marker metric
    likeness : the usual cosine of that deviation and its class's
    """

    settings: MarkerSettings
    summary: ClassSummary
    centres: Floats
    covariance: Floats
    length: float
    likeness: float
