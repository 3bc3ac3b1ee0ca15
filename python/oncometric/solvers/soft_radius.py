"""A smooth stand-in for MDM's linear program, which tells which genes and pairs will matter."""

from functools import partial

import numpy as np

from oncometric.learners.pairs import Pairs
from oncometric.solvers.lbfgs import minimise
from oncometric.stats.arrays import Floats, Ints

STAGES = ((16, 25), (64, 25), (256, 30))  # Sharpness, and steps at that sharpness.


def soften(X: Floats, pairs: Pairs, similar: int) -> tuple[Floats, Floats]:
    """Minimise a soft largest distance over the first `similar` pairs, divided by a soft least over the rest.

    Returns the gene weights, and each pair's share of its soft extreme.
    """
    single = X.astype(np.float32)
    genes = np.arange(X.shape[1])
    roots = np.ones(len(genes), np.float32)
    for sharpness, steps in STAGES:
        # Genes that have faded are not worth their share of each product.
        kept = largest(roots**2, max(len(genes) // 2, 2 * count_holding(roots**2, 0.99) + 20))
        genes, roots, single = genes[kept], roots[kept], single.take(kept, axis=1)
        roots, _ = minimise(partial(_log_radius, single, pairs, similar, sharpness), roots, steps)
    weights = np.zeros(X.shape[1])
    weights[genes] = roots**2
    return weights, np.abs(_soft_extremes(single * roots, pairs, similar, sharpness)[1])


def largest(values: Floats, count: int) -> Ints:
    """Where the `count` largest values are, in no order."""
    return np.argpartition(-values, count)[:count] if count < len(values) else np.arange(len(values))


def count_holding(weights: Floats, share: float) -> int:
    """How many of the largest weights it takes to hold a share of the total."""
    held = np.cumsum(np.sort(weights)[::-1])
    return int(np.searchsorted(held, share * held[-1])) + 1


def _log_radius(X: Floats, pairs: Pairs, similar: int, sharpness: int, roots: Floats) -> tuple[float, Floats]:
    value, shares, distances = _soft_extremes(X * roots, pairs, similar, sharpness)
    shares[np.abs(shares) < 0.05 / len(shares)] = 0  # Often so few pairs are left that the product is sparse.
    return value, 2 * roots * pairs.gene_sums(shares / distances, X)


def _soft_extremes(scaled: Floats, pairs: Pairs, similar: int, sharpness: int) -> tuple[float, Floats, Floats]:
    gram = scaled @ scaled.T
    distances = np.maximum(pairs.distances(gram), 1e-6 * gram.diagonal().mean())
    shares = np.log(distances)
    value = 0.0
    for part, sign in ((shares[:similar], 1), (shares[similar:], -1)):
        part *= sign * sharpness
        peak = part.max()
        np.exp(np.maximum(part - peak, -30), out=part)  # Any lower, and products turn subnormal and slow.
        total = part.sum()
        part *= sign / total
        value += float(peak + np.log(total)) / sharpness
    return value, shares, distances
