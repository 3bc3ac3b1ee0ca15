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
from oncometric.model.neighbours import Reference
from oncometric.schema import classifier as declared
from oncometric.schema.classifier import ClassProfiles, Markers
from oncometric.stats.arrays import Floats, Ints, Mask, row_blocks, squared_distances
from oncometric.stats.robust import robust_deviation

MARKERS = 500  # More genes named the parts no better.
SHARE_LOGITS = np.linspace(-4, 4, 9)  # From 2% to 98%.
SCATTER_RIDGE = 0.5  # Of the mean eigenvalue of the scatter within classes.
ENOUGH_FOR_SCATTER = 1000  # Samples.
PURE_LEVEL = 0.94  # The share of held-out samples that must pass for pure.
# Where few genes carry the weight, fitting a share gains up to this many genes' worth by chance alone.
CHANCE_GAIN = 6
# A larger value pulls a purified part towards its class, and lets an unseen tumour pass for a known one.
BACKGROUND_NOISE = 0.06
LEAST_LEANING = 4.0  # Pure normal tissue hardly ever leans so far.
# In a mixture, an unseen tumour shows mostly by lying between the known ones, and a small part hardly shows at all.
DRIFT_PENALTY = 20.0
DILUTION_PENALTY = 5.0
LEAST_SPREAD = 0.03  # Of a lead. A difference of a few percent never matters, however even the cohort.
FEWEST_FOR_SPREAD = 4
ASSUMED_SPREAD = 0.15  # Of a lead, where too few samples show it.
_DEEPEST = -60  # In log₂, under a gene's highest class. Single precision holds that much.


class Pairs(NamedTuple):
    """How well each sample is fitted by one class, and by each pair of classes in the order of `np.triu_indices`.

    gain : (n,), by what part the squared distance to the nearest class exceeds that to the nearest mixture
    distances, shares : (n, pairs), to each pair's best mixture, and the first class's share in it
    """

    gain: Floats
    distances: Floats
    shares: Floats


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


def choose_markers(reference: Reference, classes: ClassProfiles) -> Markers:
    """The genes that part the classes, and a metric on them that discounts how patients of one class differ."""
    contrast = classes.means.var(axis=0) / classes.pooled_variances
    genes = np.sort(np.argsort(-contrast, kind="stable")[:MARKERS])
    weights = np.sqrt(contrast[genes]) / classes.pooled_variances[genes]
    some = slice(None, None, 1 + len(reference.y) // ENOUGH_FOR_SCATTER)
    residuals = (
        reference.profiles[some][:, genes] * classes.log_units[genes] - classes.means[:, genes][reference.y[some]]
    )
    residuals -= residuals.mean(axis=1, keepdims=True)
    residuals *= np.sqrt(weights)

    # By Woodbury's identity, the metric (I + RᵀR/λ)⁻¹ is I − DᵀD for these discounted directions D.
    gram = residuals @ residuals.T
    scatter = max(gram.trace(), 1e-300)
    ridge = SCATTER_RIDGE * scatter / np.clip(len(gram) - len(classes.means), 1, len(genes))
    # SciPy's triangular solve would wake a second BLAS, whose idle threads slow NumPy's to half.
    discounted = np.linalg.inv(np.linalg.cholesky(gram + ridge * np.eye(len(gram)))) @ residuals
    left_over = ridge * np.vdot(discounted, discounted) / scatter
    # An unusually clean sample must not turn a trifle into a large gain.
    least_noise = left_over * (classes.variances[:, genes] @ weights).min() / 2
    return Markers(genes, weights, discounted.astype(np.float32), float(least_noise), SHARE_LOGITS)


def mix(first: Floats, second: Floats, share: Floats) -> Floats:
    """The log₂ profile of this share of the first in the second."""
    higher = np.maximum(first, second)  # Taken out, so that no power overflows.
    return higher + np.log2(share * np.exp2(first - higher) + (1 - share) * np.exp2(second - higher))


def fit_pairs(markers: Markers, classes: ClassProfiles, profiles: Floats) -> Pairs:
    """Search the mixtures for preprocessed samples (n, kept genes)."""
    highest = classes.means[:, markers.genes].max(axis=0)
    means = np.maximum(classes.means[:, markers.genes] - highest, _DEEPEST).astype(np.float32)
    root_weights = np.sqrt(markers.weights, dtype=np.float32)
    middle = means.mean(axis=0)

    def placed(values: Floats) -> Floats:
        """In place. A sample's overall level says nothing, so it is taken out."""
        values -= middle
        values -= values.mean(axis=1, keepdims=True)
        values *= root_weights
        return values

    points = placed((profiles[:, markers.genes] * classes.log_units[markers.genes] - highest).astype(np.float32))
    discounted_points = points @ markers.discounted.T

    def distances_to(values: Floats) -> Floats:
        others = placed(values)
        return squared_distances(points, others) - squared_distances(discounted_points, others @ markers.discounted.T)

    linear = np.exp2(means)
    shares = expit(np.column_stack([markers.logits, -markers.logits])).astype(np.float32)
    pairs = np.column_stack(np.triu_indices(len(means), 1))
    distances = np.empty((len(points), len(pairs)))
    logits = np.empty(distances.shape)
    for some in row_blocks(len(pairs), len(shares) * len(highest)):
        mixtures = np.log2(shares @ linear[pairs[some]]).reshape(-1, len(highest))
        to_mixtures = distances_to(mixtures).reshape(len(points), -1, len(shares))
        distances[:, some], logits[:, some] = _parabolic_minimum(to_mixtures, markers.logits)
    pure = distances_to(means).min(axis=1)
    mixed = distances.min(axis=1)
    return Pairs((pure - mixed) / np.maximum(mixed, markers.least_noise + 1e-30), distances, expit(logits))


@dataclass(frozen=True)
class Mixtures(declared.Mixtures):
    """Reads samples as mixtures."""

    @classmethod
    def fit(
        cls, reference: Reference, classes: ClassProfiles, normal: Mask, gain: Floats, nearness: Floats, y: Ints
    ) -> Self:
        """Set the limits from held-out samples that were predicted rightly."""
        markers = choose_markers(reference, classes)
        noise = markers.weights * classes.pooled_variances[markers.genes]
        by_chance = CHANCE_GAIN * (noise @ noise) / max(noise.sum() ** 2, 1e-300)
        gain_limits = np.full(len(normal), np.inf)
        if len(y):
            overall = conformal_quantile(gain, PURE_LEVEL)
            for label in range(len(normal)):
                own = gain[y == label]
                limit = _shrunk(conformal_quantile(own, PURE_LEVEL), len(own), overall) if len(own) else overall
                gain_limits[label] = max(limit, by_chance)
        usual_leads, lead_spreads = _usual_leads(reference, nearness, y, normal)
        return cls(
            markers,
            normal,
            gain_limits,
            usual_leads,
            lead_spreads,
            BACKGROUND_NOISE,
            LEAST_LEANING,
            DRIFT_PENALTY,
            DILUTION_PENALTY,
        )

    def parts(self, classes: ClassProfiles, profiles: Floats, best: Ints) -> Parts:
        """`best` is each sample's best class by the metric."""
        pairs = fit_pairs(self.markers, classes, profiles)
        limits = self.gain_limits[best]
        firsts, seconds = np.triu_indices(len(self.normal), 1)
        # A tumour in normal tissue is the likely reading, so any other must fit clearly better.
        likely = self.normal[firsts] != self.normal[seconds]
        chosen = (pairs.distances * np.where(likely, 1, 1 + np.minimum(limits, 1)[:, None])).argmin(axis=1)
        first = firsts[chosen]
        second = seconds[chosen]
        share = pairs.shares[np.arange(len(best)), chosen]
        first_is_main = np.where(likely[chosen], self.normal[second], share >= 0.5)
        return Parts(
            main=np.where(first_is_main, first, second),
            other=np.where(first_is_main, second, first),
            share=np.where(first_is_main, share, 1 - share),
            gain=pairs.gain / limits,
        )

    def main_parts(self, classes: ClassProfiles, profiles: Floats, parts: Parts) -> tuple[Floats, Floats]:
        """Two estimates (n, kept genes) of the profile that each main part would have had alone.

        The first differs from its class just as the sample does from its fitted mixture, which shows how well that
        fits. The second undoes the dilution of those differences, at the price of noise, which shows its class.
        In it, a gene that the other part drowns out takes the class's mean.
        """
        share = parts.share[:, None]
        main = classes.means[parts.main]
        fitted = mix(main, classes.means[parts.other], share)
        residuals = profiles * classes.log_units - fitted
        level = residuals.mean(axis=1, keepdims=True)
        visible = share * np.exp2(main - fitted)
        undiluted = (residuals - level) * visible / (visible**2 + self.background_noise * (1 - visible) ** 2)
        return (main + residuals) / classes.log_units, (main + level + undiluted) / classes.log_units

    def leanings(self, nearness: Floats, best: Ints) -> Floats:
        """By how many standard deviations (n, classes) a sample nearest to normal tissue leans towards each tumour."""
        return (self.usual_leads[best] - _leads(nearness, best)) / self.lead_spreads[best]


def _leads(nearness: Floats, labels: Ints) -> Floats:
    """How much nearer (n, classes) each sample is to its own class than to each."""
    return nearness[np.arange(len(labels)), labels, None] - nearness


def _usual_leads(reference: Reference, nearness: Floats, y: Ints, normal: Mask) -> tuple[Floats, Floats]:
    """The median and spread of each normal class's lead over each tumour. Other spreads are infinite.

    A class with too few held-out samples takes the lead of its centre, so that its test is never skipped.
    """
    usual = squared_distances(reference.centres) / reference.separation
    spreads = ASSUMED_SPREAD * usual
    leads = _leads(nearness, y)
    for label in np.flatnonzero(normal & (np.bincount(y, minlength=len(normal)) >= FEWEST_FOR_SPREAD)):
        usual[label] = np.median(leads[y == label], axis=0)
        spreads[label] = robust_deviation(leads[y == label])
    spreads = np.maximum(spreads, LEAST_SPREAD * np.abs(usual) + 1e-12)
    return usual, np.where(normal[:, None] & ~normal, spreads, np.inf)


def _shrunk(own: float, samples: int, overall: float) -> float:
    return (samples * own + PRIOR_SAMPLES * overall) / (samples + PRIOR_SAMPLES)


def _parabolic_minimum(values: Floats, grid: Floats) -> tuple[Floats, Floats]:
    """The least value along the last axis, and where it lies, by a parabola through three of the grid's points."""
    middle = np.clip(values.argmin(axis=-1), 1, len(grid) - 2)
    before, at, after = np.moveaxis(np.take_along_axis(values, middle[..., None] + [-1, 0, 1], axis=-1), -1, 0)
    slope = (after - before) / 2
    curvature = np.maximum(before - 2 * at + after, 1e-12)
    steps = np.clip(-slope / curvature, -1, 1)
    least = np.clip(at + steps * (slope + steps * curvature / 2), 0, values.min(axis=-1))
    return least, grid[middle] + steps * (grid[1] - grid[0])
