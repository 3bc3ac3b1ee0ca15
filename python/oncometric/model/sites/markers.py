"""Probabilities for one sample from an unknown site, and whether it resembles its class at all."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from oncometric.errors import InputError
from oncometric.model.held_out import LEAST_CONTRAST
from oncometric.model.sites.marker_metric import TINY, MarkerMetric, Placed, contrasts
from oncometric.model.sites.summary import ClassSummary
from oncometric.model.training_set import TrainingSet
from oncometric.model.tuning import inner_splits
from oncometric.schema import sites as declared
from oncometric.schema.recipe import Recipe
from oncometric.schema.sites import MarkerSettings
from oncometric.stats.arrays import Floats, Ints, Mask, softmax

# Chosen on pairs of public studies: docs/sites.md. A model stores them, and keeps its answers if they change here.
SETTINGS = MarkerSettings(
    site_variance=6.0,  # Sites move a gene with this many times the mean variance within a class.
    noise_margin=2.0,  # A marker's squared fold change is this many times its sampling variance, or more.
    even_share=0.01,  # Of the weight goes to all genes alike. They show a sample's level where the markers cannot.
    least_distinct=0.1,  # The share of the markers' common profile that must not follow from the classes.
    spread=0.5,  # The share of the held-out covariance that is left once a site has lengthened the deviation.
    gene_noise=2.0,  # Genes move together, so a site moves positions by more than independent noise would.
    attenuation=0.7,  # The usual share of a class's signal that another site shows.
    attenuation_spread=0.7,  # The standard deviation of its logarithm.
    freedom=8.0,  # Of the t distribution of positions.
    class_share=0.4,  # Of `resemblance`, the part that is likeness. The rest is correlation.
    level_share=0.05,  # Another tissue has the markers of no class, and loses about this much for it.
    least_resemblance=0.478,
    least_baseline=0.1,  # Ratios and z-scores correlate about 0 with the baseline, and another platform 0.3 to 0.7.
    centred_baseline=0.4,  # Values about zero are taken for ratios or z-scores, unless they correlate this much.
    least_detected=0.05,  # Platforms differ so much in this that only a nearly empty sample can be told.
    least_likeness=0.5,  # Of the held-out median.
    same_sample=0.95,  # A rerun's deviation mostly has such a cosine with its original's.
    most_shift=1.5,  # Times the usual distance of a sample from its class's mean.
    least_contrast=LEAST_CONTRAST,
    least_contrast_elsewhere=0.1,  # Another platform may compress the spread over the genes far more.
)

# Beside one for each class. The regression takes three, and needs some left over to judge its fit by.
SPARE_GENES = 8
_ATTENUATION_NODES = np.linspace(-2, 2, 5)  # In standard deviations.


class Reading(NamedTuple):
    """What the markers make of some samples.

    values : (n, genes), their log values with the blanks filled
    evidence : (n, classes), log likelihoods less the highest
    """

    values: Floats
    placed: Placed
    evidence: Floats
    probabilities: Floats
    measures: dict[str, Floats]


@dataclass(frozen=True)
class Markers(declared.Markers):
    summary: ClassSummary

    @classmethod
    def fit(cls, training: TrainingSet, recipe: Recipe, settings: MarkerSettings) -> Self:
        """Fit on complete log values, holding samples out in the recipe's inner folds."""
        require_genes(training.X.shape[1], len(training.classes))
        values, y = training.X, training.y
        summary = ClassSummary.of(values, y, training.patients)
        n_classes = len(summary.sizes)
        positions = np.full((len(y), n_classes - 1), np.nan)
        lengths, likeness = np.full((2, len(y)), np.nan)
        # A cohort too small for any split is placed by its own metric. Its classes of one are never called.
        for fitted, held_out in inner_splits(training, recipe) or [(np.arange(len(y)),) * 2]:
            metric = MarkerMetric.fit(ClassSummary.of(values[fitted], y[fitted], training.patients[fitted]), settings)
            placed = metric.place(values[held_out])
            positions[held_out] = placed.positions
            lengths[held_out] = placed.lengths
            likeness[held_out] = metric.likeness(placed)[np.arange(len(held_out)), y[held_out]]

        tested = ~np.isnan(lengths)
        centres = contrasts(n_classes)
        tested_classes = np.unique(y[tested])
        for label in tested_classes:
            centres[label] = positions[tested & (y == label)].mean(axis=0)
        residuals = positions[tested] - centres[y[tested]]
        covariance = residuals.T @ residuals / max(len(residuals) - len(tested_classes), 1)
        return cls(settings, summary, centres, covariance, float(np.nanmean(lengths)), float(np.nanmedian(likeness)))

    @cached_property
    def metric(self) -> MarkerMetric:
        return MarkerMetric.fit(self.summary, self.settings)

    def on(self, columns: Ints) -> Self:
        """On fewer genes, without the samples to hold out again: the noise that fewer genes add is added."""
        require_genes(len(columns), len(self.centres))
        fewer = replace(self, summary=self.summary.on(columns))
        added = fewer.metric.position_noise(fewer.summary.variances)
        added -= self.metric.position_noise(self.summary.variances)
        variances, axes = np.linalg.eigh(added)
        return replace(fewer, covariance=self.covariance + (axes * np.maximum(variances, 0)) @ axes.T)

    def read(self, values: Floats) -> Reading:
        """Read each sample of log values (n, genes) on its own. NaN is a blank."""
        metric, settings = self.metric, self.settings
        blank = np.isnan(values)
        values, baseline = _filled(values, blank, self.summary.baseline)
        about_zero = np.abs(values.mean(axis=1)) < values.std(axis=1) / 2
        baseline[about_zero & (baseline < settings.centred_baseline)] = 0
        placed = metric.place(values)
        evidence = self._log_likelihoods(placed.positions * (self.length / placed.lengths)[:, None])
        smoothing = 1 / (self.summary.sizes.sum() + 2)  # Laplace's rule of succession
        probabilities = (1 - smoothing) * softmax(evidence) + smoothing / evidence.shape[1]

        best = evidence.argmax(axis=1)
        of_best = np.arange(len(best)), best
        likeness = metric.likeness(placed)[of_best]
        resemblance = (
            settings.class_share * likeness + (1 - settings.class_share) * metric.correlations(values)[of_best]
        )
        misfit = (values - self.summary.means[best]).std(axis=1)
        measures = {
            "gene_coverage": self._gene_coverage(blank, best),
            "baseline": baseline,
            "shift": misfit / np.sqrt(self.summary.variances.mean() + TINY),
            "markers": resemblance + settings.level_share * placed.marker_levels,
            "likeness": likeness,
            "class_size": self.summary.sizes[best] * 1.0,
        }
        return Reading(values, placed, evidence, probabilities, measures)

    def at_training_site(self, reading: Reading) -> Floats:
        """The samples' log values (n, genes), had they the training site's level, baseline and spread."""
        best = reading.evidence.argmax(axis=1)
        return (self.summary.means - self.metric.signatures)[best] + self.length * reading.placed.deviations

    def contributions(self, reading: Reading, best: Ints, second: Ints) -> Floats:
        """Each gene's part (n, genes) of the margin between two classes, at the usual attenuation."""
        first, other = (self.settings.attenuation * self.centres[labels] for labels in (best, second))
        pull = (first - other) @ self._whitening @ self._whitening.T @ self.metric.to_positions
        return (self.length * reading.placed.deviations - self.metric.profiles_at((first + other) / 2)) * pull

    @cached_property
    def _whitening(self) -> Floats:
        noise = self.metric.position_noise(np.full(len(self.summary.variances), self.length**2))
        return whitener(self.settings.spread * self.covariance + self.settings.gene_noise * noise)

    def _log_likelihoods(self, positions: Floats) -> Floats:
        """Under each class, a t distribution about its centre, averaged over how much of that the site shows."""
        settings = self.settings
        whitening = self._whitening
        attenuations = settings.attenuation * np.exp(settings.attenuation_spread * _ATTENUATION_NODES)
        centres = attenuations[:, None, None] * (self.centres @ whitening)
        points = positions @ whitening
        distances = (points**2).sum(axis=1)[:, None] - 2 * points @ centres.mT + (centres**2).sum(axis=2)[:, None]
        tails = (settings.freedom + len(whitening)) / 2 * np.log1p(np.maximum(distances, 0) / settings.freedom)
        evidence = np.logaddexp.reduce(-tails - _ATTENUATION_NODES[:, None, None] ** 2 / 2)
        return evidence - evidence.max(axis=1, keepdims=True)

    def _gene_coverage(self, blank: Mask, best: Ints) -> Floats:
        """For each sample, the least share of the distance from its best class to another that its genes carry."""
        coverage = np.ones(len(best))
        partial = blank.any(axis=1)
        for label in np.unique(best[partial]):
            rows = partial & (best == label)
            shares = (self.metric.signatures - self.metric.signatures[label]) ** 2 * self.metric.weights
            shares /= np.maximum(shares.sum(axis=1, keepdims=True), TINY)
            coverage[rows] = np.maximum(1 - (blank[rows] @ shares.T).max(axis=1), 0)
        return coverage


def require_genes(n_genes: int, n_classes: int) -> None:
    if n_genes < n_classes + SPARE_GENES:
        raise InputError(
            f"It takes {n_classes + SPARE_GENES} genes to tell a site's effect from {n_classes} classes, and there "
            f"are {n_genes} to go by. Train on more genes, and on those that the other site measures too."
        )


def whitener(covariance: Floats) -> Floats:
    """The matrix that takes rows of this covariance to rows of the identity's."""
    variances, axes = np.linalg.eigh(covariance)
    return axes / np.sqrt(np.maximum(variances, TINY * variances[-1] + TINY**2))


def _filled(values: Floats, blank: Mask, baseline: Floats) -> tuple[Floats, Floats]:
    """Fill each sample's blanks from its own line through the baseline, and give its correlation with that too."""
    counts = np.maximum((~blank).sum(axis=1, keepdims=True), 1)
    levels = np.where(blank, 0, values).sum(axis=1, keepdims=True) / counts
    centred = np.where(blank, 0, values - levels)
    expected = baseline - ~blank @ baseline[:, None] / counts
    products = (centred * expected).sum(axis=1)
    squares = np.where(blank, 0, expected**2).sum(axis=1) + TINY
    filled = np.where(blank, levels + (products / squares)[:, None] * expected, values)
    return filled, products / np.sqrt(squares * ((centred**2).sum(axis=1) + TINY))
