"""A labelled cohort as arrays, which is what every fit takes."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from oncometric.schema.space import Space
from oncometric.stats.arrays import Floats, Ints
from oncometric.stats.folds import canonical_order, codes, patient_codes
from oncometric.stats.threads import gathered

UNKNOWN = -1
_GENES_AT_ONCE = 1024


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """Unprocessed samples X (n, genes), where NaN is a missing value.

    y : (n,), each sample's place in `classes`
    patients : (n,), a code that the samples of one patient share with each other and with their copies
    batches, studies : (n,), codes, or UNKNOWN
    rows : (n,), where each sample stood in what this set was made from
    """

    X: Floats
    y: Ints
    classes: pd.Index
    patients: Ints
    batches: Ints
    studies: Ints
    rows: Ints

    @classmethod
    def ordered(cls, X: Floats, labels: ArrayLike, patients: ArrayLike, batches: Ints, studies: Ints) -> Self:
        """Put samples and classes in an order that follows from the values, so that no name or place matters.

        X is sorted in place, and belongs to the result.
        """
        rows = canonical_order(X)
        for start in range(0, X.shape[1], _GENES_AT_ONCE):
            genes = X[:, start : start + _GENES_AT_ONCE]
            genes[:] = genes[rows]
        y, classes = pd.factorize(np.asarray(labels, dtype=object)[rows])
        roles = patient_codes(X, np.asarray(patients)[rows]), _renumbered(batches[rows]), _renumbered(studies[rows])
        return cls(X, y, pd.Index(classes, dtype=object), *roles, rows)

    @classmethod
    def held_by(cls, space: Space, classes: pd.Index, batches: Ints, studies: Ints) -> Self:
        """The log values of a fitted space's samples, on its kept genes. `for_log_values` is their recipe."""
        reference = space.reference
        values = reference.profiles * space.preprocessing.spread + space.preprocessing.centre
        return cls(values, reference.y, classes, reference.patients, batches, studies, np.arange(len(values)))

    def __len__(self) -> int:
        return len(self.y)

    @property
    def labels(self) -> np.ndarray:
        return self.classes.to_numpy()[self.y]

    def take(self, rows: Ints) -> Self:
        """Some samples, in this order and with these codes. They should include every class."""
        return replace(
            self,
            X=gathered(self.X, rows, axis=0),
            y=self.y[rows],
            patients=self.patients[rows],
            batches=self.batches[rows],
            studies=self.studies[rows],
            rows=rows,
        )

    def alone(self, rows: Ints) -> Self:
        """Some samples as a cohort of their own, as if the others had never been read."""
        part = self.ordered(
            self.X[rows], self.labels[rows], self.patients[rows], self.batches[rows], self.studies[rows]
        )
        return replace(part, rows=rows[part.rows])


def role_codes(names: ArrayLike) -> Ints:
    """A code for each sample's batch or study, and UNKNOWN where it names none."""
    return np.where(np.asarray(names) == "", UNKNOWN, codes(names))


def _renumbered(groups: Ints) -> Ints:
    renumbered = np.full(len(groups), UNKNOWN)
    known = groups != UNKNOWN
    renumbered[known] = codes(groups[known])
    return renumbered
