"""Why a sample got its call: the patients most like it, and the genes that decided."""

import numpy as np
from scipy.sparse import csr_array

from oncometric.model.neighbours import Reference, nearest, nearest_of_each
from oncometric.model.space import Scores, Space
from oncometric.stats.arrays import Floats, Ints, squared_norms

FEWEST_GENES_FOR_HUBS = 10  # Hubs arise in many dimensions. In few, an angle says too little.
BLURRED = 1e-3  # Of a point's squared length. Matrix products cannot resolve squared distances far below this.


def similar_patients(space: Space, scores: Scores, count: int) -> tuple[Ints, Floats]:
    """One sample (n, count) of each of the most similar patients, and the distances to them, nearest first.

    A flat profile lies near the middle of the space, and so near everyone. Patients are therefore chosen by their
    direction from that middle, in which no one has an advantage.
    """
    reference = space.reference
    has_hubs = np.count_nonzero(space.metric.weights) >= FEWEST_GENES_FOR_HUBS
    unlikeness = _by_angle(reference, scores) if has_hubs else scores.distances
    chosen = nearest(nearest_of_each(unlikeness, reference.patients), min(count, len(np.unique(reference.patients))))
    squared = np.take_along_axis(scores.distances, chosen, axis=1)

    rows, ranks = np.nonzero(squared < BLURRED * (squared_norms(scores.points)[:, None] + reference.scatter))
    if len(rows):
        differences = scores.prepared.profiles[rows] - reference.profiles[chosen[rows, ranks]]
        squared[rows, ranks] = np.abs(np.einsum("ij,ij->i", differences, space.metric.apply(differences)))
    order = squared.argsort(axis=1, kind="stable")
    return np.take_along_axis(chosen, order, axis=1), np.sqrt(np.take_along_axis(squared, order, axis=1))


def contributions(space: Space, scores: Scores, best: Ints, second: Ints) -> Floats:
    """Each gene's part (n, genes) of the margin between the local means of two classes."""
    reference = space.reference
    towards_best = _local_weights(space, scores, best)
    towards_second = _local_weights(space, scores, second)
    gap = towards_best - towards_second
    pull = space.metric.apply_embedded(_sums(gap, reference.profiles), _sums(gap, reference.points))
    pull *= 2 * scores.prepared.profiles - _sums(towards_best + towards_second, reference.profiles)
    return pull


def _by_angle(reference: Reference, scores: Scores) -> Floats:
    """A multiple of minus the cosine (n, training samples) at the middle of the class centres."""
    unlikeness = scores.distances - reference.radii**2
    unlikeness -= squared_norms(scores.points - reference.centres.mean(axis=0))[:, None]
    unlikeness /= np.maximum(reference.radii, np.sqrt(BLURRED * reference.scatter))
    return unlikeness


def _local_weights(space: Space, scores: Scores, labels: Ints) -> csr_array:
    """Weights (n, training samples) that average the nearest voters of each sample's class in `labels`."""
    entries = []
    for label in np.unique(labels):
        rows = np.flatnonzero(labels == label)
        voters = space.reference.nearest_voters(scores.distances[rows], label, space.vote.mean_size)
        entries.append((np.full(voters.size, 1 / voters.shape[1]), np.repeat(rows, voters.shape[1]), voters.ravel()))
    weights, rows, columns = map(np.concatenate, zip(*entries, strict=True))
    return csr_array((weights, (rows, columns)), shape=scores.distances.shape)


def _sums(weights: csr_array, rows: Floats) -> Floats:
    """In the rows' own precision, since SciPy would otherwise copy them all."""
    return weights.astype(rows.dtype) @ rows
