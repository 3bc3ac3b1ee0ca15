"""Two classes in one sample, such as a metastasis in the liver around it.

RNA adds up on the linear scale, so a share f of class a in class b has the profile log₂(f·2^a + (1 − f)·2^b). The
genes of both classes are on, which is far from the straight line between the two.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit

from oncometric.model.calibration import conformal_quantile
from oncometric.model.class_profiles import PRIOR_SAMPLES
from oncometric.schema import classifier as declared
from oncometric.schema.classifier import ClassProfiles, Markers
from oncometric.stats.arrays import Floats, Ints, Mask, squared_distances
from oncometric.stats.robust import robust_deviation

MARKERS = 1000  # More genes named the parts no better.
SHARE_LOGITS = np.linspace(-4, 4, 11)  # From 2% to 98%.
ANCHORS = 3
PURE_LEVEL = 0.97  # The share of held-out samples that must pass for pure.
# Where few genes carry the weight, fitting a share gains up to this many genes' worth by chance alone.
CHANCE_GAIN = 6
BACKGROUND_NOISE = 0.25
LEAST_SPREAD = 0.03


class Pairs(NamedTuple):
    """How well each class, and each mixture that holds one of a sample's nearest classes, fits it.

    anchors : (n, anchors), the nearest classes, nearest first
    pure : (n,), the squared distance to the nearest
    distances, shares : (n, anchors, classes), of each pair's best mixture, and the anchor's share in it
    """

    anchors: Ints
    pure: Floats
    distances: Floats
    shares: Floats

    @property
    def gain(self) -> Floats:
        return _gain(self.pure, self.distances.min(axis=(1, 2)))


class Parts(NamedTuple):
    """The best reading of each sample as a mixture. All are (n,).

    main, share : the tumour, where the other part is normal tissue; else the larger part
    gain : by how much it fits better than one class, over the most that is usual for a pure sample
    """

    main: Ints
    other: Ints
    share: Floats
    gain: Floats

    @property
    def are_mixed(self) -> Mask:
        return self.gain > 1


def choose_markers(classes: ClassProfiles) -> Markers:
    contrast = classes.means.var(axis=0) / classes.pooled_variances
    genes = np.sort(np.argsort(-contrast, kind="stable")[:MARKERS])
    return Markers(genes, np.sqrt(contrast[genes]) / classes.pooled_variances[genes], SHARE_LOGITS, ANCHORS)


def mix(first: Floats, second: Floats, share: Floats) -> Floats:
    """The log₂ profile of this share of the first in the second."""
    higher = np.maximum(first, second)  # Taken out, so that no power overflows.
    return higher + np.log2(share * np.exp2(first - higher) + (1 - share) * np.exp2(second - higher))


def fit_pairs(markers: Markers, classes: ClassProfiles, profiles: Floats) -> Pairs:
    """Search the mixtures for preprocessed samples (n, kept genes)."""

    def weighted(values: Floats) -> Floats:
        return (values - values.mean(axis=-1, keepdims=True)) * np.sqrt(markers.weights)

    means = classes.means[:, markers.genes]
    points = weighted(profiles[:, markers.genes] * classes.log_units[markers.genes])
    to_classes = squared_distances(points, weighted(means))
    anchors = np.argsort(to_classes, axis=1, kind="stable")[:, : markers.anchors]
    distances = np.empty((*anchors.shape, len(means), len(markers.logits)))
    for anchor in np.unique(anchors):
        rows, places = np.nonzero(anchors == anchor)
        mixtures = weighted(mix(means[anchor], means[:, None], expit(markers.logits)[:, None]))
        to_mixtures = squared_distances(points[rows], mixtures.reshape(-1, len(markers.genes)))
        distances[rows, places] = to_mixtures.reshape(len(rows), len(means), -1)
    least, logits = _parabolic_minimum(distances, markers.logits)
    least[anchors[..., None] == np.arange(len(means))] = np.inf
    return Pairs(anchors, to_classes.min(axis=1), least, expit(logits))


@dataclass(frozen=True)
class Mixtures(declared.Mixtures):
    """Reads samples as mixtures."""

    @classmethod
    def fit(cls, classes: ClassProfiles, normal: Mask, gain: Floats, nearness: Floats, y: Ints) -> Self:
        """Set the limits from held-out samples that were predicted rightly. `nearness` is (n, classes)."""
        markers = choose_markers(classes)
        noise = markers.weights * classes.pooled_variances[markers.genes]
        by_chance = CHANCE_GAIN * (noise @ noise) / max(noise.sum() ** 2, 1e-300)
        gain_limits = np.full(len(normal), np.inf)
        if len(y):
            overall = conformal_quantile(gain, PURE_LEVEL)
            for label in range(len(normal)):
                own = gain[y == label]
                limit = _shrunk(conformal_quantile(own, PURE_LEVEL), len(own), overall) if len(own) else overall
                gain_limits[label] = max(limit, by_chance)
        usual_leads, lead_spreads = _usual_leads(nearness, y, normal)
        return cls(markers, normal, gain_limits, usual_leads, lead_spreads, BACKGROUND_NOISE)

    def parts(self, classes: ClassProfiles, profiles: Floats, best: Ints) -> Parts:
        """`best` is each sample's best class by the metric."""
        pairs = fit_pairs(self.markers, classes, profiles)
        limits = self.gain_limits[best]
        # A tumour in normal tissue is the likely reading, so any other must fit clearly better.
        likely = self.normal[pairs.anchors][..., None] != self.normal
        handicap = np.where(likely, 1, 1 + np.minimum(limits, 1)[:, None, None])
        chosen = (pairs.distances * handicap).reshape(len(best), -1).argmin(axis=1)
        rows = np.arange(len(best))
        place, partner = np.unravel_index(chosen, pairs.distances.shape[1:])
        anchor = pairs.anchors[rows, place]
        share = pairs.shares[rows, place, partner]
        anchor_is_main = np.where(likely[rows, place, partner], self.normal[partner], share >= 0.5)
        return Parts(
            main=np.where(anchor_is_main, anchor, partner),
            other=np.where(anchor_is_main, partner, anchor),
            share=np.where(anchor_is_main, share, 1 - share),
            gain=pairs.gain / limits,
        )

    def purify(self, classes: ClassProfiles, profiles: Floats, parts: Parts) -> Floats:
        """The profiles (n, kept genes) that the main parts would have had alone.

        A gene that the other part drowns out says nothing, and takes the class's mean.
        """
        share = parts.share[:, None]
        main = classes.means[parts.main]
        fitted = mix(main, classes.means[parts.other], share)
        residuals = profiles * classes.log_units - fitted
        visible = share * np.exp2(main - fitted)
        recovered = visible / (visible**2 + self.background_noise * (1 - visible) ** 2)
        level = residuals.mean(axis=1, keepdims=True)
        return (main + level + recovered * (residuals - level)) / classes.log_units

    def leanings(self, nearness: Floats, best: Ints) -> Floats:
        """By how many standard deviations (n, classes) a sample nearest to normal tissue leans towards each tumour."""
        return (self.usual_leads[best] - _leads(nearness, best)) / self.lead_spreads[best]


def _gain(pure: Floats, mixed: Floats) -> Floats:
    return (pure - mixed) / np.maximum(mixed, 1e-9 * pure + 1e-300)


def _leads(nearness: Floats, labels: Ints) -> Floats:
    """How much nearer (n, classes) each sample is to its own class than to each."""
    return nearness[np.arange(len(labels)), labels, None] - nearness


def _usual_leads(nearness: Floats, y: Ints, normal: Mask) -> tuple[Floats, Floats]:
    """The median and spread of each normal class's lead over each tumour. Other spreads are infinite."""
    usual = np.zeros((len(normal), len(normal)))
    spreads = np.full(usual.shape, np.inf)
    leads = _leads(nearness, y)
    for label in np.unique(y[normal[y]]):
        own = leads[y == label][:, ~normal]
        medians = np.median(own, axis=0)
        usual[label, ~normal] = medians
        spreads[label, ~normal] = np.maximum(robust_deviation(own), LEAST_SPREAD * np.abs(medians) + 1e-12)
    return usual, spreads


def _shrunk(own: float, samples: int, overall: float) -> float:
    return (samples * own + PRIOR_SAMPLES * overall) / (samples + PRIOR_SAMPLES)


def _parabolic_minimum(values: Floats, grid: Floats) -> tuple[Floats, Floats]:
    """The least of the values along their last axis, and where a parabola puts it between the grid's points."""
    middle = np.clip(values.argmin(axis=-1), 1, len(grid) - 2)
    before, at, after = (np.take_along_axis(values, (middle + step)[..., None], -1)[..., 0] for step in (-1, 0, 1))
    steps = np.clip((before - after) / np.maximum(2 * (before - 2 * at + after), 1e-12), -1, 1)
    return values.min(axis=-1), grid[middle] + steps * (grid[1] - grid[0])
