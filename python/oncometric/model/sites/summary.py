"""Class means and variances: all that the marker metric and a site's map are made of."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from oncometric.schema import sites as declared
from oncometric.stats.arrays import Floats, Ints, class_means
from oncometric.stats.folds import patients_per_class


@dataclass(frozen=True)
class ClassSummary(declared.ClassSummary):
    @classmethod
    def of(cls, values: Floats, y: Ints, patients: Ints) -> Self:
        """Summarise complete log values (n, genes)."""
        means = class_means(values, y)
        residuals = values - means[y]
        residuals -= residuals.mean(axis=1, keepdims=True)
        # Each class has the same say, or the largest would set what counts as noise.
        freedom = np.bincount(y) - 1
        say = 1 / np.maximum(freedom, 1) / max(int(np.count_nonzero(freedom)), 1)
        return cls(means, say[y] @ np.square(residuals, out=residuals), patients_per_class(y, patients))

    @property
    def baseline(self) -> Floats:
        """Each gene's level, whatever the class."""
        return self.means.mean(axis=0)

    def on(self, columns: Ints) -> Self:
        return replace(self, means=self.means[:, columns], variances=self.variances[columns])

    def variances_of(self, mix: Floats) -> Floats:
        """Each gene's variance in a cohort with this share (classes,) of each class."""
        return self.variances + mix @ (self.means - mix @ self.means) ** 2
