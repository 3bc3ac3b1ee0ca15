"""Which genes are worth keeping, judged without the labels."""

import numpy as np

from oncometric.errors import InputError
from oncometric.model.scales import Scale
from oncometric.stats.arrays import Floats, Ints

# The first share of samples that most genes have values in decides.
PRESENCE_LEVELS = (0.8, 0.5)
_VALUES_AT_ONCE = 2**17  # They stay in the cache, and the matrix is never held twice.


def present_genes(X: Floats) -> Ints:
    """The columns with few enough gaps to fill. One gap never costs a gene, unless it is half its values."""
    gaps = np.zeros(X.shape[1])
    gappy = np.flatnonzero(np.isnan(X.sum(axis=0)))
    gaps[gappy] = np.isnan(X[:, gappy]).sum(axis=0)
    measured = np.count_nonzero(gaps < len(X))
    for level in PRESENCE_LEVELS:
        kept = np.flatnonzero(gaps <= max(round((1 - level) * len(X), 6), len(X) > 2))
        if len(kept) and 2 * len(kept) >= measured:
            break
    if not len(kept):
        raise InputError("No gene has values in half of the samples. Remove the samples that are mostly empty.")
    return kept


def most_variable(X: Floats, scale: Scale, among: Ints, count: int) -> Ints:
    """The `count` columns, of those given, whose log values vary most."""
    origin = np.nan_to_num(scale.to_log(X[:1])[0])  # Sums of squares are exact about a value near the mean.
    sums = np.zeros(X.shape[1])
    squares = np.zeros(X.shape[1])
    present = np.full(X.shape[1], len(X))
    step = max(1, _VALUES_AT_ONCE // X.shape[1])
    for start in range(0, len(X), step):
        block = scale.to_log(X[start : start + step]) - origin
        if np.isnan(block.sum()):
            missing = np.isnan(block)
            present -= missing.sum(axis=0)
            block[missing] = 0
        sums += block.sum(axis=0)
        squares += np.einsum("ij,ij->j", block, block)
    scatter = squares - sums**2 / np.maximum(present, 1)
    return np.sort(among[np.argpartition(-scatter[among], count)[:count]])
