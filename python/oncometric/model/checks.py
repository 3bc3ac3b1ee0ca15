"""The checks between a nearest class and a call: what is measured, and where the limits lie."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from oncometric.learners.metric import Metric
from oncometric.model.calibration import conformal_quantile
from oncometric.model.neighbours import Reference
from oncometric.model.preprocessing import Prepared
from oncometric.schema.classifier import Limits
from oncometric.stats.arrays import Floats, Ints, Mask, principal_axes, squared_norms

Measures = Mapping[str, Floats]

# A value is wild beyond both this many robust standard deviations of the logs, and this multiple of the median.
WILD_DEVIATIONS, WILD_RATIO = 5, 1.5


class Check(NamedTuple):
    status: str
    is_minimum: bool
    failure: str


# A sample takes the status of the first check that it fails.
CHECKS = {
    "gene_coverage": Check("failed_qc", True, "The genes that it lacks carry too much of the metric"),
    "detected": Check("failed_qc", True, "Too few genes rise above its lowest value"),
    "scale": Check("outside_reference", False, "Its values are on another scale than the training samples'"),
    "shift": Check("outside_reference", False, "All its genes are shifted, as by another batch or platform"),
    "off_axis": Check("outside_reference", False, "It lies neither in a class nor between two"),
    "off_centre": Check("outside_reference", False, "It mixes the classes' features in an unusual way"),
    "probability": Check("ambiguous", True, "No class is probable enough"),
    "runner_up": Check("ambiguous", False, "A second class cannot be ruled out"),
    "likeness": Check("ambiguous", True, "It resembles its best class less than that class's own samples do"),
    "class_size": Check("ambiguous", True, "Its best class was learned from one patient, and could not be tested"),
}


def judge(measures: Measures, limits: Mapping[str, float], passed: str) -> dict[str, np.ndarray]:
    """The status, check, value, threshold and reason of each sample. One that fails nothing shows `passed`.

    `limits` names the checks to make, in order.
    """
    names = list(limits)
    checks = [CHECKS[name] for name in names]
    values = np.column_stack([measures[name] for name in names])
    thresholds = np.array([limits[name] for name in names])
    # Written so that a NaN fails.
    failed = ~np.where([check.is_minimum for check in checks], values >= thresholds, values <= thresholds)
    fails = failed.any(axis=1)
    first = np.where(fails, failed.argmax(axis=1), names.index(passed))
    return {
        "status": np.where(fails, np.array([check.status for check in checks])[first], "called"),
        "check": np.array(names)[first],
        "value": values[np.arange(len(first)), first],
        "threshold": thresholds[first],
        "reason": np.where(fails, np.array([check.failure for check in checks])[first], ""),
    }


def detected(X: Floats) -> Floats:
    """The share of each sample's present genes that lie above its lowest value."""
    above = (np.fmin.reduce(X, axis=1, keepdims=True) < X).sum(axis=1)
    return above / np.maximum(X.shape[1] - np.isnan(X).sum(axis=1), 1)


def detected_limit(X: Floats) -> float:
    shares = detected(X)
    return float(np.quantile(shares[shares > 0], 0.05)) / 2 if shares.any() else 0.0


def gene_coverage(missing: Mask, reference: Reference, metric: Metric, best: Ints) -> Floats:
    """For each sample, the least share of the distance from its best class to another that its genes carry.

    Pair by pair, since the few genes that part two close subtypes count for little among all classes.
    """
    coverage, partial = np.ones(len(missing)), missing.any(axis=1)
    if partial.any():
        means, applied = reference.mean_profiles, metric.apply(reference.mean_profiles)
        for label in np.unique(best[partial]):
            rows, shares = (partial & (best == label), np.abs((means - means[label]) * (applied - applied[label])))
            shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-300)
            coverage[rows] = np.maximum(1 - (missing[rows] @ shares.T).max(axis=1), 0)
    return coverage


def quality(X: Floats, prepared: Prepared, reference: Reference, metric: Metric, best: Ints) -> dict[str, Floats]:
    """What the unprocessed values X (n, kept genes) say of each sample, and the size of its `best` class."""
    return {
        "gene_coverage": gene_coverage(np.isnan(X), reference, metric, best),
        "detected": detected(X),
        "scale": prepared.foreign * 1.0,
        "class_size": reference.voters_by_class[best] * 1.0,
    }


def measure(
    reference: Reference, profiles: Floats, points: Floats, evidence: Floats
) -> tuple[dict[str, Floats], Floats]:
    """Where samples lie against their two nearest classes, in units that hold from one fit to another.

    Also returns what is left of each profile (n, genes) once those two classes have explained what they can.
    """
    best, second = np.argsort(-evidence, axis=1, kind="stable")[:, :2].T
    centres = reference.centres
    centre, axis = centres[best], centres[second] - centres[best]
    offsets = points - centre
    # A mixture of two classes lies on the segment between them. It is ambiguous, not unknown.
    along = np.einsum("ij,ij->i", offsets, axis) / np.maximum(squared_norms(axis), 1e-300)
    along, classes = np.clip(along, 0, 1)[:, None], np.eye(len(centres))
    offsets -= along * axis
    residuals = profiles - ((1 - along) * classes[best] + along * classes[second]) @ reference.mean_profiles
    lengths = np.sqrt(squared_norms(points) * squared_norms(centre))
    measures = {
        "shift": np.sqrt(squared_norms(residuals) / profiles.shape[1]),
        "off_axis": np.sqrt(squared_norms(offsets) / reference.scatter),
        "likeness": np.einsum("ij,ij->i", points, centre) / np.maximum(lengths, 1e-300),
    }
    measures["off_centre"] = np.zeros(len(points))
    if len(centres) > 2:
        span = principal_axes(centres - centres.mean(axis=0))[1]
        measures["off_centre"] = np.sqrt(squared_norms(offsets @ span.T) / reference.separation)
    return measures, residuals


def fit_limits(held_out: Measures, right: Mask, detected: float) -> Limits:
    """Limits for what `measure` gives, from samples that their metric never saw."""

    def bound(name: str) -> float:
        return usual_bound(held_out[name]) if held_out else np.inf

    least_likeness = -np.inf
    if right.any():
        likeness = held_out["likeness"][right]
        # The least alike tenth is withheld, unless even those are nearly as alike as the rest.
        least_likeness = min(-conformal_quantile(-likeness, 0.9), 0.9 * float(np.median(likeness)))
    return Limits(
        detected=detected,
        shift=1.25 * bound("shift"),  # Milder shifts are left to the checks that know the metric.
        off_axis=bound("off_axis"),
        off_centre=bound("off_centre"),
        likeness=least_likeness,
        class_size=2.0,
        neighbour=bound("neighbour") if held_out else 0.0,
        usual_shift=float(np.median(held_out["shift"])) if held_out else np.inf,
    )


def usual_bound(values: Floats, level: float = 0.975) -> float:
    """The value that a new one of the same kind stays under, at this level."""
    # One wild training sample must not make room for anything.
    logs = np.log(np.maximum(values, 1e-12))
    above = logs - np.median(logs)
    values = values[above <= max(WILD_DEVIATIONS * 1.4826 * float(np.median(np.abs(above))), np.log(WILD_RATIO))]
    bound, n = conformal_quantile(values, level), len(values)
    if n > 1 and n / (n + 1) < level:
        # Too few for the quantile alone: widen it to the normal prediction bound.
        bound = max(bound, values.mean() + stdtrit(n - 1, level) * values.std(ddof=1) * np.sqrt(1 + 1 / n))
    return float(bound) * (1 + 1e-6) + 1e-9
