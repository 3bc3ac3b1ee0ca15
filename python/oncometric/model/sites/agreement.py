"""Whether a site's samples are of the model's disease. One sample cannot show that, but a cohort can in part."""

import numpy as np

from oncometric.errors import InputError
from oncometric.model.sites.class_mix import LEAST_BASELINE, baseline_correlation
from oncometric.model.sites.marker_metric import TINY
from oncometric.model.sites.markers import Markers
from oncometric.stats.arrays import Floats, squared_norms

# Chosen so that no public study is refused by another of its own disease: docs/sites.md.
LEVEL_SHARE = 0.2
VARIATION_SHARE = 0.3
LEAST_AGREEMENT = 0.03
LEAST_BY_MEANS = -0.02  # Class means do not show how genes vary together within a class, so they agree less.
WEAK_AGREEMENT = 0.25
INVERTED = 0.4  # Ratios and z-scores never correlate this much against the training baseline.
ENOUGH_SAMPLES = 300


def required_agreement(markers: Markers, reference: Floats, values: Floats) -> float:
    """The `agreement`, unless it is so low that no model should be made for these samples."""
    if baseline_correlation(markers, values) < -INVERTED:
        raise InputError(
            "The genes that are high in training are low in the site's samples, as with ΔCt values, where lower means "
            "more. Change their sign, or check the gene ids."
        )
    least = LEAST_AGREEMENT if len(reference) > len(markers.centres) else LEAST_BY_MEANS
    if (found := agreement(markers, reference, values)) < least:
        raise InputError(
            "The site's samples do not look like the model's disease: its marker genes do not vary among them as they "
            f"did in training (agreement {found:.2f}, where {least} is needed). "
            "Check the model, the tissue and the gene ids. If they are right, add samples of more of the classes."
        )
    return found


def agreement(markers: Markers, reference: Floats, values: Floats) -> float:
    """At most 1, and about 0 for another disease. Both sets of log values are (samples, genes).

    The markers should vary together as they do in the reference, vary more than other genes, and not all be off.
    """
    weights = markers.metric.weights
    variances = values.var(axis=0)
    variation = np.log(variances + 0.1 * variances.mean() + TINY)
    excess = (weights @ variation - variation.mean()) / (variation.std() + TINY)
    level = 0.0
    if baseline_correlation(markers, values) >= LEAST_BASELINE:
        level = min(markers.metric.place(values).marker_levels.mean(), 0)
    return min(float(_covariation(reference, values, weights) + VARIATION_SHARE * excess + LEVEL_SHARE * level), 1)


def _covariation(first: Floats, second: Floats, weights: Floats) -> float:
    """The weighted cosine of two cohorts' gene-by-gene correlations, from products of samples alone."""
    first, second = (
        _standardized(values[:: len(values) // ENOUGH_SAMPLES + 1]) * np.sqrt(weights) for values in (first, second)
    )

    def product(one: Floats, other: Floats) -> float:
        return float(((one @ other.T) ** 2).sum() - squared_norms(one.T) @ squared_norms(other.T))

    return product(first, second) / np.sqrt(max(product(first, first) * product(second, second), TINY**2))


def _standardized(values: Floats) -> Floats:
    centred = values - values.mean(axis=1, keepdims=True)
    centred -= centred.mean(axis=0)
    return centred / np.maximum(np.linalg.norm(centred, axis=0), np.sqrt(TINY))
