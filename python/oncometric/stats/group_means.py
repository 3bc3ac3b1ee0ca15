"""Means of groups, with patients rather than samples as the independent units."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import stdtr, stdtrit

from oncometric.stats.arrays import Floats, Ints

Group = tuple[Floats, Ints]  # each sample's value and patient


@dataclass(frozen=True)
class GroupMean:
    """A mean with its cluster-robust variance, which is NaN for a single patient."""

    mean: float
    variance: float
    freedom: float

    @classmethod
    def of(cls, values: Floats, patients: Ints) -> Self:
        if not len(values):
            return cls(np.nan, np.nan, np.nan)
        influence = _influence(values, patients, patients.max() + 1)
        return cls(float(values.mean()), float(influence @ influence), len(np.unique(patients)) - 1.0)

    @classmethod
    def combined(cls, terms: Iterable[tuple[float, "GroupMean"]]) -> Self:
        """A weighted sum of independent means, with Welch and Satterthwaite's degrees of freedom."""
        weights, means, variances, freedoms = np.array([(w, t.mean, t.variance, t.freedom) for w, t in terms]).T
        variances = weights**2 * variances + 1e-100
        freedom = variances.sum() ** 2 / (variances**2 / np.maximum(freedoms, 1)).sum()
        return cls(float(weights @ means), float(variances.sum()), float(freedom))

    @property
    def reach(self) -> float:
        """Half the width of the 95% interval."""
        return float(stdtrit(self.freedom, 0.975) * np.sqrt(self.variance))


def difference(first: Group, second: Group, inflation: float = 1.0) -> tuple[float, float]:
    """The second mean less the first, and its two-sided p-value.

    This is Welch's test where no patient is in both groups, and the paired test where all are.
    """
    gap = GroupMean.combined([(-1.0, GroupMean.of(*first)), (1.0, GroupMean.of(*second))])
    if np.isnan(gap.variance):
        return gap.mean, np.nan
    patients = np.union1d(first[1], second[1])
    influence = _influence(*second, patients.max() + 1) - _influence(*first, patients.max() + 1)
    error = np.sqrt(inflation * (influence @ influence)) + 1e-300
    return gap.mean, float(2 * stdtr(min(gap.freedom, len(patients) - 1), -abs(gap.mean) / error))


def holm(p_values: Floats) -> Floats:
    """Holm's adjustment for testing them all. NaN stays NaN, and is not counted."""
    order = np.argsort(p_values)
    tests = np.count_nonzero(~np.isnan(p_values))
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * (tests - np.arange(len(order))))
    return np.minimum(adjusted, 1)


def _influence(values: Floats, patients: Ints, n_patients: int) -> Floats:
    present = len(np.unique(patients))
    correction = np.sqrt(present / (present - 1)) if present > 1 else np.nan
    return np.bincount(patients, values - values.mean(), n_patients) / len(values) * correction
