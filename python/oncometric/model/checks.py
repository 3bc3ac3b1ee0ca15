"""Plain measures of a sample's quality and place, their limits, and the verdict on any set of measures."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from oncometric.learners.metric import Metric
from oncometric.model.calibration import conformal_quantile
from oncometric.model.neighbours import Reference
from oncometric.model.preprocessing import Prepared
from oncometric.model.space import Scores, Space
from oncometric.schema.checks import CHECKS
from oncometric.schema.statuses import Status
from oncometric.stats.arrays import Floats, Ints, Mask, squared_norms
from oncometric.stats.robust import robust_deviation

Measures = Mapping[str, Floats]
Verdicts = dict[str, np.ndarray]

# A value is wild beyond both this many robust standard deviations of the logs, and this multiple of the median.
WILD_DEVIATIONS = 5
WILD_RATIO = 1.5
FEWEST_FOR_CONTRAST = 10  # Fewer genes can lie level by chance.


def judge(measures: Measures, limits: Mapping[str, float], passed: str) -> Verdicts:
    """The status, check, value, threshold and reason of each sample. One that fails nothing shows `passed`.

    `limits` names the checks to make, in order.
    """
    names = list(limits)
    failed = _failures(measures, limits)
    fails = failed.any(axis=1)
    first = np.where(fails, failed.argmax(axis=1), names.index(passed))
    return {
        "status": np.where(fails, np.array([CHECKS[name].status for name in names])[first], Status.CALLED),
        "check": np.array(names)[first],
        "value": np.array([measures[name] for name in names])[first, np.arange(len(first))],
        "threshold": np.array([*limits.values()])[first],
        "reason": np.where(fails, np.array([CHECKS[name].reason for name in names], dtype=object)[first], ""),
    }


def trusted(measures: Measures, limits: Mapping[str, float]) -> Mask:
    """The samples whose probabilities and candidates mean something, whichever check they failed first."""
    hides = np.array([CHECKS[name].hides for name in limits])
    return np.all(~_failures(measures, limits)[:, hides], axis=1)


def _failures(measures: Measures, limits: Mapping[str, float]) -> Mask:
    """Which checks (n, checks) each sample fails. A NaN fails."""
    passes = [
        measures[name] >= limit if CHECKS[name].is_minimum else measures[name] <= limit
        for name, limit in limits.items()
    ]
    return ~np.column_stack(passes)


def detected(X: Floats) -> Floats:
    """The share of each sample's present genes that lie above its lowest value."""
    above = (np.fmin.reduce(X, axis=1, keepdims=True) < X).sum(axis=1)
    return above / np.maximum(X.shape[1] - np.isnan(X).sum(axis=1), 1)


def detected_limit(X: Floats) -> float:
    shares = detected(X)
    return float(np.quantile(shares[shares > 0], 0.05)) / 2 if shares.any() else 0.0


def contrast(values: Floats, blank: Mask, means: Floats, best: Ints) -> Floats:
    """The spread over its present genes of each sample's log values, as a share of its best class's.

    Noise about one level can lie near a class by chance, or once a site's offsets have lent it their shape.
    Between classes a real sample can be as flat as their middle, so that counts where it is flatter.
    """
    judged = (~blank).sum(axis=1) >= FEWEST_FOR_CONTRAST
    present = ~blank[judged] if blank.any() else True
    own = values[judged]
    middle = np.broadcast_to(means.mean(axis=0), own.shape)
    usual = np.minimum(means[best[judged]].std(axis=1, where=present), middle.std(axis=1, where=present))
    shares = np.ones(len(values))
    shares[judged] = np.divide(own.std(axis=1, where=present), usual, out=np.ones(len(own)), where=usual > 0)
    return shares


def gene_coverage(missing: Mask, reference: Reference, metric: Metric, best: Ints) -> Floats:
    """For each sample, the least share of the distance from its best class to another that its genes carry.

    Pair by pair, since the few genes that part two close subtypes count for little among all classes.
    """
    coverage = np.ones(len(missing))
    partial = missing.any(axis=1)
    if partial.any():
        means = reference.mean_profiles
        applied = metric.apply(means)
        for label in np.unique(best[partial]):
            rows = partial & (best == label)
            shares = np.abs((means - means[label]) * (applied - applied[label]))
            shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-300)
            coverage[rows] = np.maximum(1 - (missing[rows] @ shares.T).max(axis=1), 0)
    return coverage


def quality(X: Floats, prepared: Prepared, reference: Reference, metric: Metric, best: Ints) -> dict[str, Floats]:
    """What the unprocessed values X (n, kept genes) say of each sample."""
    return {
        "gene_coverage": gene_coverage(np.isnan(X), reference, metric, best),
        "detected": detected(X),
        "scale": prepared.foreign * 1.0,
    }


class Place(NamedTuple):
    """Where samples lie against the line between their two nearest classes, in units that hold from fit to fit.

    residuals : (n, genes), what those two classes leave unexplained
    shift, off_axis : (n,), the size of that over all genes, and in the learned space
    """

    residuals: Floats
    shift: Floats
    off_axis: Floats


def place(space: Space, scores: Scores) -> Place:
    reference = space.reference
    best, second = np.argsort(-scores.nearness, axis=1, kind="stable")[:, :2].T
    axis = reference.centres[second] - reference.centres[best]
    offsets = scores.points - reference.centres[best]
    along = np.einsum("ij,ij->i", offsets, axis) / np.maximum(squared_norms(axis), 1e-300)
    along = np.clip(along, 0, 1)[:, None]
    offsets -= along * axis
    classes = np.eye(len(reference.centres))
    residuals = (
        scores.prepared.profiles - ((1 - along) * classes[best] + along * classes[second]) @ reference.mean_profiles
    )
    return Place(
        residuals=residuals,
        shift=np.sqrt(squared_norms(residuals) / residuals.shape[1]),
        off_axis=np.sqrt(squared_norms(offsets) / reference.scatter),
    )


def usual_bound(values: Floats, level: float = 0.975) -> float:
    """The value that a new one of the same kind stays under, at this level. With no values, there is none."""
    if not len(values):
        return np.inf
    # One wild training sample must not make room for anything.
    logs = np.log(np.maximum(values, 1e-12))
    values = values[logs - np.median(logs) <= max(WILD_DEVIATIONS * robust_deviation(logs), np.log(WILD_RATIO))]
    bound = conformal_quantile(values, level)
    n = len(values)
    if n > 1 and n / (n + 1) < level:
        # Too few for the quantile alone: widen it to the normal prediction bound.
        bound = max(bound, values.mean() + stdtrit(n - 1, level) * values.std(ddof=1) * np.sqrt(1 + 1 / n))
    return float(bound) * (1 + 1e-6) + 1e-9
