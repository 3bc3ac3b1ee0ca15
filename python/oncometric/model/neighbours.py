"""The training samples in the learned space, and what they say about a new one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from oncometric.learners.base import Learned
from oncometric.schema import space as declared
from oncometric.schema.space import Vote
from oncometric.stats.arrays import Floats, Ints, class_means, squared_distances, squared_norms
from oncometric.stats.folds import codes, units_per_class

LOCAL_MEAN_SIZE = 10
K_RANGE = range(1, 12)


def vote_of(rule: str, k: int) -> Vote:
    return Vote(rule, k, mean_size=k if rule == "local-mean" else LOCAL_MEAN_SIZE)


@dataclass(frozen=True)
class Reference(declared.Reference):
    """Training samples to compare with."""

    @classmethod
    def build(cls, learned: Learned, profiles: Floats, y: Ints, units: Ints) -> Self:
        points = learned.metric.embed(profiles) if learned.points is None else learned.points
        noise = learned.centre_noise
        if noise is None:
            sizes = np.bincount(y)
            scatter = np.bincount(y, squared_norms(points)) - sizes * squared_norms(class_means(points, y))
            pooled = scatter.sum() / max(len(y) - len(sizes), 1)
            noise = np.where(sizes > 1, scatter / np.maximum(sizes - 1, 1), pooled) / sizes
        return cls(profiles, points, y, units, np.maximum(noise, 0))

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
        return max(float(typical), 1e-9 * self.separation)

    @cached_property
    def voters(self) -> Ints:
        """A patient has one vote in each class, however many samples they gave."""
        return codes(self.units * len(self.centre_noise) + self.y)

    def voting_distances(self, queries: Floats) -> Floats:
        """Squared distances (queries, n), infinite for all but the nearest sample of each voter."""
        return nearest_of_each(squared_distances(queries, self.points), self.voters)

    def evidence(self, queries: Floats, distances: Floats, k: int) -> Floats:
        """How near (queries, classes) the mean of each class's k nearest voters is. Higher is nearer.

        A small class's centre is noisy, and would look too far from everything if that were not taken off.
        """
        to_means = np.empty((len(queries), len(self.centre_noise)))
        for label, points in enumerate(self._points_by_class):
            offsets = self.local_weights(distances, label, k) @ points
            offsets -= queries
            to_means[:, label] = squared_norms(offsets)
        return (self._discounts - to_means) / self.separation

    @cached_property
    def _discounts(self) -> Floats:
        """No more than the way to the next centre, or a class of one bland sample would draw in the others."""
        between = squared_distances(self.centres)
        np.fill_diagonal(between, np.inf)
        return np.minimum(self.centre_noise, between.min(axis=1))

    @cached_property
    def voters_by_class(self) -> Ints:
        return units_per_class(self.y, self.units)

    @cached_property
    def _points_by_class(self) -> list[Floats]:
        return [self.points[self.y == label] for label in range(len(self.centre_noise))]

    def local_weights(self, distances: Floats, label: int, k: int) -> Floats:
        """Weights (queries, members) that average the k nearest voters of a class."""
        members = self.y == label
        k = min(k, self.voters_by_class[label])
        among = distances[:, members]
        chosen = among <= np.partition(among, k - 1, axis=1)[:, [k - 1]]
        return chosen / chosen.sum(axis=1, keepdims=True)

    def winners(self, queries: Floats, distances: Floats, rule: str, ks: Sequence[int]) -> Ints:
        """The class (len(ks), queries) that the rule picks for each k.

        A tied vote goes to the class with the nearest voter, never to a class's name or place.
        """
        if rule == "local-mean":
            return np.array([self.evidence(queries, distances, k).argmax(axis=1) for k in ks])
        count = min(max(ks), self.voters.max() + 1)
        order = nearest(distances, count)
        votes = np.ones(order.shape)
        if rule == "distance":
            lengths = np.sqrt(np.take_along_axis(distances, order, axis=1)) + 1e-150
            votes = lengths[:, :1] / lengths
        votes += 1e-6 * 0.5 ** np.arange(count)
        ballots = (self.y[order, None] == np.arange(len(self.centre_noise))) * votes[..., None]
        return ballots.cumsum(axis=1).argmax(axis=2).T[np.minimum(ks, count) - 1]


def defer_to(winners: Ints, evidence: Floats) -> Floats:
    """Let no class outrank the vote's winner. Where vote and distances disagree, the two end up level."""
    rows = np.arange(len(winners))
    best = evidence[rows, winners]
    capped = np.minimum(evidence, (best - 1e-6)[:, None])
    capped[rows, winners] = best
    return capped


def nearest(distances: Floats, count: int) -> Ints:
    """The columns (queries, count) of each row's smallest distances, nearest first."""
    some = np.sort(np.argpartition(distances, count - 1, axis=1)[:, :count], axis=1)
    return np.take_along_axis(some, np.take_along_axis(distances, some, axis=1).argsort(kind="stable"), axis=1)


def nearest_of_each(distances: Floats, groups: Ints) -> Floats:
    """Leave each row only its smallest distance to each group of columns, and make the rest infinite."""
    sizes = np.bincount(groups)
    if sizes.max() == 1:
        return distances
    kept = np.where(sizes[groups] == 1, distances, np.inf)
    rows, order = np.arange(len(distances))[:, None], np.argsort(groups, kind="stable")
    for size in np.unique(sizes[sizes > 1]):
        members = order[sizes[groups[order]] == size].reshape(-1, size)
        best = members[np.arange(len(members)), distances[:, members].argmin(axis=2)]
        kept[rows, best] = distances[rows, best]
    return kept
