"""Why a sample got its call: the patients nearest to it, and the genes that decided."""

import numpy as np
from scipy.sparse import csr_array

from oncometric.model.classifier import Calls, Model
from oncometric.model.neighbours import nearest, nearest_of_each
from oncometric.stats.arrays import Floats, Ints, squared_norms


def similar_patients(model: Model, calls: Calls, count: int) -> tuple[Ints, Floats]:
    """The nearest sample (n, count) of each of the nearest patients, and the distances to them."""
    reference = model.reference
    order = nearest(nearest_of_each(calls.distances, reference.units), min(count, reference.units.max() + 1))
    # Measured again by subtraction, since a matrix product blurs distances near zero.
    squared = [squared_norms(reference.points[column] - calls.points) for column in order.T]
    return order, np.sqrt(np.column_stack(squared))


def contributions(model: Model, calls: Calls, profiles: Floats, best: Ints, second: Ints) -> Floats:
    """Each gene's part (n, genes) of the margin between the local means of two classes."""
    first_mean, second_mean = (_local_means(model, calls, labels) for labels in (best, second))
    pull = model.learned.metric.apply(first_mean - second_mean)
    return (2 * profiles - first_mean - second_mean) * pull


def _local_means(model: Model, calls: Calls, labels: Ints) -> Floats:
    reference, weights = model.reference, np.zeros(calls.distances.shape)
    for label in np.unique(labels):
        rows = labels == label
        local = reference.local_weights(calls.distances[rows], label, model.vote.mean_size)
        weights[np.ix_(rows, reference.y == label)] = local
    return csr_array(weights) @ reference.profiles
