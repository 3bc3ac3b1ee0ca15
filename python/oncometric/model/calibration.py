"""From evidence to probabilities and candidate sets, learned on held-out predictions."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from oncometric.options import ClassifyOptions
from oncometric.schema import classifier as declared
from oncometric.stats.arrays import Floats, Ints, Mask, softmax
from oncometric.stats.scores import brier_by_temperature

TEMPERATURES = 2.0 ** -np.arange(-4, 7, 0.125)  # In units of the usual margin between classes.


@dataclass(frozen=True)
class Calibration(declared.Calibration):
    """Probabilities and candidate sets from evidence."""

    @classmethod
    def fit(cls, evidence: Floats, y: Ints, patients: Ints, coverage: float) -> Self:
        """Fit on the evidence (n, classes) for samples that its metric never saw."""
        if not len(y):
            return cls(float(TEMPERATURES[0]), 0.5, 0.0, 1.0)
        n_patients = len(np.unique(patients))
        n_classes = evidence.shape[1]
        smoothing = 1 / (n_patients + 2)  # Laplace's rule of succession
        truth = y[:, None] == np.arange(n_classes)
        targets = np.where(truth, 1 - smoothing, smoothing / (n_classes - 1))
        margins = np.diff(np.sort(evidence, axis=1)[:, -2:])
        choices = TEMPERATURES * max(np.sqrt(np.mean(margins**2)), 1e-6)
        temperature = float(choices[brier_by_temperature(evidence, targets, choices).argmin()])

        given_to_truth = cls(temperature, smoothing, 0, coverage).probabilities(evidence)[truth]
        least = min(-conformal_quantile(-given_to_truth, coverage), 1 - ClassifyOptions.min_probability)
        return cls(temperature, smoothing, least, min(coverage, n_patients / (n_patients + 1)))

    def probabilities(self, evidence: Floats) -> Floats:
        return (1 - self.smoothing) * softmax(evidence / self.temperature) + self.smoothing / evidence.shape[1]

    def candidates(self, probabilities: Floats) -> Mask:
        return probabilities >= np.minimum(self.candidate_probability, probabilities.max(axis=1, keepdims=True))


def conformal_quantile(values: Floats, level: float) -> float:
    """The value that a new one stays within, at least this often; or the largest, if there are too few."""
    rank = min(int(np.ceil((len(values) + 1) * level - 1e-9)), len(values))
    return float(np.sort(values)[rank - 1])
