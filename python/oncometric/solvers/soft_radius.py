"""A smooth stand-in for MDM's linear program, which tells which genes and pairs will matter."""

from functools import partial

import numpy as np

from oncometric.solvers.lbfgs import minimise
from oncometric.stats.arrays import Floats, Ints
from oncometric.stats.pairs import Pairs

STAGES = ((16, 25), (64, 25), (256, 30))  # The power of the mean that stands for an extreme, and its steps.
HEAVY_SHARE = 0.99  # The heavy genes hold this much of the weight.
SPARE_GENES = 20  # A stage keeps twice the heavy genes and these, or half of all if that is more.
NEGLIGIBLE_SHARE = 0.05  # Of a pair's even share. Without such pairs, the gradient's product is often sparse.
LEAST_DISTANCE = 1e-6  # Of the mean squared length: what single precision can resolve.
LEAST_EXPONENT = -30  # Any lower, and products turn subnormal and slow.


def soften(X: Floats, pairs: Pairs, similar: int) -> tuple[Floats, Floats]:
    """Minimise a soft largest distance over the first `similar` pairs, divided by a soft least over the rest.

    Returns the gene weights, and each pair's share of its soft extreme.
    """
    single = X.astype(np.float32)
    genes = np.arange(X.shape[1])
    roots = np.ones(len(genes), np.float32)
    for power, steps in STAGES:
        # Genes that have faded are not worth their share of each product.
        kept = largest(roots**2, max(len(genes) // 2, 2 * count_heavy(roots**2) + SPARE_GENES))
        genes = genes[kept]
        roots = roots[kept]
        single = single.take(kept, axis=1)
        roots, _ = minimise(partial(_log_radius, single, pairs, similar, power), roots, steps)
    weights = np.zeros(X.shape[1])
    weights[genes] = roots**2
    return weights, np.abs(_soft_extremes(single * roots, pairs, similar, power)[1])


def largest(values: Floats, count: int) -> Ints:
    """Where the `count` largest values are, in no order."""
    return np.argpartition(-values, count)[:count] if count < len(values) else np.arange(len(values))


def count_heavy(weights: Floats) -> int:
    """How many of the largest weights it takes to hold nearly all of the total."""
    held = np.cumsum(np.sort(weights)[::-1])
    return int(np.searchsorted(held, HEAVY_SHARE * held[-1])) + 1


def _log_radius(X: Floats, pairs: Pairs, similar: int, power: int, roots: Floats) -> tuple[float, Floats]:
    value, shares, distances = _soft_extremes(X * roots, pairs, similar, power)
    shares[np.abs(shares) < NEGLIGIBLE_SHARE / len(shares)] = 0
    return value, 2 * roots * pairs.gene_sums(shares / distances, X)


def _soft_extremes(scaled: Floats, pairs: Pairs, similar: int, power: int) -> tuple[float, Floats, Floats]:
    gram = scaled @ scaled.T
    distances = np.maximum(pairs.distances(gram), LEAST_DISTANCE * gram.diagonal().mean())
    shares = np.log(distances)
    value = 0.0
    for part, sign in ((shares[:similar], 1), (shares[similar:], -1)):
        part *= sign * power
        peak = part.max()
        np.exp(np.maximum(part - peak, LEAST_EXPONENT), out=part)
        total = part.sum()
        part *= sign / total
        value += float(peak + np.log(total)) / power
    return value, shares, distances
