"""Pairs of samples, worked on through samples-by-samples matrices and never gene by gene."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from oncometric.stats.arrays import Floats, Ints, Mask

# A squared distance below this share of the two squared norms is lost in a Gram matrix's rounding.
RESOLUTION = 1e-11
SPARSE_SHARE = 0.02  # With fewer pairs for each cell of a Laplacian, a sparse product is the quicker.


def centred(X: Floats) -> Floats:
    """Centre each gene, leaving a constant one exactly zero."""
    result = X - X[0]
    result -= result.mean(axis=0)
    return result


def weighted_gram(X: Floats, weights: Floats) -> Floats:
    """The samples' inner products under gene weights, of which many may be zero."""
    used = np.flatnonzero(weights)
    scaled = X.take(used, axis=1)
    scaled *= np.sqrt(weights[used])
    return scaled @ scaled.T


@dataclass(frozen=True)
class Pairs:
    """Pair p joins samples first[p] and second[p], of n_samples in all."""

    first: Ints
    second: Ints
    n_samples: int

    @classmethod
    def every(cls, n_samples: int) -> Self:
        first, second = np.triu_indices(n_samples, 1)
        return cls(first, second, n_samples)

    @classmethod
    def drawn(cls, n_samples: int, count: int, seed: int) -> Self:
        """`count` distinct pairs at random, or all if there are no more."""
        total = n_samples * (n_samples - 1) // 2
        if total <= count:
            return cls.every(n_samples)
        numbers = np.random.default_rng(seed).choice(total, count, replace=False)
        starts = np.cumsum(np.arange(n_samples))
        before = np.searchsorted(starts, numbers, side="right") - 1
        return cls(numbers - starts[before], before + 1, n_samples)

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, chosen: Ints | Mask | slice) -> Self:
        return type(self)(self.first[chosen], self.second[chosen], self.n_samples)

    def compact(self) -> tuple[Ints, Self]:
        """The samples that occur in a pair, and the same pairs numbered among those alone."""
        members, numbers = np.unique(np.concatenate([self.first, self.second]), return_inverse=True)
        return members, type(self)(numbers[: len(self)], numbers[len(self) :], len(members))

    def share_class(self, y: Ints) -> Mask:
        return y[self.first] == y[self.second]

    def differences(self, rows: Floats) -> Floats:
        result = rows[self.first]
        result -= rows[self.second]
        return result

    def distances(self, gram: Floats) -> Floats:
        """Each pair's squared distance, from the samples' inner products."""
        return self._summed_norms(gram) - 2 * gram.take(self._cells)

    def apart(self, gram: Floats) -> Mask:
        """Which pairs join two samples that are not identical, from the centred samples' inner products."""
        return self.distances(gram) > RESOLUTION * self._summed_norms(gram)

    def laplacian(self, weights: Floats) -> Floats:
        """The matrix L for which XᵀLX = Σₚ weightsₚ ΔₚΔₚᵀ, where Δₚ is pair p's difference in X."""
        n = self.n_samples
        half = np.bincount(self._cells, -weights, n * n).astype(weights.dtype, copy=False).reshape(n, n)
        matrix = half + half.T
        matrix.flat[:: n + 1] -= matrix.sum(axis=1)
        return matrix

    def gene_sums(self, weights: Floats, X: Floats) -> Floats:
        """For each gene, the weighted sum of the pairs' squared differences."""
        laplacian = self.laplacian(weights)
        few = np.count_nonzero(weights) < SPARSE_SHARE * laplacian.size
        return np.einsum("ij,ij->j", X, (csr_array(laplacian) if few else laplacian) @ X)

    @cached_property
    def _cells(self) -> Ints:
        return self.first * self.n_samples + self.second

    def _summed_norms(self, gram: Floats) -> Floats:
        norms = gram.diagonal().copy()
        return norms[self.first] + norms[self.second]
