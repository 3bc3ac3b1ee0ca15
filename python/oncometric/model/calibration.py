"""From evidence to probabilities and candidate sets, learned on held-out predictions."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from oncometric.stats.arrays import Floats, Ints, Mask, softmax
from oncometric.stats.scores import brier_by_sharpness

CALL_PROBABILITY = 0.8
_SHARPNESSES = 2.0 ** np.arange(-4, 7, 0.125)


@dataclass(frozen=True)
class Calibration:
    """Temperature scaling, and a conformal threshold on its probabilities.

    doubt : the share of probability that is spread evenly, since few samples cannot justify certainty
    candidate_probability : a class with less than this is ruled out
    coverage : what the held-out samples can promise, which for few of them is less than was asked
    """

    sharpness: float
    doubt: float
    candidate_probability: float
    coverage: float

    @classmethod
    def fit(cls, evidence: Floats, y: Ints, units: Ints, coverage: float) -> Self:
        """Fit on the evidence (n, classes) for samples that its metric never saw."""
        if not len(y):
            return cls(float(_SHARPNESSES[0]), 0.5, 0.0, 1.0)
        n_units, n_classes = len(np.unique(units)), evidence.shape[1]
        doubt = 1 / (n_units + 2)  # Laplace's rule of succession
        truth = y[:, None] == np.arange(n_classes)
        targets = np.where(truth, 1 - doubt, doubt / (n_classes - 1))
        margins = np.diff(np.sort(evidence, axis=1)[:, -2:])
        choices = _SHARPNESSES / max(np.sqrt(np.mean(margins**2)), 1e-6)
        sharpness = float(choices[brier_by_sharpness(evidence, targets, choices).argmin()])

        given_to_truth = cls(sharpness, doubt, 0, coverage).probabilities(evidence)[truth]
        least = min(-conformal_quantile(-given_to_truth, coverage), 1 - CALL_PROBABILITY)
        return cls(sharpness, doubt, least, min(coverage, n_units / (n_units + 1)))

    def probabilities(self, evidence: Floats) -> Floats:
        return (1 - self.doubt) * softmax(self.sharpness * evidence) + self.doubt / evidence.shape[1]

    def candidates(self, probabilities: Floats) -> Mask:
        return probabilities >= np.minimum(self.candidate_probability, probabilities.max(axis=1, keepdims=True))


def conformal_quantile(values: Floats, level: float) -> float:
    """The value that a new one stays within, at least this often; or the largest, if there are too few."""
    rank = min(int(np.ceil((len(values) + 1) * level - 1e-9)), len(values))
    return float(np.sort(values)[rank - 1])
