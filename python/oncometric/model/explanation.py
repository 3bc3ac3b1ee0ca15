"""Why a sample got its call: the patients nearest to it, and the genes that decided."""

import numpy as np
from scipy.sparse import csr_array

from oncometric.model.neighbours import nearest, nearest_of_each
from oncometric.model.space import Scores, Space
from oncometric.stats.arrays import Floats, Ints, squared_norms


def similar_patients(space: Space, scores: Scores, count: int) -> tuple[Ints, Floats]:
    """The nearest sample (n, count) of each of the nearest patients, and the distances to them."""
    reference = space.reference
    n_patients = len(np.unique(reference.units))
    order = nearest(nearest_of_each(scores.distances, reference.units), min(count, n_patients))
    # Measured again by subtraction, since a matrix product blurs distances near zero.
    squared = [squared_norms(reference.points[column] - scores.points) for column in order.T]
    return order, np.sqrt(np.column_stack(squared))


def contributions(space: Space, scores: Scores, best: Ints, second: Ints) -> Floats:
    """Each gene's part (n, genes) of the margin between the local means of two classes."""
    first_mean = _local_means(space, scores, best)
    second_mean = _local_means(space, scores, second)
    pull = space.metric.apply(first_mean - second_mean)
    return (2 * scores.prepared.profiles - first_mean - second_mean) * pull


def _local_means(space: Space, scores: Scores, labels: Ints) -> Floats:
    reference = space.reference
    weights = np.zeros(scores.distances.shape)
    for label in np.unique(labels):
        rows = labels == label
        local = reference.local_weights(scores.distances[rows], label, space.vote.mean_size)
        weights[np.ix_(rows, reference.y == label)] = local
    return csr_array(weights) @ reference.profiles
