"""Each gene's offset and slope between two sites, given which classes the samples are of."""

import numpy as np

from oncometric.model.sites.marker_metric import TINY
from oncometric.model.sites.summary import ClassSummary
from oncometric.schema.preprocessing import SiteMap
from oncometric.stats.arrays import Floats

SLOPE_PRIOR = 5  # A gene's slope is drawn towards the median gene's, with the weight of this many samples.
VARIANCE_FLOOR = 0.05  # Of the median gene's. It keeps a gene that hardly varies from taking any slope.
# Part of the distance between the training classes is noise, or that study's own, and no other site shows it.
REPLICATED = 0.75
MEAN_PRIOR = 10  # Beside a site's labelled samples, the training site's mean of a class counts as this many.


def fit_map(summary: ClassSummary, values: Floats, memberships: Floats, replicated: float) -> SiteMap:
    """The map that gives a site's complete log values (n, genes) the mean and spread that their classes should have."""
    mix = memberships.mean(axis=0)
    expected = summary.variances + replicated**2 * (summary.variances_of(mix) - summary.variances)
    found = (values - values.mean(axis=1, keepdims=True)).var(axis=0, ddof=1)
    varying = found > TINY
    log_slopes = np.zeros(len(found))
    if varying.any():
        ours, theirs = (each + VARIANCE_FLOOR * np.median(each[varying]) + TINY for each in (expected, found))
        log_slopes = np.log(ours / theirs) / 2
    usual = np.median(log_slopes)
    slope = np.exp(usual + (log_slopes - usual) * len(values) / (len(values) + SLOPE_PRIOR))
    mean = summary.baseline + replicated * (mix @ summary.means - summary.baseline)
    return SiteMap(mean - slope * values.mean(axis=0), slope)


def mapped(site: SiteMap, values: Floats) -> Floats:
    return site.offset + site.slope * values


def class_moves(means: Floats, values: Floats, labelled: Floats) -> Floats:
    """How far (classes, genes) each class's mean moves towards the site's own samples of that class.

    `values` are mapped, and `labelled` (n, classes) marks their known classes.
    """
    counts = labelled.sum(axis=0)[:, None]
    return (labelled.T @ values - counts * means) / (counts + MEAN_PRIOR)
