"""The training samples in the learned space, and what they say about a new one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from oncometric.learners.base import Learned
from oncometric.schema import space as declared
from oncometric.schema.space import Vote
from oncometric.stats.arrays import Floats, Ints, class_means, decompose, for_products, squared_distances, squared_norms
from oncometric.stats.folds import codes, patients_per_class

LOCAL_MEAN_SIZE = 10
K_RANGE = range(1, 12)
COORDINATES = 30  # About as many components as scanpy's neighbour graphs are usually built on.
ENOUGH_FOR_AXES = 256  # More samples would hardly turn the leading axes.
LEAST_SCATTER = 1e-9  # Of the separation, for classes whose samples are identical.
HAIRS_BREADTH = 1e-6  # Enough to break a tie in votes or evidence, and too little to change anything else.
QUICK_TO_SORT = 24  # So few columns are sorted whole in less time than they are partitioned.


def vote_of(rule: str, k: int) -> Vote:
    return Vote(rule, k, mean_size=k if rule == "local-mean" else LOCAL_MEAN_SIZE)


@dataclass(frozen=True)
class Reference(declared.Reference):
    """Training samples to compare with."""

    @classmethod
    def build(cls, learned: Learned, profiles: Floats, y: Ints, patients: Ints) -> Self:
        points = learned.metric.embed(profiles) if learned.points is None else learned.points
        noise = learned.centre_noise
        if noise is None:
            sizes = np.bincount(y)
            scatter = np.bincount(y, squared_norms(points)) - sizes * squared_norms(class_means(points, y))
            pooled = scatter.sum() / max(len(y) - len(sizes), 1)
            noise = np.where(sizes > 1, scatter / np.maximum(sizes - 1, 1), pooled) / sizes
        return cls(profiles, points, y, patients, np.maximum(noise, 0))

    @cached_property
    def centres(self) -> Floats:
        return class_means(self.points, self.y)

    @cached_property
    def mean_profiles(self) -> Floats:
        return class_means(self.profiles, self.y)

    @cached_property
    def separation(self) -> float:
        """The mean squared distance between class centres: a yardstick that compares one fit with another."""
        n_classes = len(self.centres)
        return float(squared_distances(self.centres).sum()) / (n_classes * (n_classes - 1)) or 1.0

    @cached_property
    def scatter(self) -> float:
        """The usual squared distance of a sample from its class centre."""
        typical = np.mean((self.centre_noise * np.bincount(self.y))[self.y])
        return max(float(typical), LEAST_SCATTER * self.separation)

    @cached_property
    def main_axes(self) -> Floats:
        """The leading principal axes (coordinates, dimensions) of the class centres and the points."""
        some = np.vstack([self.centres, self.points[:: 1 + len(self.y) // ENOUGH_FOR_AXES]])
        places, _, axes = decompose(some - some.mean(axis=0))
        # An axis has no sign of its own, so each is made to point at its farthest sample.
        signs = np.sign(np.take_along_axis(places, np.abs(places).argmax(axis=0)[None], axis=0))
        return (signs.T * axes)[: max(COORDINATES, len(self.centres))]

    @cached_property
    def voters(self) -> Ints:
        """A patient has one vote in each class, however many samples they gave."""
        return codes(self.patients * len(self.centre_noise) + self.y)

    def voting_distances(self, queries: Floats) -> Floats:
        """Squared distances (queries, n), infinite for all but the nearest sample of each voter."""
        distances = np.multiply(queries, -2, dtype=self._points.dtype) @ self._points.T + self._squared_lengths
        distances += squared_norms(queries)[:, None]
        return nearest_of_each(np.maximum(distances, 0, out=distances), self.voters)

    def evidence(self, distances: Floats, ks: Sequence[int]) -> Floats:
        """How near (len(ks), queries, classes) the mean of each class's k nearest voters is. Higher is nearer.

        No mean is formed: the squared distance to it is the mean of those to the voters, less their variance.
        A small class's centre is noisy, and would look too far from everything if that were not taken off.
        """
        to_means = np.empty((len(ks), len(distances), len(self.centre_noise)))
        for label in range(len(self.centre_noise)):
            voters = self.nearest_voters(distances, label, max(ks))
            members, within = self._distances_within(label, voters)
            sizes = np.minimum(ks, voters.shape[1])
            rows = np.arange(len(voters))[:, None]
            ranks = np.full((len(voters), len(members)), np.inf)
            ranks[rows, np.searchsorted(members, voters)] = np.arange(voters.shape[1])
            chosen = (ranks < sizes[:, None, None]).astype(within.dtype)  # (ks, queries, members)
            variances = np.vecdot(chosen @ within, chosen) / (2 * sizes[:, None] ** 2)
            to_means[..., label] = (distances[rows, voters].cumsum(axis=1)[:, sizes - 1] / sizes).T - variances
        return (self._discounts - to_means) / self.separation

    def nearest_voters(self, distances: Floats, label: int, k: int) -> Ints:
        """The k nearest voters (queries, k) of a class, nearest first; or all of them, if it has fewer."""
        members = self._members[label]
        return members[nearest(distances.take(members, axis=1), min(k, self.voters_by_class[label]))]

    def _distances_within(self, label: int, voters: Ints) -> tuple[Ints, Floats]:
        """Some members of a class, which include these voters, and the squared distances among them."""
        members = self._members[label]
        if label not in self._whole_classes:
            if voters.size < len(members):
                members = np.unique(voters)
                return members, squared_distances(self._points[members])
            self._whole_classes[label] = squared_distances(self._points[members])
        return members, self._whole_classes[label]

    @cached_property
    def _whole_classes(self) -> dict[int, Floats]:
        """Filled only when a block of queries needs it, since for one sample it would cost more than all else."""
        return {}

    @cached_property
    def _members(self) -> list[Ints]:
        return [np.flatnonzero(self.y == label) for label in range(len(self.centre_noise))]

    @cached_property
    def _points(self) -> Floats:
        return for_products(self.points)

    @cached_property
    def _squared_lengths(self) -> Floats:
        return np.einsum("ij,ij->i", self.points, self.points, dtype=float)

    @cached_property
    def radii(self) -> Floats:
        """Each point's distance from the middle of the class centres."""
        middle = self.centres.mean(axis=0)
        squared = self._squared_lengths - 2 * np.einsum("ij,j->i", self.points, middle) + middle @ middle
        return np.sqrt(np.maximum(squared, 0))

    @cached_property
    def _discounts(self) -> Floats:
        """No more than the way to the next centre, or a small and bland class would draw in the others.

        A class of one gets half of that way, since its own noise is a guess, and it cannot be tested.
        """
        between = squared_distances(self.centres)
        np.fill_diagonal(between, np.inf)
        return np.minimum(self.centre_noise, between.min(axis=1) * np.where(self.voters_by_class > 1, 1, 0.5))

    @cached_property
    def voters_by_class(self) -> Ints:
        return patients_per_class(self.y, self.patients)

    def winners(self, distances: Floats, rule: str, ks: Sequence[int]) -> Ints:
        """The class (len(ks), queries) that the rule picks for each k.

        A tied vote goes to the class with the nearest voter, never to a class's name or place.
        """
        if rule == "local-mean":
            return self.evidence(distances, ks).argmax(axis=2)
        count = min(max(ks), self.voters.max() + 1)
        order = nearest(distances, count)
        votes = np.ones(order.shape)
        if rule == "distance":
            lengths = np.sqrt(np.take_along_axis(distances, order, axis=1)) + 1e-150
            votes = lengths[:, :1] / lengths
        votes += HAIRS_BREADTH * 0.5 ** np.arange(count)
        ballots = (self.y[order, None] == np.arange(len(self.centre_noise))) * votes[..., None]
        return ballots.cumsum(axis=1).argmax(axis=2).T[np.minimum(ks, count) - 1]


def defer_to(winners: Ints, evidence: Floats) -> Floats:
    """Let no class outrank the vote's winner. Where vote and distances disagree, the two end up level."""
    rows = np.arange(len(winners))
    best = evidence[rows, winners]
    capped = np.minimum(evidence, (best - HAIRS_BREADTH)[:, None])
    capped[rows, winners] = best
    return capped


def nearest(distances: Floats, count: int) -> Ints:
    """The columns (queries, count) of each row's smallest distances, nearest first."""
    if distances.shape[1] <= QUICK_TO_SORT:
        return distances.argsort(axis=1, kind="stable")[:, :count]
    rows = np.arange(len(distances))[:, None]
    some = np.sort(np.argpartition(distances, count - 1, axis=1)[:, :count], axis=1)
    return some[rows, distances[rows, some].argsort(kind="stable")]


def nearest_of_each(distances: Floats, groups: Ints) -> Floats:
    """Leave each row only its smallest distance to each group of columns, and make the rest infinite."""
    sizes = np.bincount(groups)
    if sizes.max() == 1:
        return distances
    kept = np.where(sizes[groups] == 1, distances, np.inf)
    rows = np.arange(len(distances))[:, None]
    order = np.argsort(groups, kind="stable")
    for size in np.unique(sizes[sizes > 1]):
        members = order[sizes[groups[order]] == size].reshape(-1, size)
        best = members[np.arange(len(members)), distances[:, members].argmin(axis=2)]
        kept[rows, best] = distances[rows, best]
    return kept
