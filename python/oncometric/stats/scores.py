"""Scores of predictions."""

from itertools import permutations

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from oncometric.stats.arrays import Floats, Ints, Mask

NORMAL_95 = 1.959964  # Standard deviations that hold 95% of a normal distribution.


def precision_and_recall(y: Ints, predicted: Ints, n_classes: int) -> tuple[Floats, Floats]:
    """Per class, for each row of `predicted` (..., n). Precision is 0 for a class that is never predicted,
    and both are NaN for one that is never tested."""
    truth = y[:, None] == np.arange(n_classes)
    guesses = predicted[..., None] == np.arange(n_classes)
    hits = np.where(truth.any(axis=0), (truth & guesses).sum(axis=-2), np.nan)
    return hits / np.maximum(guesses.sum(axis=-2), 1), hits / np.maximum(truth.sum(axis=0), 1)


def harmonic_mean(first: Floats, second: Floats) -> Floats:
    return 2 * first * second / np.maximum(first + second, 1e-300)


def macro_f1(y: Ints, predicted: Ints, n_classes: int) -> Floats:
    """The mean of the classes' F1."""
    return np.nanmean(harmonic_mean(*precision_and_recall(y, predicted, n_classes)), axis=-1)


def macro_f(y: Ints, predicted: Ints, n_classes: int) -> Floats:
    """The KITML paper's Eq. 23: the harmonic mean of mean precision and mean recall."""
    precision, recall = precision_and_recall(y, predicted, n_classes)
    return harmonic_mean(np.nanmean(precision, axis=-1), np.nanmean(recall, axis=-1))


def resampled_macro_f1(y: Ints, predicted: Ints, patients: Ints, n_classes: int, draws: int = 1000) -> Floats:
    """Macro F1 as observed, then under bootstrap draws of the patients. The same patients get the same draws."""
    patients = np.unique(patients, return_inverse=True)[1]
    n_patients = patients.max() + 1
    weights = np.random.default_rng(0).multinomial(n_patients, np.full(n_patients, 1 / n_patients), draws).astype(float)
    weights[0] = 1
    hits, truths, guesses = (
        weights @ np.bincount(patients * n_classes + of, counted, n_patients * n_classes).reshape(n_patients, -1)
        for of, counted in ((y, y == predicted), (y, None), (predicted, None))
    )
    return np.nanmean(np.where(truths > 0, 2 * hits, np.nan) / np.maximum(truths + guesses, 1), axis=1)


def hand_till_auc(y: Ints, scores: Floats) -> float:
    """The mean, over ordered pairs of classes, of how well the first one's score tells them apart."""
    areas = []
    for first, second in permutations(np.unique(y), 2):
        own = scores[y == first, first]
        other = np.sort(scores[y == second, first])
        beaten = (np.searchsorted(other, own, "left") + np.searchsorted(other, own, "right")) / 2
        areas.append(beaten.mean() / len(other))
    return float(np.mean(areas)) if areas else np.nan


def wilson_interval(share: Floats, n: Floats | Ints) -> tuple[Floats, Floats]:
    """The 95% interval of a share of n independent trials."""
    z = NORMAL_95
    trials = np.where(n > 0, n, np.nan)
    middle = share + z**2 / (2 * trials)
    half_width = z * np.sqrt(share * (1 - share) / trials + z**2 / (4 * trials**2))
    low, high = ((middle + sign * half_width) / (1 + z**2 / trials) for sign in (-1, 1))
    return np.clip(low, 0, 1), np.clip(high, 0, 1)


def brier_by_temperature(evidence: Floats, targets: Floats | Mask, temperatures: Floats) -> Floats:
    """The summed Brier score of softmax(evidence / temperature), for each temperature.

    `evidence` is (..., n, classes), `targets` (n, classes), and the result (..., temperatures).
    """
    # Classes go first, since numpy is slow to sum along a short last axis.
    evidence = evidence.mT[..., None, :].copy()
    errors = np.exp((evidence - evidence.max(axis=-3, keepdims=True)) * (1 / temperatures[:, None]))
    errors /= errors.sum(axis=-3, keepdims=True)
    errors -= targets.T[:, None]
    return np.einsum("...csn,...csn->...s", errors, errors)


def calibration_error(probability: Floats, right: Floats, bins: int = 10) -> float:
    """Expected calibration error: the mean gap between probability and accuracy, over equal-width bins."""
    bin_of = np.minimum((probability * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(bin_of, probability - right)).sum() / len(probability))


def association(first: ArrayLike, second: ArrayLike) -> float:
    """Cramér's V with Bergsma's correction: 0 for unrelated groupings, 1 where one implies the other."""
    counts = pd.crosstab(np.asarray(first), np.asarray(second)).to_numpy()
    n = counts.sum()
    rows, columns = counts.shape
    if min(rows, columns) < 2 or max(rows, columns) == n:
        return 0.0
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / n
    phi_squared = ((counts - expected) ** 2 / expected).sum() / n - (rows - 1) * (columns - 1) / (n - 1)
    freedom = min(size - 1 - (size - 1) ** 2 / (n - 1) for size in (rows, columns))
    return float(np.sqrt(np.clip(phi_squared / freedom, 0, 1)))
