"""Lays samples out on a plane from their lists of neighbours alone, so that each lies among its own.

The forces are those of t-SNE: neighbours attract, and all samples repel. But a sample is drawn only to those on its own
list. The lists that it is on come from fits that knew its class, and their pull would show classes in pure noise.
"""

import numpy as np

from oncometric.stats.arrays import Floats, Ints, Mask

STEPS = 300
MOMENTUM = 0.8
EXAGGERATION = 4.0  # Attraction starts this much stronger, so that groups form before they spread.
GRAVITY = 0.003  # Or groups that share no neighbours drift so far apart that each becomes a dot.
MOST_REPELLING = 128  # Each step measures the repulsion from so many samples, so the cost grows only with n.
SETTLING_STEPS = 10


def lay_out(neighbours: Ints) -> Floats:
    """Places (n, 2) from each sample's nearest others (n, k), nearest first. A missing one is −1."""
    n = len(neighbours)
    weights = np.nan_to_num(_weights(neighbours >= 0))
    random = np.random.default_rng(0)
    places = random.normal(size=n) + 1j * random.normal(size=n)  # Complex numbers keep each force to a line.
    velocity = np.zeros_like(places)
    for step in range(STEPS):
        cooling = 1 - step / STEPS
        along = places[neighbours] - places[:, None]
        attraction = (weights * along * _kernel(along)).sum(axis=1)
        away = places[:, None] - random.permutation(places)[:MOST_REPELLING]
        kernel = _kernel(away)
        repulsion = n * (away * kernel**2).sum(axis=1) / kernel.sum()
        exaggeration = max(EXAGGERATION * (2 * cooling - 1), 1)
        force = attraction + repulsion / exaggeration - GRAVITY * places
        velocity = MOMENTUM * velocity + cooling * force
        places += velocity
    return np.column_stack([places.real, places.imag])


def place_among(places: Floats, neighbours: Ints) -> Floats:
    """Places (m, 2) for further samples, each from its own neighbours (m, k) alone; NaN if it has none.

    This is near their median, where a mean could fall on an unrelated group that lies between them.
    """
    around = places[neighbours]
    weights = _weights(neighbours >= 0)
    found = np.einsum("mk,mkd->md", weights, around)
    for _ in range(SETTLING_STEPS):
        pulls = weights / np.sqrt(1 + ((around - found[:, None]) ** 2).sum(axis=2))
        found = np.einsum("mk,mkd->md", pulls / pulls.sum(axis=1, keepdims=True), around)
    return found


def _weights(listed: Mask) -> Floats:
    """Nearer neighbours count for more, and each sample's add up to 1."""
    weights = listed / np.arange(1, listed.shape[1] + 1) ** 0.5
    totals = weights.sum(axis=1, keepdims=True)
    return weights / np.where(totals > 0, totals, np.nan)


def _kernel(differences: np.ndarray) -> Floats:
    return 1 / (1 + differences.real**2 + differences.imag**2)
