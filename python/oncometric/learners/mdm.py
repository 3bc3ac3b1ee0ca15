"""MDM: the gene weights that make classes narrowest while keeping different classes at least 1 apart."""

from dataclasses import replace

import numpy as np

from oncometric.learners.base import Learned, Learner
from oncometric.learners.euclidean import learn_euclidean
from oncometric.learners.metric import Metric
from oncometric.solvers.radius import GAP, minimise_radius
from oncometric.stats.arrays import Floats, Ints, Mask, squared_norms
from oncometric.stats.pairs import RESOLUTION, Pairs, centred, weighted_gram


def learn_mdm(X: Floats, y: Ints) -> Learned:
    """Reports `radius`, the largest squared distance within a class, and its `gap` to the optimum."""
    standard = centred(X)
    variances = squared_norms(standard.T) / len(X)
    variances[variances == 0] = np.inf
    standard /= np.sqrt(variances)

    pairs = Pairs.every(len(X))
    pairs = pairs[pairs.apart(standard @ standard.T)]  # No weights can part identical samples.
    same = pairs.share_class(y)
    if same.all():
        return replace(learn_euclidean(X, y), facts={"radius": 0.0, "gap": 0.0})
    similar = pairs[same]
    dissimilar = pairs[~same]

    # A gene that is constant within every class parts some classes at no cost, and needs no program.
    costly = _varies_within_classes(standard, y)
    free_weights = np.where(costly, 0.0, np.isfinite(variances))
    free_gram = weighted_gram(standard, free_weights)
    parted = dissimilar.apart(free_gram)

    weights = np.zeros(X.shape[1])
    gap = 0.0
    if not parted.all():
        left = dissimilar[~parted]
        ordered = Pairs(np.append(similar.first, left.first), np.append(similar.second, left.second), len(X))
        genes = standard if costly.all() else standard.compress(costly, axis=1)
        weights[costly], gap = minimise_radius(genes, ordered, len(similar))
        weights /= left.distances(weighted_gram(standard, weights)).min()
    if parted.any():
        weights += free_weights / dissimilar[parted].distances(free_gram).min()

    radius = similar.distances(weighted_gram(standard, weights * costly)).max(initial=0)
    return Learned(Metric.diagonal(weights / variances), gap <= GAP, {"radius": float(radius), "gap": gap})


def _varies_within_classes(standard: Floats, y: Ints) -> Mask:
    _, first_members = np.unique(y, return_index=True)
    return squared_norms((standard - standard[first_members[y]]).T) > RESOLUTION * len(y)


LEARNER = Learner.untuned(learn_mdm)
