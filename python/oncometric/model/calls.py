"""What a classifier makes of a block of samples."""

from typing import NamedTuple

import numpy as np

from oncometric.model.checks import Verdicts
from oncometric.model.mixtures import Parts
from oncometric.model.space import Scores
from oncometric.schema.statuses import Status
from oncometric.stats.arrays import Floats, Ints, Mask

# The most that a class is given for a sample that is not trusted, and for one that is like no class at all.
DOUBTFUL_PROBABILITY = 0.75
BASELESS_PROBABILITY = 0.55


class Calls(NamedTuple):
    """Classes are in the classifier's own order. For a tumour in normal tissue, the scores are the tumour's alone.

    probabilities, candidates : (n, classes), which mean something only where `trusted`
    claims : (n,), the class or group that is called, or NO_CLAIM
    parts : each sample's best reading as a mixture, which holds where `is_mixture`
    originals : (n,), the training sample that each is a rerun of, or −1
    residuals : (n, kept genes), what the nearest classes leave unexplained
    """

    scores: Scores
    probabilities: Floats
    candidates: Mask
    trusted: Mask
    claims: Ints
    parts: Parts
    originals: Ints
    residuals: Floats
    measures: dict[str, Floats]
    verdicts: Verdicts

    @property
    def is_baseless(self) -> Mask:
        return np.isin(self.verdicts["status"], [Status.FAILED_QC, Status.OUTSIDE_REFERENCE])

    @property
    def is_mixture(self) -> Mask:
        return self.parts.are_mixed & ~self.is_baseless

    def cautious_probabilities(self) -> Floats:
        """For callers that need figures for every sample. Those that mean little are drawn towards even odds."""
        most = np.select([self.is_baseless, ~self.trusted], [BASELESS_PROBABILITY, DOUBTFUL_PROBABILITY], 1)
        even = 1 / self.probabilities.shape[1]
        kept = (most - even) / np.maximum(self.probabilities.max(axis=1) - even, most - even)
        return even + kept[:, None] * (self.probabilities - even)
