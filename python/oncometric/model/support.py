"""Whether a cohort can support a call at all."""

import numpy as np
from scipy.special import stdtr

from oncometric.model.training_set import UNKNOWN
from oncometric.stats.arrays import Floats, Ints, Mask, class_means

# On cohorts of pure noise, of 4 to 20 samples, about 1 in 200 gets under this.
GUESSING_LEVEL = 0.005
# Each pair of samples counts twice, as each is held out against the other. That doubles the variance of a mean.
_VARIANCE_INFLATION = 2
# A label is suspect if a fit without its sample gives another class this much.
SUSPECT_PROBABILITY = 0.8


def guessing_p_value(evidence: Floats, y: Ints, patients: Ints) -> float:
    """A one-sided t-test that held-out evidence (n, classes) favours each patient's own class."""
    freedom = len(np.unique(patients)) - len(np.unique(y))
    if freedom < 1:
        return 1.0
    # A class that is favoured for every sample gains nothing by it.
    evidence = evidence - evidence.mean(axis=1, keepdims=True)
    evidence -= evidence.mean(axis=0)
    leads = evidence[np.arange(len(y)), y]
    residuals = np.bincount(patients, leads - class_means(leads[:, None], y)[y, 0])
    variance = residuals @ residuals * len(np.unique(patients)) / freedom
    return float(stdtr(freedom, -leads.sum() / max(np.sqrt(_VARIANCE_INFLATION * variance), 1e-12)))


def confounded_classes(y: Ints, batches: Ints) -> Mask:
    """The classes that lie in one batch, which holds no other class. A few samples with no batch change nothing."""
    known = batches != UNKNOWN
    counts = np.zeros((y.max() + 1, batches.max() + 1), dtype=int)
    np.add.at(counts, (y[known], batches[known]), 1)
    holds = counts > 0
    has_own_batch = holds[:, holds.sum(axis=0) == 1].any(axis=1)
    return has_own_batch & (holds.sum(axis=1) == 1) & (2 * counts.sum(axis=1) > np.bincount(y))


def suspect_labels(probabilities: Floats, y: Ints) -> Ints:
    """The samples whose held-out probabilities (n, classes) speak for another class, most suspect first."""
    own = probabilities[np.arange(len(y)), y]
    highest = probabilities.max(axis=1)
    suspects = np.flatnonzero((highest >= SUSPECT_PROBABILITY) & (own < highest))
    return suspects[np.argsort(own[suspects] - highest[suspects], kind="stable")]
