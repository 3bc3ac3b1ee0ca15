"""Each class, gene by gene. Typicality and mixtures read these, so they hold for every metric."""

import numpy as np

from oncometric.model.space import Space
from oncometric.schema.classifier import ClassProfiles

# A class's own variances are drawn towards those of all classes, as by this many samples.
PRIOR_SAMPLES = 10
# Of the median variance, added to every gene's, so that a nearly constant gene cannot decide alone.
VARIANCE_FLOOR = 0.25
# Ranks from 0 to 1 stand for log₂ values, which span about this much in one sample.
LOG_RANGE_OF_RANKS = 8.0


def describe_classes(space: Space) -> ClassProfiles:
    reference = space.reference
    preprocessing = space.preprocessing
    log_units = preprocessing.spread * (LOG_RANGE_OF_RANKS if preprocessing.normalize == "rank" else 1)
    sizes = np.bincount(reference.y)
    squares = np.empty(reference.mean_profiles.shape)
    highest = np.empty(reference.mean_profiles.shape)
    for label, mean in enumerate(reference.mean_profiles):
        members = reference.profiles[reference.y == label]
        highest[label] = members.max(axis=0)
        members -= mean
        squares[label] = np.einsum("ij,ij->j", members, members)
    squares *= log_units**2
    means = reference.mean_profiles * log_units

    pooled = squares.sum(axis=0) / max(sizes.sum() - len(sizes), 1)
    # Most genes can be constant, and in a cohort of one sample to a class all are.
    pooled += VARIANCE_FLOOR * (np.median(pooled) or pooled.mean() or means.var() or 1)
    variances = (squares + PRIOR_SAMPLES * pooled) / (sizes[:, None] - 1 + PRIOR_SAMPLES)
    return ClassProfiles(log_units, means, variances, highest * log_units, pooled)
