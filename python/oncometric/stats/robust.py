"""Summaries that a few wild values cannot move."""

import numpy as np

from oncometric.stats.arrays import Floats

_NORMAL_DEVIATIONS_PER_MAD = 1.4826


def robust_deviation(values: Floats) -> Floats:
    """The standard deviation that the median absolute deviation implies, for each column."""
    return _NORMAL_DEVIATIONS_PER_MAD * np.median(np.abs(values - np.median(values, axis=0)), axis=0)
