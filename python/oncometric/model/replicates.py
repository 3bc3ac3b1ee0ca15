"""Technical replicates: samples that are far nearer to each other than two patients ever are.

Left unmarked in training, they stand on both sides of a fold and make the model too sure. In a query, a rerun of a
training sample would only repeat its stored label.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from oncometric.model.neighbours import nearest
from oncometric.model.preprocessing import Preprocessing
from oncometric.model.training_set import TrainingSet
from oncometric.schema import classifier as declared
from oncometric.schema.recipe import Recipe
from oncometric.stats.arrays import Floats, Ints, Mask, class_means, squared_distances
from oncometric.stats.folds import codes
from oncometric.stats.threads import side_by_side

GENES = 500  # More tell replicates no better.
MOST_COPIES = 5
# A replicate is under this share of the distance to a near patient of its class,
NEAR = 0.45
# and under this share of the distance to the next sample of any class.
GAP = 0.6
# On g genes, an unrelated sample comes within a share t of that distance by a chance of about t^g.
BY_CHANCE = 1e-3
FEWEST_TO_COMPARE = 3  # Fewer samples of a class could all be replicates of each other.
ENOUGH_ROWS = 200  # To find the usual distance between near patients.
BLOCK = 256  # Samples at a time, so that no matrix of all distances is held.
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Replicates(declared.Replicates):
    """Finds the replicates of samples among the training profiles."""

    @classmethod
    def fit(cls, profiles: Floats, y: Ints) -> Self:
        """Fit on centred profiles (n, kept genes)."""
        genes = np.sort(np.argsort(-np.einsum("ij,ij->j", profiles, profiles), kind="stable")[:GENES])
        values = profiles.take(genes, axis=1)
        variances = (values - class_means(values, y)[y]).var(axis=0)
        weights = 1 / np.sqrt(variances + (variances.mean() or 1) / 4)
        allowance = BY_CHANCE ** (1 / len(genes))
        points = values * weights
        rows = np.arange(0, len(y), -(-len(y) // ENOUGH_ROWS))
        distances = squared_distances(points[rows], points)
        distances[np.arange(len(rows)), rows] = np.inf
        unrelated = _near_patient(distances, y, MOST_COPIES)
        usual = np.median(unrelated[np.isfinite(unrelated)]) if np.isfinite(unrelated).any() else 0
        return cls(genes, weights, (NEAR * allowance) ** 2, GAP**2, MOST_COPIES, float(usual))

    def points(self, profiles: Floats) -> Floats:
        return profiles.take(self.genes, axis=1) * self.weights

    def originals(self, profiles: Floats, training_points: Floats, y: Ints) -> Ints:
        """The training sample that each profile (n, kept genes) is a rerun of, or −1."""
        distances = squared_distances(self.points(profiles), training_points)
        return np.where(self.among(distances, y).any(axis=1), distances.argmin(axis=1), -1)

    def among(self, distances: Floats, y: Ints) -> Mask:
        """Which training samples (queries, n) each query replicates, from the squared distances of their points."""
        unrelated = _near_patient(distances, y, self.most)
        unrelated[np.isinf(unrelated)] = self.unrelated
        limits = self.ratio * unrelated
        rows = np.flatnonzero(distances.min(axis=1) < limits)
        count = min(self.most + 1, distances.shape[1])
        ascending = distances[rows[:, None], nearest(distances[rows], count)]
        near = ascending[:, :-1] < limits[rows, None]
        apart = ascending[:, :-1] < self.gap * ascending[:, 1:]
        reach = np.zeros(len(distances))
        reach[rows] = np.where(near & apart, ascending[:, :-1], 0).max(axis=1)
        return distances <= reach[:, None] + _ROUNDING


def patients_with_replicates(training: TrainingSet, recipe: Recipe) -> Ints:
    """The training set's patients, joined wherever two of their samples are replicates."""
    _, profiles = Preprocessing.fit(training.X, replace(recipe, top_genes=GENES, panel=0, normalize="none"))
    replicates = Replicates.fit(profiles, training.y)
    points = replicates.points(profiles)

    def pairs_from(start: int) -> Ints:
        rows = slice(start, start + BLOCK)
        distances = squared_distances(points[rows], points)
        distances[training.patients[rows, None] == training.patients] = np.inf
        return np.argwhere(replicates.among(distances, training.y)) + np.array([start, 0])

    patients = training.patients.copy()
    for row, other in np.concatenate(side_by_side(pairs_from, range(0, len(points), BLOCK))):
        patients[patients == patients[other]] = patients[row]
    return codes(patients)


def _near_patient(distances: Floats, y: Ints, most: int) -> Floats:
    """The distance to a near sample of each row's nearest class that is too far down the list to be a replicate.

    It is infinite where the class is too small to have one.
    """
    nearest_class = y[distances.argmin(axis=1)]
    chosen = np.empty(len(distances))
    for label in np.unique(nearest_class):
        rows = np.flatnonzero(nearest_class == label)
        ascending = np.sort(distances[rows[:, None], y == label], axis=1)
        members = np.isfinite(ascending).sum(axis=1)
        at_rank = ascending[np.arange(len(rows)), np.minimum(members // 2, most - 1)]
        chosen[rows] = np.where(members >= FEWEST_TO_COMPARE, at_rank, np.inf)
    return chosen
