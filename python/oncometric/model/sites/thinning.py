"""Keeping a refit cheap, however large the model."""

import numpy as np

from oncometric.stats.arrays import Ints

# More samples than this hardly move a class's mean, and a refit's cost grows with their square.
ENOUGH_SAMPLES = 1200
FEWEST_OF_A_CLASS = 40


def enough_rows(y: Ints) -> Ints:
    """All samples, or evenly spaced ones of the large classes."""
    if len(y) <= ENOUGH_SAMPLES:
        return np.arange(len(y))
    n_classes = y.max() + 1
    most = max(ENOUGH_SAMPLES // n_classes, FEWEST_OF_A_CLASS)
    by_class = (np.flatnonzero(y == label) for label in range(n_classes))
    chosen = [rows[np.linspace(0, len(rows) - 1, min(len(rows), most)).astype(int)] for rows in by_class]
    return np.sort(np.concatenate(chosen))
